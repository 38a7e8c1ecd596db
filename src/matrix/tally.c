#include "base/base.h"

#include "base/memory.h"
#include "matrix/tally.h"

Tally *
tally_create(void)
{
	Tally *tally = alloc_zeroed(Tally, 1);

	tally->pairs = intmap_create();
	grow_array(tally->cells, tally->capacity, 1);
	grow_array(tally->taken, tally->taken_capacity, 1);
	return tally;
}

int32
tally_add_cell(Tally *tally, uint64 pair)
{
	if (tally->pairs->count >= MAX_TRANSITIONS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("more than %d distinct transitions", MAX_TRANSITIONS),
				errhint("Use fewer event types, and check that the trace's key is the right one."));
	grow_array(tally->cells, tally->capacity, tally->pairs->count + 1);
	grow_array(tally->taken, tally->taken_capacity, tally->pairs->count + 2);
	return intmap_insert(tally->pairs, pair);
}

void
tally_end_trace(Tally *tally, int64 weight)
{
	if (tally->previous != BOUNDARY)
		tally_event(tally, BOUNDARY);
	for (int32 i = 0; i < tally->taken_count; i++)
	{
		Cell *cell = &tally->cells[tally->taken[i]];
		int64 count = count_multiply(cell->repeats, weight);

		/* The other sums are smaller, so they cannot wrap. */
		cell->squares = count_add(cell->squares, count_multiply(count, cell->repeats));
		cell->count += count;
		cell->traces += weight;
		cell->repeats = 0;
	}
	tally->taken_count = 0;
}

static inline void
add_to_bucket(Tally *tally, int32 cell, int32 bucket, int64 count)
{
	if (unlikely(!tally->buckets))
	{
		MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(tally));

		tally->buckets = intmap_create();
		grow_array(tally->bucket_counts, tally->bucket_capacity, 1);
		MemoryContextSwitchTo(caller);
	}

	int32 id = intmap_id(tally->buckets, pair_key(cell, bucket));

	grow_array(tally->bucket_counts, tally->bucket_capacity, id + 1);
	tally->bucket_counts[id] += count; /* It is at most the cell's count, which is checked. */
}

void
tally_timed_event(Tally *tally, int32 event, int64 time)
{
	bool is_first = tally->previous == BOUNDARY;
	uint64 microseconds = (uint64) time - (uint64) tally->previous_time;
	int32 cell = tally_event(tally, event);

	tally->previous_time = time;
	if (is_first)
		return;
	tally->cells[cell].duration += microseconds;
	add_to_bucket(tally, cell, duration_bucket(microseconds), 1);
}

void
tally_add_matrix(Tally *tally, const Matrix *matrix, const int32 *numbers, int sign)
{
	tally->skipped = count_add(tally->skipped, sign * matrix->skipped);
	for (int32 i = 0; i < matrix->transition_count; i++)
	{
		const Transition *transition = &matrix->transitions[i];
		const Durations *durations = transition->durations;
		int32 id = tally_cell(tally, numbers[transition->source], numbers[transition->target]);
		Cell *cell = &tally->cells[id];

		CHECK_FOR_INTERRUPTS();
		cell->squares = count_add(cell->squares, sign * transition->squares);
		cell->count += sign * transition->count;
		cell->traces += sign * transition->traces;
		if (!durations)
		{
			tally->untimed |= transition->source != BOUNDARY && transition->target != BOUNDARY;
			continue;
		}
		cell->duration += sign * durations->total;
		for (int32 at = 0; at < durations->bucket_count; at++)
			add_to_bucket(tally, id, durations->buckets[at].index,
						  sign * durations->buckets[at].count);
	}
}

/* The buckets' ids, ordered by duration: a counting sort, since there are few durations. */
static int32 *
buckets_by_duration(const IntMap *buckets)
{
	int32 *order = alloc_array(int32, buckets->count);
	int32 next[DURATION_BUCKETS + 1] = {0};

	for (int32 id = 0; id < buckets->count; id++)
		next[pair_second(buckets->keys[id]) + 1]++;
	for (int32 index = 0; index < DURATION_BUCKETS; index++)
		next[index + 1] += next[index];
	for (int32 id = 0; id < buckets->count; id++)
		order[next[pair_second(buckets->keys[id])]++] = id;
	return order;
}

