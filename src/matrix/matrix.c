/* Indexing a matrix, and checking that traces could have given it. */
#include "base/base.h"

#include "base/counts.h"
#include "base/memory.h"
#include "base/search.h"
#include "matrix/matrix.h"

static inline int
compare_transitions(const Transition *a, const Transition *b)
{
	return COMPARE(pair_key(a->source, a->target), pair_key(b->source, b->target));
}

#define ST_SORT sort_transitions
#define ST_ELEMENT_TYPE Transition
#define ST_COMPARE(a, b) compare_transitions(a, b)
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

static bool
is_inner(const Transition *transition)
{
	return transition->source != BOUNDARY && transition->target != BOUNDARY;
}

static const char *
describe(const Matrix *matrix, int32 event, const char *boundary)
{
	return event == BOUNDARY ? boundary : psprintf("\"%s\"", matrix->events.names[event]);
}

static const char *
transition_fault(const Matrix *matrix, const Transition *transition)
{
	int64 count = transition->count;

	if (transition->source == BOUNDARY && transition->target == BOUNDARY)
		return "is an empty trace";
	if (transition > matrix->transitions && compare_transitions(transition - 1, transition) == 0)
		return "is listed twice";
	if (count < 0)
		return "has a negative count";
	if (transition->traces < 1 || transition->traces > Min(count, matrix->visits[BOUNDARY]) ||
		(int128) transition->squares * transition->traces < (int128) count * count ||
		transition->squares > (int128) count * count ||
		(!is_inner(transition) && transition->squares != count))
		return "has a count, traces and squares that contradict each other";
	if ((transition->durations != NULL) != (matrix->timed && is_inner(transition)))
		return transition->durations ? "cannot have durations" : "lacks durations";
	if (transition->durations && !durations_valid(transition->durations, count))
		return "has durations that contradict its count";
	return NULL;
}

static bool *
reachable_events(const Matrix *matrix)
{
	bool *reached = alloc_zeroed(bool, matrix->events.count + 1);
	int32 *queue = alloc_zeroed(int32, matrix->events.count + 1);
	int32 queued = 1;

	reached[BOUNDARY] = true;
	for (int32 next = 0; next < queued; next++)
	{
		CHECK_FOR_INTERRUPTS();
		for (int32 i = matrix->row_start[queue[next]]; i < matrix->row_start[queue[next] + 1]; i++)
		{
			int32 target = matrix->transitions[i].target;

			if (!reached[target])
				queue[queued++] = target;
			reached[target] = true;
		}
	}
	pfree(queue);
	return reached;
}

/* An event that is reached, where all are left as often as entered, also reaches the end. */
static const char *
flow_fault(const Matrix *matrix)
{
	int64 *entries = alloc_zeroed(int64, matrix->events.count + 1);
	bool *reached = reachable_events(matrix);

	for (int32 i = 0; i < matrix->transition_count; i++)
		entries[matrix->transitions[i].target] += matrix->transitions[i].count;
	for (int32 event = 1; event <= matrix->events.count; event++)
	{
		if (!reached[event])
			return psprintf("no trace reaches \"%s\"", matrix->events.names[event]);
		if (entries[event] != matrix->visits[event])
			return psprintf("\"%s\" is not left as often as it is entered",
							matrix->events.names[event]);
	}
	pfree(entries);
	pfree(reached);
	return NULL;
}

static void
index_rows(Matrix *matrix)
{
	int64 total = 0;

	sort_transitions(matrix->transitions, matrix->transition_count);
	matrix->row_start = alloc_zeroed(int32, matrix->events.count + 2);
	matrix->visits = alloc_zeroed(int64, matrix->events.count + 1);
	matrix->timed = false;
	for (int32 i = 0; i < matrix->transition_count; i++)
	{
		const Transition *transition = &matrix->transitions[i];

		total = count_add(total, Max(transition->count, 0));
		matrix->visits[transition->source] += Max(transition->count, 0);
		matrix->row_start[transition->source + 1]++;
		matrix->timed |= transition->durations != NULL;
	}
	for (int32 event = 0; event <= matrix->events.count; event++)
		matrix->row_start[event + 1] += matrix->row_start[event];
}

const char *
matrix_complete(Matrix *matrix)
{
	index_rows(matrix);
	for (int32 i = 0; i < matrix->transition_count; i++)
	{
		const Transition *transition = &matrix->transitions[i];
		const char *fault = transition_fault(matrix, transition);

		CHECK_FOR_INTERRUPTS();
		if (fault)
			return psprintf("the transition from %s to %s %s",
							describe(matrix, transition->source, "the start"),
							describe(matrix, transition->target, "the end"), fault);
	}
	return matrix->skipped < 0 ? "the number of skipped rows is negative" : flow_fault(matrix);
}

const Transition *
matrix_find(const Matrix *matrix, int32 source, int32 target)
{
	if (source < 0)
		return NULL;

	int32 end = matrix->row_start[source + 1];
	int32 at =
		first_where(i, matrix->row_start[source], end, matrix->transitions[i].target >= target);

	return at < end && matrix->transitions[at].target == target ? &matrix->transitions[at] : NULL;
}
