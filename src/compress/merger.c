/* The states that the least-risk search has so far. */
#include "base/base.h"

#include <math.h>

#include "base/memory.h"
#include "compress/merger.h"
#include "compress/shortcuts.h"

#define MOVE_PASSES 5

void
keep_cheaper(const Merger *merger, Choice *best, int32 state, int32 partner)
{
	double cost = risk_of_merge(merger->risk, partner, best->cost);

	if (cost < best->cost - LEAST_SAVING)
		*best = (Choice){state, partner, cost};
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
rank_all(Merger *merger)
{
	const Flow *flow = merger->flow;

	merger->mergeable = (Ranking){flow, merger->mergeable.states, 0, merger->mergeable.capacity};
	for (int32 group = 0; group < flow->size; group++)
	{
		merger->groups[group].flow = flow;
		merger->groups[group].count = 0;
	}
	for (int32 state = 1; state < flow->size; state++)
	{
		CHECK_FOR_INTERRUPTS();
		if (flow->states[state].visits > 0)
			rank(merger, state);
	}
	for (int32 state = 1; state < flow->size; state++)
		if (flow->states[state].visits > 0)
			drop_if_alone(merger, state);
}

Merger *
merger_create(const Matrix *matrix, const int32 *group_of)
{
	Merger *merger = alloc_zeroed(Merger, 1);

	merger->flow = flow_create(matrix, NULL);
	add_shortcuts(merger->flow);
	merger->risk = risk_create(merger->flow);
	merger->group_of = group_of;
	merger->groups = alloc_zeroed(Ranking, merger->flow->size);
	rank_all(merger);
	return merger;
}

void
merger_merge(Merger *merger, Choice choice)
{
	unrank(merger, choice.state);
	unrank(merger, choice.partner);
	flow_merge(merger->flow, choice.partner, choice.state);
	rank(merger, choice.partner);
	drop_if_alone(merger, choice.partner);
	for (int32 i = 0; i < merger->unit_count; i++)
		if (merger->state_of[merger->unit_list[i]] == choice.state)
			merger->state_of[merger->unit_list[i]] = choice.partner;
}

void
merger_fix_units(Merger *merger)
{
	int32 size = merger->flow->size;

	merger->state_of = alloc_zeroed(int32, size);
	merger->unit_list = alloc_array(int32, size);
	for (int32 state = 1; state < size; state++)
		if (merger->flow->states[state].visits > 0)
			merger->unit_list[merger->unit_count++] = merger->state_of[state] = state;
	merger->units = flow_empty(size);
	flow_regroup(merger->units, merger->flow, merger->state_of);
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

/* Moves a unit to the state where it costs least, and returns the saving. */
static double
move_unit(Merger *merger, int32 unit, int32 spare)
{
	int32 state = merger->state_of[unit];
	const Ranking *group = group_with(merger, state);
	Choice best = {spare, state, 0};
	double staying;

	if (group->count == 1 ||
		merger->flow->states[state].visits == merger->units->states[unit].visits)
		return 0;

	unrank(merger, state);
	split_unit(merger, unit, spare);
	risk_consider(merger->risk, spare);
	best.cost = staying = risk_of_merge(merger->risk, state, INFINITY);
	for (int32 i = 0; i < group->count; i++)
		keep_cheaper(merger, &best, spare, group->states[i]);
	rank(merger, state);

	unrank(merger, best.partner);
	flow_merge(merger->flow, best.partner, spare);
	rank(merger, best.partner);
	merger->state_of[unit] = best.partner;
	return staying - best.cost;
}

double
merger_refine(Merger *merger, int32 spare)
{
	double total = 0;

	for (int pass = 0; pass < MOVE_PASSES; pass++)
	{
		double saving = 0;

		CHECK_FOR_INTERRUPTS();
		for (int32 i = 0; i < merger->unit_count; i++)
			saving += move_unit(merger, merger->unit_list[i], spare);
		if (saving == 0)
			break;
		total += saving;
	}
	return total;
}

double
merger_try(Merger *merger, Choice choice)
{
	Size size = merger->flow->size * sizeof(int32);
	int32 *before = memcpy(palloc(size), merger->state_of, size);
	double saving;

	merger_merge(merger, choice);
	saving = merger_refine(merger, choice.state);

	pfree(merger->state_of);
	merger->state_of = before;
	flow_regroup(merger->flow, merger->units, merger->state_of);
	rank_all(merger);
	return saving;
}
