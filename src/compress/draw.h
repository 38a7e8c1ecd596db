/* Seeded random draws. */
#pragma once

#include "common/pg_prng.h"

#include "base/search.h"

/* Each use of a seed draws from a stream of its own. */
typedef enum Stream
{
	STREAM_MERGES,
	STREAM_FIGURES,
	STREAM_FOLDS,
	STREAM_NEGATIVES,
	STREAM_COUNT,
} Stream;

static inline pg_prng_state
random_stream(int64 seed, Stream stream)
{
	pg_prng_state random;

	pg_prng_seed(&random, (uint64) seed * STREAM_COUNT + stream);
	return random;
}

/* From 0 to count - 1. */
static inline int64
random_below(pg_prng_state *random, int64 count)
{
	return (int64) pg_prng_uint64_range(random, 0, count - 1);
}

/* A place from 0 to count - 1, given the running totals of the weights. The last is above 0. */
static inline int32
draw_weighted(pg_prng_state *random, const int64 *totals, int32 count)
{
	int64 drawn = random_below(random, totals[count - 1]);

	return first_where(i, 0, count - 1, totals[i] > drawn);
}
