/*
 * How long a transition took: an exact total, and a histogram with 16 buckets for each doubling,
 * whose midpoints are within 3.2% of what they hold. Both add and subtract exactly.
 */
#pragma once

#include "value/reader.h"

#define DURATION_BUCKETS 960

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

extern int64 durations_count(const Durations *durations);

/* In microseconds, or NaN when `durations` is NULL. */
extern double durations_mean(const Durations *durations);
extern double durations_quantile(const Durations *durations, double share);

/* A new summary of a plus sign times b, where sign is 1 or -1. NULL stands for an empty one. */
extern Durations *durations_combine(const Durations *a, const Durations *b, int sign);
