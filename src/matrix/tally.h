/* A matrix in the making: counts traces as they stream by, and adds or subtracts whole matrices. */
#pragma once

#include "base/counts.h"
#include "matrix/matrix.h"

typedef struct Cell
{
	int64 count;
	int64 traces;
	int64 squares;
	int64 repeats; /* how often the present trace has taken it */
	int128 duration;
} Cell;

typedef struct Tally
{
	IntMap *pairs; /* of source and target, in the caller's numbers */
	Cell *cells;   /* by id in pairs */
	int64 capacity;
	IntMap *buckets;      /* of a cell's id and a duration's bucket; NULL until there is one */
	int64 *bucket_counts; /* by id in buckets */
	int64 bucket_capacity;
	bool untimed; /* some transitions came without durations, so the result has none */
	int64 skipped;
	int32 previous;      /* the last event of the present trace, or BOUNDARY */
	int64 previous_time; /* that event's, if the trace is timed */
	int32 *taken;        /* the cells that it has taken */
	int32 taken_count;
	int64 taken_capacity;
} Tally;

/* It allocates in the context that is current now, whichever is current later. */
extern Tally *tally_create(void);
extern int32 tally_add_cell(Tally *tally, uint64 pair);

/* As tally_event, for an event at a time in microseconds that is not before the last one. */
extern void tally_timed_event(Tally *tally, int32 event, int64 time);

/* Counts the present trace `weight` times, unless it has no events. */
extern void tally_end_trace(Tally *tally, int64 weight);

/* `numbers` gives the tally's number for each of the matrix's events. `sign` is 1 or -1. */
extern void tally_add_matrix(Tally *tally, const Matrix *matrix, const int32 *numbers, int sign);

/* names[n] is the name of the caller's event n. The tally stays usable. */
extern Matrix *tally_finish(const Tally *tally, char *const *names);

static inline int32
tally_cell(Tally *tally, int32 source, int32 target)
{
	int32 id = intmap_find(tally->pairs, pair_key(source, target));

	return likely(id >= 0) ? id : tally_add_cell(tally, pair_key(source, target));
}

/* Takes the next event of the present trace, and returns its cell's id. */
static inline int32
tally_event(Tally *tally, int32 event)
{
	int32 id = tally_cell(tally, tally->previous, event);

	/* Written always and kept only the first time, which needs no branch. */
	tally->taken[tally->taken_count] = id;
	tally->taken_count += tally->cells[id].repeats++ == 0;
	tally->previous = event;
	return id;
}
