/*
 * Finds the events that never outnumber another, as responses never outnumber requests.
 *
 * Trying every pair would take the square of the event types. An event is instead tried against
 * the events nearest to it in overall frequency, from a few traces that hold it. These give the
 * tightest rules, and looser ones follow from chains of them.
 */
#include "base/base.h"

#include "base/intmap.h"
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
	int64 reached; /* traces in which the event occurs as often as the other */
	int64 crossed; /* those in which it occurs more often */
} Candidate;

typedef struct Candidates
{
	Candidate *items;
	int64 capacity;
	int32 count;
	int32 samples;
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
			candidates->items[candidates->count++] = (Candidate){.other = other};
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

/* Drops the candidates that too many traces have broken. */
static void
try_candidates(Miner *miner, int32 event, int64 traces)
{
	Candidates *candidates = &miner->candidates[event];
	const int32 *counts = miner->bag.counts;

	for (int32 i = candidates->count - 1; i >= 0; i--)
	{
		Candidate *candidate = &candidates->items[i];

		candidate->reached += counts[event] == counts[candidate->other] ? traces : 0;
		candidate->crossed += counts[event] > counts[candidate->other] ? traces : 0;
		if (candidate->crossed > miner->tolerance)
			*candidate = candidates->items[--candidates->count];
	}
}

/* Keeps those nearest in rank, so that events which always go together are chained both ways. */
static void
add_rules(Profile *profile, const Miner *miner, int32 event)
{
	const Candidates *candidates = &miner->candidates[event];
	uint64 by_distance[SAMPLES_PER_EVENT * CANDIDATES_PER_SAMPLE];
	int32 count = 0;

	for (int32 i = 0; i < candidates->count; i++)
	{
		Candidate candidate = candidates->items[i];

		if (is_sharp_bound(candidate.reached, candidate.crossed))
			by_distance[count++] =
				pair_key(abs(miner->rank_of[candidate.other] - miner->rank_of[event]), i);
	}
	sort_uint64(by_distance, count);
	for (int32 i = 0; i < Min(count, RULES_PER_EVENT); i++)
	{
		Candidate *candidate = &candidates->items[pair_second(by_distance[i])];

		profile_add_rule(profile,
						 (Rule){RULE_BALANCE, event, .other_count = 1, .others = &candidate->other,
								.support = miner->uses[event].traces,
								.exceptions = candidate->crossed});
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
	for (int32 v = 0; v < traces->variant_count; v++)
	{
		const Variant *variant = &traces->variants[v];

		tick_progress("comparing events", v, traces->variant_count);
		bag_fill(&miner.bag, variant->events, variant->length);
		for (int32 i = 0; i < miner.bag.size; i++)
			try_candidates(&miner, miner.bag.events[i], variant->count);
	}
	for (int32 event = 1; event <= event_types; event++)
	{
		CHECK_FOR_INTERRUPTS();
		add_rules(profile, &miner, event);
	}
}
