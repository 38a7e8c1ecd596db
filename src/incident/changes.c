/*
 * Tests each transition of a diff, and ranks those that changed. The events of a trace depend on
 * each other, so every test counts traces.
 */
#include "base/base.h"

#include <math.h>

#include "base/memory.h"
#include "base/progress.h"
#include "base/sort.h"
#include "incident/diff.h"
#include "incident/timing.h"

/* A smaller change in duration is within the error of the histograms. */
#define MIN_DURATION_EFFECT 0.07

/* One effect is like another if it is at least this share of it. */
#define ALIKE 0.8

const char *const change_names[] = {
	[CHANGE_NEW] = "new",   [CHANGE_GONE] = "gone",     [CHANGE_MORE] = "more",
	[CHANGE_LESS] = "less", [CHANGE_SLOWER] = "slower", [CHANGE_FASTER] = "faster",
};

const char *const measure_names[] = {
	[MEASURE_SHARE] = "share", [MEASURE_REPEATS] = "repeats", [MEASURE_P50] = "p50",
	[MEASURE_P95] = "p95",     [MEASURE_MEAN] = "mean",
};

static double
measure_of(const Diff *diff, const Pairing *pairing, Measure measure, Period period)
{
	const Transition *transition = pairing->in[period];

	switch (measure)
	{
		case MEASURE_SHARE:
			return diff_share(diff, pairing, period);
		case MEASURE_REPEATS:
			return (double) transition->count / (double) transition->traces;
		case MEASURE_P50:
			return durations_quantile(transition->durations, 0.5);
		case MEASURE_P95:
			return durations_quantile(transition->durations, 0.95);
		default:
			return durations_mean(transition->durations);
	}
}

/* Its log_q is still a p-value. Its effect is 0 if the measure did not move as the verdict says. */
static Change
make_change(const Diff *diff, const Pairing *pairing, Measure measure, Verdict verdict)
{
	double before = measure_of(diff, pairing, measure, BEFORE);
	double after = measure_of(diff, pairing, measure, AFTER);
	Change change = {pairing, .measure = measure, .values = {before, after},
					 .log_q = verdict.log_p};

	if (measure >= MEASURE_P50)
		change.kind = verdict.rose ? CHANGE_SLOWER : CHANGE_FASTER;
	else if (verdict.rose)
		change.kind = before == 0 ? CHANGE_NEW : CHANGE_MORE;
	else
		change.kind = after == 0 ? CHANGE_GONE : CHANGE_LESS;
	if (verdict.rose ? after > before : after < before)
		change.effect = fabs(after - before) / Max(before, after);
	return change;
}

/* Looking twice doubles the chance of a fluke. */
static Change
better_of(Change a, Change b)
{
	Change better = a.effect == 0 || (b.effect > 0 && b.log_q < a.log_q) ? b : a;

	better.log_q = Min(better.log_q + M_LN2, 0);
	return better;
}

static Share
traces_taking(const Diff *diff, const Pairing *pairing, Period period)
{
	return (Share){(double) pairing->in[period]->traces, (double) diff_traces(diff, period)};
}

static Moments
repeats(const Transition *transition)
{
	return (Moments){(double) transition->traces, (double) transition->count,
					 (double) transition->squares};
}

static Change
test_counts(const Diff *diff, const Pairing *pairing)
{
	const Transition *before = pairing->in[BEFORE];
	const Transition *after = pairing->in[AFTER];

	if (diff_has_empty_side(diff))
		return make_change(diff, pairing, MEASURE_SHARE, (Verdict){-INFINITY, after->count > 0});

	Change share = make_change(
		diff, pairing, MEASURE_SHARE,
		test_shares(traces_taking(diff, pairing, BEFORE), traces_taking(diff, pairing, AFTER)));
	bool is_repeated = before->count > before->traces || after->count > after->traces;

	if (!is_repeated || before->traces < 2 || after->traces < 2)
		return share;
	return better_of(share, make_change(diff, pairing, MEASURE_REPEATS,
										test_means(repeats(before), repeats(after))));
}

