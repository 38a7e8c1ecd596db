/*
 * Merges the states that cost least to merge.
 *
 * While there are many states, the rarest one joins its cheapest partner. Once there are few,
 * every pair is priced, and each merge is followed by moves that undo earlier choices.
 */
#include "base/base.h"

#include <math.h>

#include "base/memory.h"
#include "compress/least_risk.h"
#include "compress/partition.h"
#include "compress/ranking.h"
#include "compress/risk.h"
#include "compress/shortcuts.h"

/* From this many states down, every pair is priced. */
#define FEW_STATES 64

/* What has been merged by the time that this many states are left moves only as a whole. */
#define MOVABLE_UNITS 192
#define MOVE_PASSES 5

/* A smaller saving may be a rounding error. */
#define LEAST_SAVING 1e-12

/* How many links the search for partners may read: in all, and at least for one merge. */
#define SEARCH_BUDGET 50000000
#define LEAST_STEP_BUDGET 10000

typedef struct Choice
{
	int32 state;
	int32 partner;
	double cost;
} Choice;

typedef struct Merger
{
	MergePlan *plan;
	Partition *partition;
	Flow *flow;
	Risk *risk;
	const int32 *group_of; /* by state */
	Ranking *groups;
	Ranking mergeable; /* the states that are not alone in their groups */

	int32 *priced_for; /* by state: the number of the last step that tried it, from 1 */
	int64 budget;      /* left for this step */

	Flow *units;    /* the flow as it was when the units were fixed */
	int32 *unit_of; /* by event */
	int32 *unit_list;
	int32 unit_count;
	int32 *state_of; /* by unit */
} Merger;

static Ranking *
group_with(const Merger *merger, int32 state)
{
	return &merger->groups[merger->group_of[state]];
}

