#include "base/base.h"

#include <math.h>

#include "incident/timing.h"

#define TAIL_SHARE 0.05

/* Walks two histograms together, from the shortest durations up. */
typedef struct BucketPair
{
	const Durations *sides[2];
	int32 next[2];
	double counts[2];
} BucketPair;

static bool
next_buckets(BucketPair *pair)
{
	int32 index[2];

	for (int side = 0; side < 2; side++)
		index[side] = pair->next[side] < pair->sides[side]->bucket_count
						  ? pair->sides[side]->buckets[pair->next[side]].index
						  : DURATION_BUCKETS;
	if (index[0] == DURATION_BUCKETS && index[1] == DURATION_BUCKETS)
		return false;
	for (int side = 0; side < 2; side++)
		pair->counts[side] = index[side] <= index[!side]
								 ? (double) pair->sides[side]->buckets[pair->next[side]++].count
								 : 0;
	return true;
}

/*
 * How many independent durations a transition's are worth, at worst: a slow trace is slow each time
 * round. This is Kish's effective sample size, with each trace weighted by its count.
 */
static double
effective_size(const Transition *transition)
{
	return (double) transition->count * (double) transition->count / (double) transition->squares;
}

/* Mann and Whitney's test, with ties. */
Verdict
test_typical_duration(const Transition *before, const Transition *after)
{
	BucketPair pair = {.sides = {before->durations, after->durations}};
	double before_size = effective_size(before);
	double after_size = effective_size(after);
	double below = 0;
	double rank_gap = 0;
	double ties = 0;

	while (next_buckets(&pair))
	{
		double before_share = pair.counts[0] / (double) before->count;
		double after_share = pair.counts[1] / (double) after->count;
		double share =
			(before_share * before_size + after_share * after_size) / (before_size + after_size);

		rank_gap += (after_share - before_share) * (below + share / 2);
		ties += share * share * share;
		below += share;
	}

	double rank_variance = (1 - ties) / 12;

	if (rank_variance <= 0)
		return (Verdict){0};
	return test_normal(rank_gap / sqrt(rank_variance * (1 / before_size + 1 / after_size)));
}

Verdict
test_slowest_durations(const Transition *before, const Transition *after)
{
	BucketPair pair = {.sides = {before->durations, after->durations}};
	Share slow_before = {effective_size(before), effective_size(before)};
	Share slow_after = {effective_size(after), effective_size(after)};
	double tail = TAIL_SHARE * (slow_before.size + slow_after.size);

	while (slow_before.hits + slow_after.hits > tail && next_buckets(&pair))
	{
		slow_before.hits -= slow_before.size * pair.counts[0] / (double) before->count;
		slow_after.hits -= slow_after.size * pair.counts[1] / (double) after->count;
	}
	return test_shares(slow_before, slow_after);
}
