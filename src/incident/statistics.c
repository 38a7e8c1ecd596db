#include "base/base.h"

#include <math.h>

#include "base/sort.h"
#include "incident/statistics.h"

/* Past this erfc underflows, and the first term of its series is exact to 0.1%. */
#define FAR_TAIL 35

Verdict
test_normal(double z)
{
	double size = fabs(z);

	return (Verdict){size < FAR_TAIL ? log(erfc(size / M_SQRT2))
									 : -size * size / 2 - log(size * sqrt(M_PI / 2)),
					 z > 0};
}

static double
log_choose(double some, double others)
{
	return lgamma(some + others + 1) - lgamma(some + 1) - lgamma(others + 1);
}

/*
 * The tail falls faster than a geometric series with its first ratio. That bound is tight wherever
 * the p-value is small enough to matter.
 */
Verdict
test_shares(Share before, Share after)
{
	bool rose = after.hits * before.size > before.hits * after.size;
	Share high = rose ? after : before;
	Share low = rose ? before : after;
	double high_misses = high.size - high.hits;
	double low_misses = low.size - low.hits;
	double log_chance = log_choose(high.hits, high_misses) + log_choose(low.hits, low_misses) -
						log_choose(high.hits + low.hits, high_misses + low_misses);
	double ratio = high_misses * low.hits / ((high.hits + 1) * (low_misses + 1));

	return (Verdict){fmin(M_LN2 + log_chance - log1p(-ratio), 0), rose};
}

static double
variance(Moments sample)
{
	return Max(sample.squares - sample.sum * sample.sum / sample.size, 0) / (sample.size - 1);
}

/* Welch's t on the smaller sample's degrees of freedom, made normal by Wallace's formula. */
static double
welch_z(Moments before, Moments after, double difference)
{
	double spread = variance(before) / before.size + variance(after) / after.size;
	double freedom = Min(before.size, after.size) - 1;

	if (spread == 0)
		return INFINITY;
	return (8 * freedom + 1) / (8 * freedom + 3) *
		   sqrt(freedom * log1p(difference * difference / spread / freedom));
}

/*
 * Counts in traces are skewed, and the samples often differ greatly in size. Welch's test is then
 * fooled by a small sample that lacks the tail, and the permutation test's normal form by one that
 * has an outlier. So a difference must pass both.
 */
Verdict
test_means(Moments before, Moments after)
{
	Moments all = {before.size + after.size, before.sum + after.sum,
				   before.squares + after.squares};
	double difference = after.sum / after.size - before.sum / before.size;
	double spread = variance(all) * (1 / before.size + 1 / after.size);

	if (difference == 0 || spread == 0)
		return (Verdict){0};

	double z = Min(fabs(difference) / sqrt(spread), welch_z(before, after, difference));
	Verdict verdict = test_normal(copysign(z, difference));

	/* No outcome is rarer than one way of dealing the members into two samples. */
	verdict.log_p = fmin(fmax(verdict.log_p, M_LN2 - log_choose(before.size, after.size)), 0);
	return verdict;
}

static int
compare_doubles(int32 a, int32 b, void *values)
{
	return COMPARE(((double *) values)[a], ((double *) values)[b]);
}

void
adjust_for_false_discoveries(double *log_p, int32 count, int64 all_tests)
{
	int32 *order = sorted_order(count, compare_doubles, log_p);
	double log_q = 0;

	for (int32 rank = count; rank >= 1; rank--)
	{
		double *value = &log_p[order[rank - 1]];

		CHECK_FOR_INTERRUPTS();
		log_q = Min(log_q, *value + log((double) all_tests / rank));
		*value = log_q;
	}
	pfree(order);
}