/* The mean stands in where the quantile hardly moves, as with timestamps in whole seconds. */
static Change
duration_change(const Diff *diff, const Pairing *pairing, Measure quantile, Verdict verdict)
{
	Change change = make_change(diff, pairing, quantile, verdict);
	Change mean = make_change(diff, pairing, MEASURE_MEAN, verdict);

	if (change.effect < Max(MIN_DURATION_EFFECT, mean.effect / 2))
		change = mean;
	if (change.effect < MIN_DURATION_EFFECT)
		change.effect = 0;
	return change;
}

static Change
test_durations(const Diff *diff, const Pairing *pairing)
{
	const Transition *before = pairing->in[BEFORE];
	const Transition *after = pairing->in[AFTER];
	Change typical =
		duration_change(diff, pairing, MEASURE_P50, test_typical_duration(before, after));
	Change better = better_of(typical, duration_change(diff, pairing, MEASURE_P95,
													   test_slowest_durations(before, after)));

	/* When all durations move alike, the median says it best. */
	typical.log_q = better.log_q;
	return typical.measure == MEASURE_P50 && typical.kind == better.kind &&
				   typical.effect >= ALIKE * better.effect
			   ? typical
			   : better;
}

/* The effect, times the evidence on the scale of a z-score. */
static double
importance(const Change *change)
{
	return change->effect * sqrt(-2 * change->log_q);
}

/* Among equals, a change at a fork comes before those that follow from it further on. */
static double
probability_shift(const Change *change)
{
	double shift = fabs(change->pairing->probability[AFTER] - change->pairing->probability[BEFORE]);

	return isnan(shift) ? 0 : shift;
}

static int
compare_most_important_first(int32 first, int32 second, void *changes)
{
	const Change *a = (Change *) changes + first;
	const Change *b = (Change *) changes + second;
	int order = COMPARE(importance(b), importance(a));

	if (order == 0)
		order = COMPARE(probability_shift(b), probability_shift(a));
	if (order == 0)
		order = COMPARE(fabs(b->values[AFTER] - b->values[BEFORE]),
						fabs(a->values[AFTER] - a->values[BEFORE]));
	return order;
}

/* Keeps the changes that pass, in order. */
static void
rank_changes(Diff *diff, Change *changes, int32 count, int64 tests, double max_q)
{
	double *log_q = alloc_array(double, count);
	int32 kept = 0;

	for (int32 i = 0; i < count; i++)
		log_q[i] = changes[i].log_q;
	adjust_for_false_discoveries(log_q, count, tests);
	for (int32 i = 0; i < count; i++)
	{
		changes[i].log_q = log_q[i];
		if (exp(log_q[i]) <= max_q)
			changes[kept++] = changes[i];
	}

	int32 *order = sorted_order(kept, compare_most_important_first, changes);

	diff->changes = alloc_array(Change, kept);
	diff->change_count = kept;
	for (int32 i = 0; i < kept; i++)
		diff->changes[i] = changes[order[i]];
}

void
diff_find_changes(Diff *diff, double max_q)
{
	Change *changes = NULL;
	int64 capacity = 0;
	int32 count = 0;
	int64 tests = 0;

	for (int32 i = 0; i < diff->pairing_count; i++)
	{
		const Pairing *pairing = &diff->pairings[i];
		int kinds = pairing->in[BEFORE]->durations && pairing->in[AFTER]->durations ? 2 : 1;

		tick_progress("comparing transitions", i, diff->pairing_count);
		for (int kind = 0; kind < kinds; kind++, tests++)
		{
			Change change = kind == 0 ? test_counts(diff, pairing) : test_durations(diff, pairing);

			/* A q-value is never below its p-value. */
			if (change.effect > 0 && exp(change.log_q) <= max_q)
			{
				grow_array(changes, capacity, count + 1);
				changes[count++] = change;
			}
		}
	}
	rank_changes(diff, changes, count, tests, max_q);
}
