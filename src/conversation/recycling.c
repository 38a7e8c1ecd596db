/*
 * Cuts the links between two uses of a recycled id. Such a link is long, and leads from an event
 * like those at which values are last seen to one like those at which they are first seen.
 */
#include "base/base.h"

#include <math.h>

#include "base/memory.h"
#include "conversation/recycling.h"

/* Gaps are counted in two buckets for each doubling. */
#define GAP_BUCKETS 64

#define LONG_GAP_BUCKETS 10 /* above the median: 32 times as long */
#define MIN_CUT_BUCKETS 3   /* from the median kept gap to the median cut one: 3 times */
#define MIN_VALLEY_DEPTH 0.5
#define MIN_VALLEY_SIGMAS 3
#define MIN_OPENER_OVERLAP 0.6
#define OPENER_DRIFT 4 /* how many times as common an opener may become as the log goes on */
#define COMMON_OPENER_SHARE 0.05
#define FITTING_ROUNDS 20
#define PRIOR_COUNT 0.05

/* The links between two shapes whose gaps fall in one bucket. */
typedef struct LinkGroup
{
	int32 from;
	int32 to;
	int32 pair; /* numbers the two shapes together */
	int32 bucket;
	double count;
	double cut; /* the chance that such a link joins two conversations */
} LinkGroup;

typedef struct Census
{
	int32 shape_count;
	int32 pair_count;
	int32 group_count;
	LinkGroup *groups;
	int32 *group_of; /* by occurrence */
	double *firsts;  /* by shape: how many values are first seen there */
	double *lasts;
	double value_count;
	double link_count;
	double gaps[GAP_BUCKETS];
} Census;

/* The links, split by their chance of being cut. */
typedef struct Split
{
	double cut_count;
	double cut_gaps[GAP_BUCKETS];
	double kept_gaps[GAP_BUCKETS];
	double *cut_from;
	double *cut_to;
	double *kept_pairs;
} Split;

static inline int32
gap_bucket(int32 gap)
{
	int doublings = pg_leftmost_one_pos32(gap);

	return doublings == 0 ? 1 : 2 * doublings + ((gap >> (doublings - 1)) & 1);
}

static double
total_of(const double *histogram, int32 count)
{
	double total = 0;

	for (int32 i = 0; i < count; i++)
		total += histogram[i];
	return total;
}

static int32
median_bucket(const double *gaps)
{
	double left = total_of(gaps, GAP_BUCKETS) / 2;
	int32 bucket = 0;

	while (bucket < GAP_BUCKETS - 1 && (left -= gaps[bucket]) > 0)
		bucket++;
	return bucket;
}

double
histogram_overlap(const double *a, const double *b, int32 count, double stretch)
{
	double a_total = total_of(a, count);
	double b_total = total_of(b, count);
	double overlap = 0;

	if (a_total == 0 || b_total == 0)
		return 0;
	for (int32 i = 0; i < count; i++)
		overlap += Min(a[i] / a_total, stretch * b[i] / b_total);
	return overlap;
}

/* Counts the shapes at the two ends of each chain of links. */
static void
count_ends(Census *census, const Links *links)
{
	const Occurrences *occurrences = links->occurrences;
	bool *continues = alloc_zeroed(bool, occurrences->count);

	for (int32 i = occurrences->count - 1; i >= 0; i--)
	{
		CHECK_FOR_INTERRUPTS();
		if (links->previous[i] != NO_LINK)
		{
			continues[links->previous[i]] = true;
			census->lasts[occurrences->items[i].shape] += !continues[i];
		}
		else
			census->firsts[occurrences->items[i].shape] += continues[i];
	}
	census->value_count = total_of(census->firsts, census->shape_count);
}