/* By cell. */
static Durations *
gather_durations(const Tally *tally)
{
	const IntMap *buckets = tally->buckets;
	Durations *durations = alloc_zeroed(Durations, tally->pairs->count);
	DurationBucket *space = alloc_array(DurationBucket, buckets->count);
	const int32 *order = buckets_by_duration(buckets);

	for (int32 id = 0; id < buckets->count; id++)
		durations[pair_first(buckets->keys[id])].bucket_count++;
	for (int32 cell = 0; cell < tally->pairs->count; cell++)
	{
		int32 room = durations[cell].bucket_count;

		durations[cell] = (Durations){tally->cells[cell].duration, 0, space};
		space += room;
	}
	for (int32 i = 0; i < buckets->count; i++)
	{
		uint64 key = buckets->keys[order[i]];
		Durations *owner = &durations[pair_first(key)];
		int64 count = tally->bucket_counts[order[i]];

		CHECK_FOR_INTERRUPTS();
		if (count != 0)
			owner->buckets[owner->bucket_count++] = (DurationBucket){pair_second(key), count};
	}
	return durations;
}

/* Events become their ids in `used`. What a subtraction emptied is left out. */
static void
gather_transitions(const Tally *tally, Matrix *matrix, IntMap *used)
{
	Durations *durations = tally->buckets && !tally->untimed ? gather_durations(tally) : NULL;

	matrix->transitions = alloc_array(Transition, tally->pairs->count);
	for (int32 id = 0; id < tally->pairs->count; id++)
	{
		const Cell *cell = &tally->cells[id];
		uint64 pair = tally->pairs->keys[id];
		bool is_timed = durations && (durations[id].bucket_count > 0 || durations[id].total != 0);

		CHECK_FOR_INTERRUPTS();
		if (cell->count != 0 || cell->traces != 0 || cell->squares != 0 || is_timed)
			matrix->transitions[matrix->transition_count++] =
				(Transition){.source = intmap_id(used, pair_first(pair)),
							 .target = intmap_id(used, pair_second(pair)),
							 .count = cell->count,
							 .traces = cell->traces,
							 .squares = cell->squares,
							 .durations = is_timed ? &durations[id] : NULL};
	}
}

Matrix *
tally_finish(const Tally *tally, char *const *names)
{
	Matrix *matrix = alloc_zeroed(Matrix, 1);
	IntMap *used = intmap_create();

	intmap_insert(used, BOUNDARY);
	gather_transitions(tally, matrix, used);
	matrix->events = events_subset(names, used);
	matrix->skipped = tally->skipped;
	for (int32 i = 0; i < matrix->transition_count; i++)
	{
		Transition *transition = &matrix->transitions[i];

		transition->source = matrix->events.renumbered[transition->source];
		transition->target = matrix->events.renumbered[transition->target];
	}

	/* Only a subtraction can get here with counts that no traces have. */
	const char *fault = matrix_complete(matrix);

	if (fault)
		ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
				errmsg("cannot subtract a matrix that is not part of the other"),
				errdetail("In the difference, %s.", fault),
				errhint("To compare two matrices, use masm.diff."));
	return matrix;
}

Matrix *
matrix_from_traces(const Traces *traces)
{
	Tally *tally = tally_create();

	for (int32 i = 0; i < traces->variant_count; i++)
	{
		const Variant *variant = &traces->variants[i];

		for (int32 at = 0; at < variant->length; at++)
		{
			CHECK_FOR_INTERRUPTS();
			tally_event(tally, variant->events[at]);
		}
		tally_end_trace(tally, variant->count);
	}
	tally->skipped = traces->skipped;
	return tally_finish(tally, traces->events.names);
}