static void
keep_cheaper(const Merger *merger, Choice *best, int32 state, int32 partner)
{
	double cost = risk_of_merge(merger->risk, partner, best->cost);

	if (cost < best->cost - LEAST_SAVING)
		*best = (Choice){state, partner, cost};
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

static void
try_partner(Merger *merger, Choice *best, int32 partner)
{
	int32 step = merger->plan->step_count + 1;

	merger->budget--;
	if (partner == BOUNDARY || partner == best->state || merger->priced_for[partner] == step ||
		merger->group_of[partner] != merger->group_of[best->state])
		return;
	merger->priced_for[partner] = step;
	for_each_side(side)
		merger->budget -= flow_links(merger->flow, partner, side)->count;
	keep_cheaper(merger, best, best->state, partner);
}

/* Tries the state's busiest neighbour on one side, and the others that share that neighbour. */
static void
try_relatives(Merger *merger, Choice *best, Side side)
{
	Link busiest = {0};

	for_each_link(link, flow_links(merger->flow, best->state, side))
		if (link->count > busiest.count && link->state != best->state)
			busiest = *link;
	try_partner(merger, best, busiest.state);
	for_each_link(link, flow_links(merger->flow, busiest.state, opposite(side)))
	{
		if (merger->budget <= 0)
			break;
		if (link->count > 0)
			try_partner(merger, best, link->state);
	}
}

/* A cheap partner is a similar one or a rare one, so in a large group only those are tried. */
static Choice
partner_of_rarest(Merger *merger)
{
	Choice best = {.state = ranking_lightest(&merger->mergeable, 0), .cost = INFINITY};
	const Ranking *group = group_with(merger, best.state);
	int64 quarter = Max(SEARCH_BUDGET / merger->flow->size, LEAST_STEP_BUDGET) / 4;

	risk_consider(merger->risk, best.state);
	merger->budget = 0;
	for_each_side(side)
	{
		merger->budget += quarter;
		try_relatives(merger, &best, side);
	}
	merger->budget = Max(merger->budget, 0) + 2 * quarter;
	for (int32 i = 1; i < group->count && merger->budget > 0; i++)
		try_partner(merger, &best, ranking_lightest(group, i));
	return best;
}

static void
rank(Merger *merger, int32 state)
{
	ranking_add(group_with(merger, state), state);
	ranking_add(&merger->mergeable, state);
}

static void
unrank(Merger *merger, int32 state)
{
	ranking_remove(group_with(merger, state), state);
	ranking_remove(&merger->mergeable, state);
}

static void
drop_if_alone(Merger *merger, int32 state)
{
	if (group_with(merger, state)->count == 1)
		ranking_remove(&merger->mergeable, state);
}

static void
fix_units(Merger *merger)
{
	Size size = merger->flow->size * sizeof(int32);

	merger->units = flow_copy(merger->flow);
	merger->unit_of = memcpy(palloc(size), partition_states(merger->partition), size);
	merger->state_of = palloc0(size);
	merger->unit_list = alloc_array(int32, MOVABLE_UNITS);
	for (int32 state = 1; state < merger->flow->size; state++)
		if (merger->partition->size[state] > 0)
			merger->unit_list[merger->unit_count++] = state;
}

/* Takes a unit out of its state, and makes the unused state `spare` of it. */
static void
split_unit(Merger *merger, int32 unit, int32 spare)
{
	Flow *flow = merger->flow;
	const FlowState *part = &merger->units->states[unit];
	int32 state = merger->state_of[unit];

	merger->state_of[unit] = spare;
	for_each_side(side)
	{
		flow_focus(flow, spare, side);
		for_each_link(link, &part->links[side])
			if (side == SIDE_OUT || link->state != unit)
				flow_add(flow, merger->state_of[link->state], link->count, link->weight);
		flow_focus(flow, state, side);
		for_each_link(link, flow_links(flow, spare, side))
			if (side == SIDE_OUT || link->state != spare)
				flow_add(flow, link->state == spare ? state : link->state, -link->count,
						 -link->weight);
	}
	flow->states[state].visits -= flow->states[spare].visits = part->visits;
	flow->states[state].sections -= flow->states[spare].sections = part->sections;
}

/* Moves a unit to the state where it costs least. Returns whether that is a new one. */
static bool
move_unit(Merger *merger, int32 unit, int32 spare)
{
	int32 state = merger->state_of[unit];
	const Ranking *group = group_with(merger, state);
	Choice best = {.cost = INFINITY};

	if (group->count == 1 ||
		merger->flow->states[state].visits == merger->units->states[unit].visits)
		return false;

	unrank(merger, state);
	split_unit(merger, unit, spare);
	risk_consider(merger->risk, spare);
	keep_cheaper(merger, &best, spare, state);
	for (int32 i = 0; i < group->count; i++)
		keep_cheaper(merger, &best, spare, group->states[i]);
	rank(merger, state);

	unrank(merger, best.partner);
	flow_merge(merger->flow, best.partner, spare);
	rank(merger, best.partner);
	merger->state_of[unit] = best.partner;
	return best.partner != state;
}

/* Adds moves to a step that the partition has not taken yet. */
static void
refine(Merger *merger, Step *step)
{
	int32 kept = step->merged[0];
	int32 gone = step->merged[1];
	const int32 *before = partition_states(merger->partition);
	int64 capacity = 0;
	bool moved = true;

	for (int32 event = 1; event < merger->flow->size; event++)
		merger->state_of[merger->unit_of[event]] = before[event] == gone ? kept : before[event];

	for (int pass = 0; pass < MOVE_PASSES && moved; pass++)
	{
		CHECK_FOR_INTERRUPTS();
		moved = false;
		for (int32 i = 0; i < merger->unit_count; i++)
			moved |= move_unit(merger, merger->unit_list[i], gone);
	}

	for (int32 event = 1; event < merger->flow->size; event++)
	{
		int32 state = merger->state_of[merger->unit_of[event]];

		if (state != (before[event] == gone ? kept : before[event]))
		{
			grow_array(step->moves, capacity, step->move_count + 1);
			step->moves[step->move_count++] = (Move){event, state};
		}
	}
}

static void
take_step(Merger *merger)
{
	bool few = merger->plan->state_count <= FEW_STATES;
	Choice choice = few ? cheapest_pair(merger) : partner_of_rarest(merger);
	Step *step = plan_merge_pair(merger->plan, choice.partner, choice.state,
								 few ? REASON_CHEAPEST_PAIR : REASON_RAREST_STATE);

	step->measure = Max(choice.cost, 0);
	unrank(merger, choice.state);
	unrank(merger, choice.partner);
	flow_merge(merger->flow, choice.partner, choice.state);
	rank(merger, choice.partner);
	drop_if_alone(merger, choice.partner);
	if (few)
		refine(merger, step);
	partition_apply(merger->partition, step);
}

void
merge_by_least_risk(MergePlan *plan, const int32 *group_of, int32 max_states)
{
	Flow *flow = flow_create(plan->matrix, NULL);
	Merger merger = {
		.plan = plan,
		.partition = partition_create(plan, false),
		.flow = flow,
		.risk = risk_create(flow),
		.group_of = group_of,
		.groups = alloc_zeroed(Ranking, flow->size),
		.mergeable = {.flow = flow},
		.priced_for = alloc_zeroed(int32, flow->size),
	};

	add_shortcuts(flow);
	for (int32 state = 1; state < flow->size; state++)
	{
		CHECK_FOR_INTERRUPTS();
		group_with(&merger, state)->flow = flow;
		rank(&merger, state);
	}
	for (int32 state = 1; state < flow->size; state++)
		drop_if_alone(&merger, state);

	while (plan->state_count > max_states && merger.mergeable.count > 0)
	{
		if (!merger.units && plan->state_count <= MOVABLE_UNITS)
			fix_units(&merger);
		take_step(&merger);
	}
}
