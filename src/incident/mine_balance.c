/*
 * Finds the events that never outnumber another, as responses never outnumber requests.
 *
 * Trying every pair would take the square of the event types. An event is instead tried against
 * the events nearest to it in overall frequency, from a few traces that hold it. These give the
 * tightest rules, and looser ones follow from chains of them.
 */
#include "base/base.h"

#include "base/progress.h"
#include "base/sort.h"
#include "incident/bag.h"
#include "incident/mining.h"

#define SAMPLES_PER_EVENT 3
#define CANDIDATES_PER_SAMPLE 12
#define SEARCH_DISTANCE 200
#define RULES_PER_EVENT 4

typedef struct Candidate
{
	int32 other;
	int32 distance; /* in rank */
	int64 reached;  /* traces in which the event occurs as often as the other */
	int64 crossed;  /* those in which it occurs more often */
} Candidate;

typedef struct Candidates
{
	Candidate *items;
	int64 capacity;
	int32 count;
	int32 samples;
	int32 on_trial; /* the first this many are being tried */
} Candidates;

typedef struct Miner
{
	const Traces *traces;
	const EventUse *uses;
	int64 tolerance;
	Bag bag;
	int32 *by_rank; /* the events, least frequent first */
	int32 *rank_of;
	Candidates *candidates; /* by event */
} Miner;

static int
compare_occurrences(int32 a, int32 b, void *uses)
{
	return COMPARE(((EventUse *) uses)[a].occurrences, ((EventUse *) uses)[b].occurrences);
}

static int
compare_commonest_first(int32 a, int32 b, void *variants)
{
	return COMPARE(((Variant *) variants)[b].count, ((Variant *) variants)[a].count);
}

static bool
wants_sample(const Miner *miner, int32 event)
{
	int64 traces = miner->uses[event].traces;

	return miner->candidates[event].samples < SAMPLES_PER_EVENT && traces >= MIN_SUPPORT &&
		   traces > miner->tolerance;
}

static bool
is_new_candidate(const Miner *miner, int32 event, int32 other)
{
	const EventUse *use = &miner->uses[event];
	const EventUse *other_use = &miner->uses[other];
	const Candidates *candidates = &miner->candidates[event];
	bool follows_from_bounds = use->at_most > 0 && use->at_most <= other_use->at_least;

	if (miner->bag.counts[event] > miner->bag.counts[other] || follows_from_bounds ||
		other_use->traces <= miner->tolerance || use->traces - other_use->traces > miner->tolerance)
		return false;
	for (int32 i = 0; i < candidates->count; i++)
		if (candidates->items[i].other == other)
			return false;
	return true;
}

/* `ranks` lists the bag's events in order, and the event in question is at `place`. */
static void
propose_neighbours(Miner *miner, const int32 *ranks, int32 place)
{
	int32 event = miner->by_rank[ranks[place]];
	Candidates *candidates = &miner->candidates[event];
	int32 enough = candidates->count + CANDIDATES_PER_SAMPLE;

	candidates->samples++;
	for (int32 step = 2; step <= 2 * SEARCH_DISTANCE && candidates->count < enough; step++)
	{
		int32 neighbour = step % 2 ? place - step / 2 : place + step / 2;

		if (neighbour < 0 || neighbour >= miner->bag.size)
			continue;

		int32 other = miner->by_rank[ranks[neighbour]];

		if (is_new_candidate(miner, event, other))
		{
			grow_array(candidates->items, candidates->capacity, enough);
			candidates->items[candidates->count++] =
				(Candidate){other, .distance = abs(ranks[neighbour] - ranks[place])};
		}
	}
	CHECK_FOR_INTERRUPTS();
}

static void
propose_candidates(Miner *miner)
{
	const Traces *traces = miner->traces;
	int32 *order = sorted_order(traces->variant_count, compare_commonest_first, traces->variants);
	int32 *ranks = alloc_array(int32, traces->events.count);
	Bag *bag = &miner->bag;

	for (int32 v = 0; v < traces->variant_count; v++)
	{
		const Variant *variant = &traces->variants[order[v]];
		bool wanted = false;

		bag_fill(bag, variant->events, variant->length);
		for (int32 i = 0; i < bag->size; i++)
		{
			ranks[i] = miner->rank_of[bag->events[i]];
			wanted |= wants_sample(miner, bag->events[i]);
		}
		if (!wanted)
			continue;
		sort_int32(ranks, bag->size);
		for (int32 place = 0; place < bag->size; place++)
			if (wants_sample(miner, miner->by_rank[ranks[place]]))
				propose_neighbours(miner, ranks, place);
	}
}