static Census
take_census(const Links *links)
{
	const Occurrences *occurrences = links->occurrences;
	Census census = {.shape_count = occurrences->shape_count,
					 .group_of = alloc_array(int32, occurrences->count),
					 .firsts = alloc_zeroed(double, occurrences->shape_count),
					 .lasts = alloc_zeroed(double, occurrences->shape_count),
					 .link_count = links->count};
	IntMap *pairs = intmap_create();
	IntMap *groups = intmap_create();
	int64 capacity = 0;

	grow_array(census.groups, capacity, 1);
	for (int32 i = 0; i < occurrences->count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (links->previous[i] == NO_LINK)
			continue;

		int32 from = occurrences->items[links->previous[i]].shape;
		int32 to = occurrences->items[i].shape;
		int32 pair = intmap_id(pairs, pair_key(from, to));
		int32 bucket = gap_bucket(link_gap(links, i));
		int32 group = intmap_id(groups, pair_key(pair, bucket));

		grow_array(census.groups, capacity, group + 1);
		census.groups[group] =
			(LinkGroup){from, to, pair, bucket, census.groups[group].count + 1, 0};
		census.group_of[i] = group;
		census.gaps[bucket]++;
	}
	census.pair_count = pairs->count;
	census.group_count = groups->count;
	count_ends(&census, links);
	return census;
}

static Split
split_links(const Census *census)
{
	Split split = {.cut_from = alloc_zeroed(double, census->shape_count),
				   .cut_to = alloc_zeroed(double, census->shape_count),
				   .kept_pairs = alloc_zeroed(double, census->pair_count)};

	for (int32 i = 0; i < census->group_count; i++)
	{
		const LinkGroup *group = &census->groups[i];
		double cut = group->count * group->cut;

		CHECK_FOR_INTERRUPTS();
		split.cut_count += cut;
		split.cut_gaps[group->bucket] += cut;
		split.cut_from[group->from] += cut;
		split.cut_to[group->to] += cut;
		split.kept_gaps[group->bucket] += group->count - cut;
		split.kept_pairs[group->pair] += group->count - cut;
	}
	return split;
}

static void
split_free(Split split)
{
	pfree(split.cut_from);
	pfree(split.cut_to);
	pfree(split.kept_pairs);
}

static void
cut_above(Census *census, int32 bucket)
{
	for (int32 i = 0; i < census->group_count; i++)
		census->groups[i].cut = census->groups[i].bucket > bucket;
}

/* How much the events after the cuts resemble those at which values are first seen. */
static double
opener_overlap(const Census *census, double stretch)
{
	Split split = split_links(census);
	double overlap = histogram_overlap(split.cut_to, census->firsts, census->shape_count, stretch);

	split_free(split);
	return overlap;
}

/* How far the histogram dips after this bucket, from 0 to 1; 0 if chance explains it. */
static double
valley_depth(const double *gaps, int32 bucket)
{
	double left = 0;
	double right = 0;
	double here = gaps[bucket] + gaps[bucket + 1];

	for (int32 i = 0; i < bucket; i++)
		left = Max(left, gaps[i] + gaps[i + 1]);
	for (int32 i = bucket + 1; i < GAP_BUCKETS - 1; i++)
		right = Max(right, gaps[i] + gaps[i + 1]);

	double rim = Min(left, right);

	if (here > 0 && rim - here < MIN_VALLEY_SIGMAS * sqrt(rim + here))
		return 0;
	return rim > 1 ? 1 - here / rim : 0;
}

/*
 * Cuts at the valley among the gaps that best parts openers from other events, and returns true.
 * If there is none, it cuts only the gaps that are far above the median.
 */
static bool
cut_long_gaps(Census *census)
{
	int32 best = median_bucket(census->gaps) + LONG_GAP_BUCKETS;
	double best_score = 0;

	for (int32 bucket = 1; bucket < GAP_BUCKETS - 1; bucket++)
	{
		double depth = valley_depth(census->gaps, bucket);

		if (depth < MIN_VALLEY_DEPTH)
			continue;
		cut_above(census, bucket);

		double score = depth * pow(opener_overlap(census, 1), 2);

		if (score > best_score && opener_overlap(census, OPENER_DRIFT) >= MIN_OPENER_OVERLAP)
		{
			best = bucket;
			best_score = score;
		}
	}
	cut_above(census, best);
	return best_score > 0;
}

