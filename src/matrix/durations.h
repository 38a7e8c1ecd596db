/*
 * How long a transition took: an exact total, and a histogram with 16 buckets for each doubling,
 * whose midpoints are within 3.2% of what they hold. Both add and subtract exactly.
 */
#pragma once

#include "port/pg_bitutils.h"

#include "value/reader.h"

#define DURATION_PRECISION_BITS 4
#define DURATION_BUCKETS 976

typedef struct DurationBucket
{
	int32 index; /* below DURATION_BUCKETS; a higher one holds longer durations */
	int64 count;
} DurationBucket;

typedef struct Durations
{
	int128 total; /* microseconds */
	int32 bucket_count;
	DurationBucket *buckets; /* those that are not empty, in order */
} Durations;

static inline int32
duration_bucket(uint64 microseconds)
{
	int dropped = Max(pg_leftmost_one_pos64(microseconds | 1) - DURATION_PRECISION_BITS, 0);

	return (dropped << DURATION_PRECISION_BITS) + (int32) (microseconds >> dropped);
}

/* Whether this could be the summary of `count` durations. */
extern bool durations_valid(const Durations *durations, int64 count);

extern Durations *read_durations(Reader *reader);
extern void write_durations(Writer *writer, const Durations *durations);

extern int64 durations_count(const Durations *durations);

/* In microseconds, or NaN when `durations` is NULL. */
extern double durations_mean(const Durations *durations);
extern double durations_quantile(const Durations *durations, double share);

/* A new summary of both. NULL stands for an empty one. */
extern Durations *durations_add(const Durations *a, const Durations *b);
