/* Tests for a difference between two samples. Each takes constant time, whatever the counts. */
#pragma once

/* The outcome of a two-sided test. The logarithm keeps very small p-values apart. */
typedef struct Verdict
{
	double log_p;
	bool rose; /* the second sample is the greater */
} Verdict;

typedef struct Share
{
	double hits;
	double size;
} Share;

typedef struct Moments
{
	double size;
	double sum;
	double squares;
} Moments;

/* For a statistic that is standard normal when nothing differs. */
extern Verdict test_normal(double z);

/* Fisher's exact test, erring slightly on the safe side. */
extern Verdict test_shares(Share before, Share after);

/* Each sample needs two members. */
extern Verdict test_means(Moments before, Moments after);

/* Turns p-values into q-values, by Benjamini and Hochberg. The other tests all gave a p of 1. */
extern void adjust_for_false_discoveries(double *log_p, int32 count, int64 all_tests);
