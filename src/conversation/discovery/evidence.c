/*
 * Compares a rule with itself after its values are shuffled among events of one shape. The links
 * of a key are shorter than the shuffled ones, or follow a stricter order. Those of a user name,
 * a status or an amount are not.
 */
#include "base/base.h"

#include <math.h>

#include "common/pg_prng.h"

#include "base/memory.h"
#include "conversation/discovery/discovery.h"
#include "conversation/discovery/evidence.h"

#define MIN_GAIN 0.25

/* Chance alone seldom gives more than this, over the square root of the number of links. */
#define CHANCE_GAIN 6.0

/* Shapes that are rarer than this are shuffled together, or their values would stay put. */
#define MIN_SHUFFLED 4

#define MAX_SHUFFLES 40
#define SHUFFLED_OCCURRENCES 4000
#define ROUNDING 1e-9

/* A shuffle that saves less than this on all links together is no better. */
#define TIE_BITS 1

/* The sum of n log n. */
static double
sum_of_logs(const int32 *counts, int32 count)
{
	double sum = 0;

	for (int32 i = 0; i < count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (counts[i] > 1)
			sum += counts[i] * log2(counts[i]);
	}
	return sum;
}

static double
link_cost(const Links *links)
{
	const Occurrences *occurrences = links->occurrences;
	IntMap *steps = intmap_create();
	int32 *step_counts = alloc_zeroed(int32, occurrences->count);
	int32 *from_counts = alloc_zeroed(int32, occurrences->shape_count + 1);
	double gap_bits = 0;

	for (int32 i = 0; i < occurrences->count; i++)
	{
		int32 previous = links->previous[i];
		int32 from =
			previous == NO_LINK ? occurrences->shape_count : occurrences->items[previous].shape;

		CHECK_FOR_INTERRUPTS();
		if (previous != NO_LINK)
			gap_bits += log2(link_gap(links, i) + 1.0);
		step_counts[intmap_id(steps, pair_key(from, occurrences->items[i].shape))]++;
		from_counts[from]++;
	}

	double shape_bits = sum_of_logs(from_counts, occurrences->shape_count + 1) -
						sum_of_logs(step_counts, steps->count);

	pfree(step_counts);
	return (gap_bits + shape_bits) / Max(links->count, 1);
}

/* The occurrences of each pool of shapes, as the range from starts[p] to starts[p + 1]. */
typedef struct Pools
{
	int32 count;
	int32 *starts;
	int32 *members;
} Pools;

static Pools
pool_by_shape(const Occurrences *occurrences)
{
	int32 rare = occurrences->shape_count;
	int32 *sizes = alloc_zeroed(int32, rare);
	Pools pools = {rare + 1, alloc_zeroed(int32, rare + 2), alloc_array(int32, occurrences->count)};

	for (int32 i = 0; i < occurrences->count; i++)
		sizes[occurrences->items[i].shape]++;
	for (int32 shape = 0; shape < rare; shape++)
		pools.starts[sizes[shape] < MIN_SHUFFLED ? rare : shape] += sizes[shape];
	for (int32 pool = 1; pool <= pools.count; pool++)
		pools.starts[pool] += pools.starts[pool - 1];
	for (int32 i = 0; i < occurrences->count; i++)
	{
		int32 shape = occurrences->items[i].shape;

		pools.members[--pools.starts[sizes[shape] < MIN_SHUFFLED ? rare : shape]] = i;
	}
	return pools;
}

static void
shuffle_values(Occurrence *items, Pools pools, pg_prng_state *random)
{
	for (int32 pool = 0; pool < pools.count; pool++)
		for (int32 i = pools.starts[pool] + 1; i < pools.starts[pool + 1]; i++)
		{
			Occurrence *a = &items[pools.members[i]];
			Occurrence *b =
				&items[pools.members[pg_prng_uint64_range(random, pools.starts[pool], i)]];
			int32 value = a->value;

			CHECK_FOR_INTERRUPTS();
			a->value = b->value;
			b->value = value;
		}
}

/* In a small log all conversations may overlap, and only the way they open speak for a key. */
static bool
has_one_opener(const Links *links)
{
	for (int32 i = 0; i < links->occurrences->count; i++)
		if ((links->previous[i] == NO_LINK) != (links->occurrences->items[i].shape == 0))
			return false;
	return links->occurrences->value_count > 1;
}

static Evidence
compare_with_shuffles(const Links *links, bool skips_hubs)
{
	Occurrences shuffled = *links->occurrences;
	Pools pools = pool_by_shape(&shuffled);
	int32 shuffles = Min(1 + SHUFFLED_OCCURRENCES / shuffled.count, MAX_SHUFFLES);
	Evidence evidence = {.cost = link_cost(links)};
	bool beaten = false;
	pg_prng_state random;

	pg_prng_seed(&random, 0);
	shuffled.items = memcpy(alloc_array(Occurrence, shuffled.count), shuffled.items,
							shuffled.count * sizeof(Occurrence));
	for (int32 i = 0; i < shuffles && !beaten; i++)
	{
		shuffle_values(shuffled.items, pools, &random);

		Links shuffled_links = links_create(&shuffled, CUT_NEVER, skips_hubs);
		double gain = link_cost(&shuffled_links) - evidence.cost;

		evidence.gain += gain / shuffles;
		beaten |= gain * links->count < -TIE_BITS;
	}
	if (!beaten && evidence.gain >= Max(MIN_GAIN, CHANCE_GAIN / sqrt(links->count)))
		evidence.verdict = VERDICT_PROVEN;
	else if (shuffled.event_count < SMALL_LOG &&
			 ((!beaten && evidence.gain > -ROUNDING) || has_one_opener(links)))
		evidence.verdict = VERDICT_PLAUSIBLE;
	return evidence;
}

Evidence
weigh_evidence(const Occurrences *occurrences, bool skips_hubs)
{
	MemoryContext scratch = new_context("masm evidence");
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	Links links = links_create(occurrences, CUT_NEVER, skips_hubs);
	Evidence evidence = {VERDICT_CHANCE};

	if (links.count > 0 && links.mode_fits)
		evidence = compare_with_shuffles(&links, skips_hubs);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	return evidence;
}
