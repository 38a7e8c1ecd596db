/*
 * Merges the states that cost least to merge.
 *
 * While there are many states, the rarest one joins its cheapest partner. Once there are few,
 * every pair is priced, and each merge is followed by moves that undo earlier choices. The last
 * merges cost most, so there every pair is tried with its moves.
 */
#include "base/base.h"

#include <math.h>

#include "base/memory.h"
#include "compress/least_risk.h"
#include "compress/merger.h"
#include "compress/partition.h"

#define FEW_STATES 64
#define LAST_STATES 8

/* What has been merged by the time that this many states are left moves only as a whole. */
#define MOVABLE_UNITS 192

/* How many links the search for partners may read: in all, and at least for one merge. */
#define SEARCH_BUDGET 50000000
#define LEAST_STEP_BUDGET 10000

typedef struct Search
{
	MergePlan *plan;
	Merger *merger;
	Partition *partition;
	int32 *unit_of;    /* by event */
	int32 *priced_for; /* by state: the number of the last step that tried it, from 1 */
	int64 budget;      /* left for this step */
} Search;

static void
try_partner(Search *search, Choice *best, int32 partner)
{
	const Merger *merger = search->merger;
	int32 step = search->plan->step_count + 1;

	search->budget--;
	if (partner == BOUNDARY || partner == best->state || search->priced_for[partner] == step ||
		merger->group_of[partner] != merger->group_of[best->state])
		return;
	search->priced_for[partner] = step;
	for_each_side(side)
		search->budget -= flow_links(merger->flow, partner, side)->count;
	keep_cheaper(merger, best, best->state, partner);
}

/* Tries the state's busiest neighbour on one side, and the others that share that neighbour. */
static void
try_relatives(Search *search, Choice *best, Side side)
{
	const Merger *merger = search->merger;
	Link busiest = {0};

	for_each_link(link, flow_links(merger->flow, best->state, side))
		if (link->count > busiest.count && link->state != best->state)
			busiest = *link;
	try_partner(search, best, busiest.state);
	for_each_link(link, flow_links(merger->flow, busiest.state, opposite(side)))
	{
		if (search->budget <= 0)
			break;
		if (link->count > 0)
			try_partner(search, best, link->state);
	}
}

/* A cheap partner is a similar one or a rare one, so in a large group only those are tried. */
static Choice
partner_of_rarest(Search *search)
{
	const Merger *merger = search->merger;
	Choice best = {.state = ranking_lightest(&merger->mergeable, 0), .cost = INFINITY};
	const Ranking *group = group_with(merger, best.state);
	int64 quarter = Max(SEARCH_BUDGET / merger->flow->size, LEAST_STEP_BUDGET) / 4;

	risk_consider(merger->risk, best.state);
	search->budget = 0;
	for_each_side(side)
	{
		search->budget += quarter;
		try_relatives(search, &best, side);
	}
	search->budget = Max(search->budget, 0) + 2 * quarter;
	for (int32 i = 1; i < group->count && search->budget > 0; i++)
		try_partner(search, &best, ranking_lightest(group, i));
	return best;
}

static Choice
cheapest_pair(const Merger *merger)
{
	Choice best = {.cost = INFINITY};

	for (int32 i = 0; i < merger->mergeable.count; i++)
	{
		int32 state = ranking_lightest(&merger->mergeable, i);
		const Ranking *group = group_with(merger, state);

		risk_consider(merger->risk, state);
		for (int32 j = 0; group->states[j] != state; j++)
			keep_cheaper(merger, &best, state, group->states[j]);
	}
	return best;
}

static Choice
cheapest_refined_pair(Merger *merger)
{
	Choice best = {0};
	double least = INFINITY;

	for (int32 i = 0; i < merger->mergeable.count; i++)
	{
		int32 state = ranking_lightest(&merger->mergeable, i);
		const Ranking *group = group_with(merger, state);

		for (int32 j = 0; group->states[j] != state; j++)
		{
			Choice choice = {.state = state, .partner = group->states[j]};
			double refined;

			risk_consider(merger->risk, state);
			choice.cost = risk_of_merge(merger->risk, choice.partner, INFINITY);
			refined = choice.cost - merger_try(merger, choice);

			/* Of merges that lead to the same states, the cheapest is the most direct. */
			if (refined < least + (choice.cost < best.cost ? LEAST_SAVING : -LEAST_SAVING))
			{
				best = choice;
				least = refined;
			}
		}
	}
	return best;
}

/* Adds to a step, which the partition has not taken yet, the moves that the merger has made. */
static void
record_moves(const Search *search, Step *step)
{
	const int32 *before = partition_states(search->partition);
	MemoryContext caller = MemoryContextSwitchTo(search->plan->context);
	int64 capacity = 0;

	for (int32 event = 1; event <= search->plan->matrix->events.count; event++)
	{
		int32 state = search->merger->state_of[search->unit_of[event]];

		if (state != (before[event] == step->merged[1] ? step->merged[0] : before[event]))
		{
			grow_array(step->moves, capacity, step->move_count + 1);
			step->moves[step->move_count++] = (Move){event, state};
		}
	}
	MemoryContextSwitchTo(caller);
}

static void
take_step(Search *search)
{
	Merger *merger = search->merger;
	int32 states = search->plan->state_count;
	Choice choice = states > FEW_STATES    ? partner_of_rarest(search)
					: states > LAST_STATES ? cheapest_pair(merger)
										   : cheapest_refined_pair(merger);
	Step *step = plan_merge_pair(search->plan, choice.partner, choice.state,
								 states > FEW_STATES ? REASON_RAREST_STATE : REASON_CHEAPEST_PAIR);

	step->measure = choice.cost;
	merger_merge(merger, choice);
	if (states <= FEW_STATES)
	{
		step->measure -= merger_refine(merger, choice.state);
		record_moves(search, step);
	}
	partition_apply(search->partition, step);
}

void
merge_by_least_risk(MergePlan *plan, const int32 *group_of, int32 max_states)
{
	int32 size = plan->matrix->events.count + 1;
	Search search = {
		.plan = plan,
		.merger = merger_create(plan->matrix, group_of),
		.partition = partition_create(plan, false),
		.unit_of = alloc_array(int32, size),
		.priced_for = alloc_zeroed(int32, size),
	};

	while (plan->state_count > max_states && search.merger->mergeable.count > 0)
	{
		if (!search.merger->units && plan->state_count <= MOVABLE_UNITS)
		{
			merger_fix_units(search.merger);
			memcpy(search.unit_of, partition_states(search.partition), size * sizeof(int32));
		}
		take_step(&search);
	}
}
