/* Pairs the transitions of two matrices, and measures how far apart they are overall. */
#include "base/base.h"

#include <math.h>

#include "base/intmap.h"
#include "base/memory.h"
#include "incident/diff.h"

static const Transition absent = {0};

static Events
events_of_either(const Events *a, const Events *b)
{
	Events all = {.names = alloc_zeroed(char *, a->count + b->count + 1)};

	for (int32 i = 1, j = 1; i <= a->count || j <= b->count;)
	{
		int order = i > a->count ? 1 : j > b->count ? -1 : strcmp(a->names[i], b->names[j]);

		CHECK_FOR_INTERRUPTS();
		all.names[++all.count] = order <= 0 ? a->names[i] : b->names[j];
		i += order <= 0;
		j += order >= 0;
	}
	return all;
}

/* Walks a matrix's transitions, with its events numbered as in the diff. */
typedef struct Walk
{
	const Matrix *matrix;
	const int32 *to_diff;
	const int32 *from_diff;
	int32 next;
} Walk;

static Walk
walk_begin(const Matrix *matrix, const Events *all)
{
	return (Walk){matrix, events_match(&matrix->events, all), events_match(all, &matrix->events),
				  0};
}

static uint64
walk_peek(const Walk *walk)
{
	if (walk->next == walk->matrix->transition_count)
		return PG_UINT64_MAX;

	const Transition *transition = &walk->matrix->transitions[walk->next];

	return pair_key(walk->to_diff[transition->source], walk->to_diff[transition->target]);
}

static Pairing
take_pairing(Walk *walks, uint64 key)
{
	Pairing pairing = {.source = pair_first(key), .target = pair_second(key)};

	for (Period period = BEFORE; period <= AFTER; period++)
	{
		Walk *walk = &walks[period];
		int32 source = walk->from_diff[pairing.source];
		int64 departures = source < 0 ? 0 : walk->matrix->visits[source];

		pairing.in[period] =
			walk_peek(walk) == key ? &walk->matrix->transitions[walk->next++] : &absent;
		pairing.probability[period] =
			departures ? (double) pairing.in[period]->count / (double) departures : NAN;
	}
	return pairing;
}

Diff *
diff_create(const Matrix *before, const Matrix *after)
{
	Diff *diff = alloc_array(Diff, 1);

	*diff = (Diff){.matrices = {before, after},
				   .events = events_of_either(&before->events, &after->events),
				   .pairings =
					   alloc_array(Pairing, before->transition_count + after->transition_count)};

	Walk walks[] = {walk_begin(before, &diff->events), walk_begin(after, &diff->events)};
	uint64 key;

	while ((key = Min(walk_peek(&walks[BEFORE]), walk_peek(&walks[AFTER]))) != PG_UINT64_MAX)
	{
		CHECK_FOR_INTERRUPTS();
		diff->pairings[diff->pairing_count++] = take_pairing(walks, key);
	}
	return diff;
}

static double
count_steps(const Matrix *matrix)
{
	int64 steps = 0;

	for (int32 event = BOUNDARY; event <= matrix->events.count; event++)
		steps += matrix->visits[event];
	return (double) steps;
}

double
diff_drift(const Diff *diff)
{
	double steps[] = {count_steps(diff->matrices[BEFORE]), count_steps(diff->matrices[AFTER])};
	double bits[] = {0, 0}; /* times the steps, so that disjoint periods give exactly 1 */

	if (diff_has_empty_side(diff))
		return steps[BEFORE] != steps[AFTER];
	for (int32 i = 0; i < diff->pairing_count; i++)
	{
		const Pairing *pairing = &diff->pairings[i];
		double counts[] = {(double) pairing->in[BEFORE]->count, (double) pairing->in[AFTER]->count};
		double mixed = (counts[BEFORE] / steps[BEFORE] + counts[AFTER] / steps[AFTER]) / 2;

		CHECK_FOR_INTERRUPTS();
		for (Period period = BEFORE; period <= AFTER; period++)
			if (counts[period] > 0)
				bits[period] += counts[period] * log2(counts[period] / steps[period] / mixed);
	}
	return Min(Max((bits[BEFORE] / steps[BEFORE] + bits[AFTER] / steps[AFTER]) / 2, 0), 1);
}