static int
compare_nearest_first(const void *first, const void *second)
{
	const Candidate *a = first;
	const Candidate *b = second;

	return a->distance != b->distance ? COMPARE(a->distance, b->distance)
									  : COMPARE(a->other, b->other);
}

static bool
holds(const Miner *miner, Candidate candidate)
{
	return candidate.crossed <= miner->tolerance &&
		   is_sharp_bound(candidate.reached, candidate.crossed);
}

/* Broken candidates move behind those on trial. */
static void
try_candidates(Miner *miner, int32 event, int64 traces)
{
	Candidates *candidates = &miner->candidates[event];
	const int32 *counts = miner->bag.counts;

	for (int32 i = candidates->on_trial - 1; i >= 0; i--)
	{
		Candidate *candidate = &candidates->items[i];

		candidate->reached += counts[event] == counts[candidate->other] ? traces : 0;
		candidate->crossed += counts[event] > counts[candidate->other] ? traces : 0;
		if (candidate->crossed > miner->tolerance)
		{
			Candidate broken = *candidate;

			*candidate = candidates->items[--candidates->on_trial];
			candidates->items[candidates->on_trial] = broken;
		}
	}
}

/* Orders an event's candidates, and puts the nearest on trial, unless enough of them hold. */
static bool
open_trial(Miner *miner, int32 event, int32 most)
{
	Candidates *candidates = &miner->candidates[event];
	int32 holding = 0;

	CHECK_FOR_INTERRUPTS();
	qsort(candidates->items, candidates->count, sizeof(Candidate), compare_nearest_first);
	for (int32 i = 0; i < candidates->count; i++)
		holding += holds(miner, candidates->items[i]);
	candidates->on_trial = holding < RULES_PER_EVENT ? Min(candidates->count, most) : 0;
	for (int32 i = 0; i < candidates->on_trial; i++)
		candidates->items[i].reached = candidates->items[i].crossed = 0;
	return candidates->on_trial > 0;
}

static void
try_nearest(Miner *miner, int32 most)
{
	const Traces *traces = miner->traces;
	bool any_on_trial = false;

	for (int32 event = 1; event <= traces->events.count; event++)
		any_on_trial |= open_trial(miner, event, most);
	for (int32 v = 0; any_on_trial && v < traces->variant_count; v++)
	{
		const Variant *variant = &traces->variants[v];

		tick_progress("comparing events", v, traces->variant_count);
		bag_fill(&miner->bag, variant->events, variant->length);
		for (int32 i = 0; i < miner->bag.size; i++)
			try_candidates(miner, miner->bag.events[i], variant->count);
	}
}

/* Keeps those nearest in rank, so that events which always go together are chained both ways. */
static void
add_rules(Profile *profile, const Miner *miner, int32 event)
{
	const Candidates *candidates = &miner->candidates[event];

	qsort(candidates->items, candidates->count, sizeof(Candidate), compare_nearest_first);
	for (int32 i = 0, added = 0; i < candidates->count && added < RULES_PER_EVENT; i++)
	{
		Candidate *candidate = &candidates->items[i];

		if (!holds(miner, *candidate))
			continue;
		profile_add_rule(profile,
						 (Rule){RULE_BALANCE, event, .other_count = 1, .others = &candidate->other,
								.support = miner->uses[event].traces,
								.exceptions = candidate->crossed});
		added++;
	}
}

void
mine_balance_rules(Profile *profile, const Traces *traces, const EventUse *uses, int64 tolerance)
{
	int32 event_types = traces->events.count;
	Miner miner = {.traces = traces,
				   .uses = uses,
				   .tolerance = tolerance,
				   .bag = bag_create(event_types),
				   .by_rank = sorted_order(event_types + 1, compare_occurrences, (void *) uses),
				   .rank_of = alloc_array(int32, event_types + 1),
				   .candidates = alloc_zeroed(Candidates, event_types + 1)};

	for (int32 rank = 0; rank <= event_types; rank++)
		miner.rank_of[miner.by_rank[rank]] = rank;
	propose_candidates(&miner);

	/* Where events go together nearly every candidate holds, and trying them all would be slow. */
	try_nearest(&miner, RULES_PER_EVENT);
	try_nearest(&miner, SAMPLES_PER_EVENT * CANDIDATES_PER_SAMPLE);
	for (int32 event = 1; event <= event_types; event++)
	{
		CHECK_FOR_INTERRUPTS();
		add_rules(profile, &miner, event);
	}
}
