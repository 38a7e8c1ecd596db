#include "base/base.h"

#include <math.h>

#include "port/pg_bitutils.h"

#include "base/memory.h"
#include "incident/findings.h"
#include "incident/statistics.h"

#define NO_LEADER (-1)

/* Two changes go together if this share of the traces that show either show both. */
#define TOGETHER 0.95

/* What is left of a change counts as chance if its p-value is above this. */
#define CHANCE 0.01

static int64
showing_both(const Survey *survey, int32 a, int32 b, Period period)
{
	const uint64 *first = survey->witnesses[a].bits[period];
	const uint64 *second = survey->witnesses[b].bits[period];
	int64 both = 0;

	CHECK_FOR_INTERRUPTS();
	for (int64 i = 0; i < survey_words(survey, period); i++)
		both += pg_popcount64(first[i] & second[i]);
	return both;
}

/* Shares are taken within each period, so that a long baseline does not drown the incident. */
static bool
go_together(const Survey *survey, int32 a, int32 b)
{
	double together = 0;
	double apart = 0;

	for (Period period = BEFORE; period <= AFTER; period++)
	{
		double traces = (double) Max(survey->traces[period], 1);
		int64 both = showing_both(survey, a, b, period);
		int64 only_one = survey->witnesses[a].set_bits[period] +
						 survey->witnesses[b].set_bits[period] - 2 * both;

		together += (double) both / traces;
		apart += (double) only_one / traces;
	}
	return together > 0 && together >= TOGETHER * (together + apart);
}

/* The traces that show a change, among those that do not show `cause`. */
static Share
share_without(const Survey *survey, int32 change, int32 cause, Period period)
{
	int64 both = showing_both(survey, change, cause, period);

	return (Share){(double) (survey->witnesses[change].set_bits[period] - both),
				   (double) (survey->traces[period] - survey->witnesses[cause].set_bits[period])};
}

/*
 * A cause explains a change if its traces show the change too, and the other traces have hardly
 * moved. Returns how far they have, or INFINITY if it does not explain it.
 */
static double
left_unexplained(const Survey *survey, int32 change, int32 cause)
{
	const double *shares = survey->diff->changes[change].values;

	if ((double) showing_both(survey, change, cause, AFTER) <
		TOGETHER * (double) Max(survey->witnesses[cause].set_bits[AFTER], 1))
		return INFINITY;

	Share before = share_without(survey, change, cause, BEFORE);
	Share after = share_without(survey, change, cause, AFTER);

	if (before.size == 0 || after.size == 0 || test_shares(before, after).log_p < log(CHANCE))
		return INFINITY;

	double left = fabs(after.hits / after.size - before.hits / before.size);

	return left < fabs(shares[AFTER] - shares[BEFORE]) / 2 ? left : INFINITY;
}

static int32
find_companion(const Survey *survey, const int32 *leaders, int32 change)
{
	for (int32 i = 0; i < survey->change_count; i++)
		if (leaders[i] == i && !is_duration_change(&survey->diff->changes[i]) &&
			go_together(survey, i, change))
			return i;
	return NO_LEADER;
}

/* Traces that turn off early shift the share of every later step. That is no finding of its own. */
static int32
find_cause(const Survey *survey, const int32 *leaders, int32 change)
{
	int32 best = NO_LEADER;
	double least = INFINITY;

	for (int32 i = 0; i < survey->change_count; i++)
	{
		if (leaders[i] != i || survey->diff->changes[i].measure != MEASURE_SHARE)
			continue;

		double left = left_unexplained(survey, change, i);

		if (left < least)
		{
			least = left;
			best = i;
		}
	}
	return best;
}

static int32
find_leader(const Survey *survey, const int32 *leaders, int32 number)
{
	const Change *change = &survey->diff->changes[number];
	int32 leader = NO_LEADER;

	if (diff_has_empty_side(survey->diff))
		return 0;
	if (!is_duration_change(change))
		leader = find_companion(survey, leaders, number);
	if (leader == NO_LEADER && change->measure == MEASURE_SHARE && change->kind != CHANGE_NEW)
		leader = find_cause(survey, leaders, number);
	return leader == NO_LEADER ? number : leader;
}

int32 *
find_leaders(const Survey *survey)
{
	/* What traces do instead says more than what they no longer do, so it gets to lead first. */
	static const ChangeKind turns[] = {CHANGE_NEW,  CHANGE_MORE,   CHANGE_GONE,
									   CHANGE_LESS, CHANGE_SLOWER, CHANGE_FASTER};
	int32 *leaders = alloc_array(int32, survey->diff->change_count);

	for (int32 i = 0; i < survey->change_count; i++)
		leaders[i] = NO_LEADER;
	for (Size turn = 0; turn < lengthof(turns); turn++)
		for (int32 i = 0; i < survey->change_count; i++)
			if (survey->diff->changes[i].kind == turns[turn])
				leaders[i] = find_leader(survey, leaders, i);
	for (int32 i = survey->change_count; i < survey->diff->change_count; i++)
		leaders[i] = diff_has_empty_side(survey->diff) ? 0 : survey->change_count;
	return leaders;
}
