/* A matrix in the making: counts traces as they stream by, and adds or subtracts whole matrices. */
#pragma once

#include "base/counts.h"
#include "matrix/matrix.h"

typedef struct Cell
{
	int64 count;
	int64 traces;
	int64 squares;
	int64 last_trace; /* the last trace that took it */
	int64 repeats;    /* how often that trace has taken it so far */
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
	int64 trace;    /* numbers the present trace, from 1 */
	int32 previous; /* its last event, or BOUNDARY */
} Tally;

/* It allocates in the context that is current now, whichever is current later. */
extern Tally *tally_create(void);
extern int32 tally_add_cell(Tally *tally, uint64 pair);
extern void tally_add_duration(Tally *tally, int32 cell, uint64 microseconds);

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

/* Counts the next event of a trace that occurs `weight` times, and returns its cell's id. */
static inline int32
tally_event(Tally *tally, int32 event, int64 weight)
{
	int32 id = tally_cell(tally, tally->previous, event);
	Cell *cell = &tally->cells[id];
	int64 is_repeat = cell->last_trace == tally->trace;
	int64 repeats = cell->repeats * is_repeat;

	/* (n + 1) squared is n squared plus 2n + 1. The other sums are smaller, so they cannot wrap. */
	cell->squares = count_add(cell->squares, count_multiply(2 * repeats + 1, weight));
	cell->count += weight;
	cell->traces += weight * (1 - is_repeat);
	cell->repeats = repeats + 1;
	cell->last_trace = tally->trace;
	tally->previous = event;
	return id;
}

/* A trace with no events is not counted. */
static inline void
tally_end_trace(Tally *tally, int64 weight)
{
	if (tally->previous != BOUNDARY)
		tally_event(tally, BOUNDARY, weight);
	tally->trace++;
}