/* A first guess: as many cuts as the common openers allow, spread as openers and closers are. */
static void
guess_births(Census *census)
{
	double cut_count = census->link_count;

	cut_above(census, 0);

	Split all_cut = split_links(census);

	cut_above(census, GAP_BUCKETS);

	Split all_kept = split_links(census);

	for (int32 shape = 0; shape < census->shape_count; shape++)
	{
		double share = census->firsts[shape] / census->value_count;

		if (share >= COMMON_OPENER_SHARE)
			cut_count = Min(cut_count, all_cut.cut_to[shape] / share);
	}
	for (LinkGroup *group = census->groups; group < census->groups + census->group_count; group++)
	{
		double expected = cut_count * census->lasts[group->from] / census->value_count *
						  census->firsts[group->to] / census->value_count;

		group->cut = Min(1, expected / all_kept.kept_pairs[group->pair]);
	}
}

/*
 * One round of expectation-maximisation. Across a cut the two shapes are independent, and within
 * a conversation each pair has its own rate. No link counts as evidence for itself.
 */
static void
refit_births(Census *census)
{
	Split split = split_links(census);
	double ends = census->value_count + split.cut_count;
	double kept_count = census->link_count - split.cut_count;

	for (LinkGroup *group = census->groups; group < census->groups + census->group_count; group++)
	{
		double own = group->cut;
		double closes = census->lasts[group->from] + split.cut_from[group->from] - own;
		double opens = Min(census->firsts[group->to] + split.cut_to[group->to] - own,
						   OPENER_DRIFT * census->firsts[group->to] * ends / census->value_count);
		double as_cut = (closes + PRIOR_COUNT) / ends * (opens + PRIOR_COUNT) / ends *
						(split.cut_gaps[group->bucket] - own + PRIOR_COUNT);
		double as_kept = (split.kept_pairs[group->pair] - (1 - own) + PRIOR_COUNT) /
						 (kept_count + 1) *
						 (split.kept_gaps[group->bucket] - (1 - own) + PRIOR_COUNT);

		CHECK_FOR_INTERRUPTS();
		group->cut = as_cut / (as_cut + as_kept);
	}
	split_free(split);
}

static void
fit_births(Census *census)
{
	for (int round = 0; round < FITTING_ROUNDS; round++)
		refit_births(census);
	for (int32 i = 0; i < census->group_count; i++)
		census->groups[i].cut = census->groups[i].cut > 0.5;
}

/* How many buckets the typical cut gap lies above the typical kept one. */
static int32
cut_distance(const Census *census)
{
	Split split = split_links(census);

	if (split.cut_count == 0 || split.cut_count == census->link_count)
		return 0;
	return median_bucket(split.cut_gaps) - median_bucket(split.kept_gaps);
}

bool
cut_recycled(Links *links, Cut cut)
{
	if (links->count == 0)
		return false;

	MemoryContext scratch = new_context("masm recycling");
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	Census census = take_census(links);
	bool has_valley = cut_long_gaps(&census);

	if (cut == CUT_BIRTH && !has_valley)
		guess_births(&census);
	if (cut == CUT_BIRTH)
		fit_births(&census);
	for (int32 i = 0; i < links->occurrences->count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (links->previous[i] != NO_LINK && census.groups[census.group_of[i]].cut > 0)
		{
			links->previous[i] = NO_LINK;
			links->count--;
		}
	}

	int32 distance = cut_distance(&census);
	bool fits = (has_valley || cut == CUT_BIRTH) && distance >= MIN_CUT_BUCKETS &&
				opener_overlap(&census, OPENER_DRIFT) >= MIN_OPENER_OVERLAP;

	links->cuts_stand_out = has_valley && distance >= LONG_GAP_BUCKETS;

	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	return fits;
}
