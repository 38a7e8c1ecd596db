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

/* Half the deviance of one cell that holds `excess` more than expected. It is never negative. */
static double
cell_deviance(double expected, double excess)
{
	double observed = expected + excess;

	return observed > 0 ? Max(observed * log(observed / expected) - excess, 0) : expected;
}

/* The likelihood ratio, with a continuity correction. Unlike chi-square it holds in the far tail.
 */
Verdict
test_shares(Share before, Share after)
{
	double pooled = (before.hits + after.hits) / (before.size + after.size);
	double excess = after.hits - pooled * after.size;

	if (!(fabs(excess) > 0.5 && pooled > 0 && pooled < 1))
		return (Verdict){0, excess > 0};
	excess -= copysign(0.5, excess);

	double deviance = cell_deviance(pooled * after.size, excess) +
					  cell_deviance((1 - pooled) * after.size, -excess) +
					  cell_deviance(pooled * before.size, -excess) +
					  cell_deviance((1 - pooled) * before.size, excess);

	return test_normal(copysign(sqrt(2 * deviance), excess));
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
	double log_ways = lgamma(all.size + 1) - lgamma(before.size + 1) - lgamma(after.size + 1);

	verdict.log_p = Min(Max(verdict.log_p, M_LN2 - log_ways), 0);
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
