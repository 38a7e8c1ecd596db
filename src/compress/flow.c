/* The flow of traces among states: a sparse graph whose states can be merged. */
#include "base/base.h"

#include <float.h>

#include "base/memory.h"
#include "compress/flow.h"

Flow *
flow_empty(int32 size)
{
	Flow *flow = alloc_zeroed(Flow, 1);

	flow->size = size;
	flow->states = alloc_zeroed(FlowState, size);
	flow->place = alloc_zeroed(int32, size);
	return flow;
}

Flow *
flow_create(const Matrix *matrix, const int32 *state_of)
{
	Flow *flow = flow_empty(matrix->events.count + 1);

	for (int32 event = 0; event < flow->size; event++)
	{
		int32 source = state_of ? state_of[event] : event;
		FlowState *state = &flow->states[source];

		CHECK_FOR_INTERRUPTS();
		flow_focus(flow, source, SIDE_OUT);
		for (int32 i = matrix->row_start[event]; i < matrix->row_start[event + 1]; i++)
		{
			const Transition *transition = &matrix->transitions[i];
			int32 target = transition->target;

			flow_add(flow, state_of ? state_of[target] : target, transition->count, 0);
			state->visits += transition->count;
			if (target != event)
				state->sections += transition->count;
		}
	}
	return flow;
}

void
flow_regroup(Flow *flow, const Flow *parts, const int32 *state_of)
{
	flow->focus = NULL;
	for (FlowState *state = flow->states; state < flow->states + flow->size; state++)
	{
		state->links[SIDE_OUT].count = state->links[SIDE_IN].count = 0;
		state->visits = state->sections = 0;
	}
	for (int32 part = 0; part < flow->size; part++)
	{
		if (parts->states[part].visits == 0)
			continue;
		flow->states[state_of[part]].visits += parts->states[part].visits;
		flow->states[state_of[part]].sections += parts->states[part].sections;
		flow_focus(flow, state_of[part], SIDE_OUT);
		for_each_link(link, flow_links(parts, part, SIDE_OUT))
			flow_add(flow, state_of[link->state], link->count, link->weight);
	}
}

void
flow_focus(Flow *flow, int32 state, Side side)
{
	Links *list = flow_links(flow, state, side);

	if (flow->focus == list)
		return;
	flow->focus = list;
	flow->focus_state = state;
	flow->focus_side = side;
	for (int32 i = 0; i < list->count; i++)
		flow->place[list->items[i].state] = i;
}

static void
append_link(Links *list, Link link)
{
	grow_array(list->items, list->capacity, list->count + 1);
	list->items[list->count++] = link;
}

void
flow_add(Flow *flow, int32 other, int64 count, double weight)
{
	Links *far = flow_links(flow, other, opposite(flow->focus_side));
	Link *link = flow_focused(flow, other);

	if (link)
	{
		Link *twin = &far->items[link->twin];

		twin->count = link->count += count;
		twin->weight = link->weight += weight;
		return;
	}
	flow->place[other] = flow->focus->count;
	append_link(flow->focus, (Link){other, far->count, count, weight});
	append_link(far, (Link){flow->focus_state, flow->place[other], count, weight});
}

/* The last link of the list fills the hole. */
static void
remove_twin(Flow *flow, const Link *link, Side side)
{
	Links *far = flow_links(flow, link->state, opposite(side));
	Link last = far->items[--far->count];

	far->items[link->twin] = last;
	flow_links(flow, last.state, side)->items[last.twin].twin = link->twin;
}

void
flow_merge(Flow *flow, int32 kept, int32 gone)
{
	FlowState *from = &flow->states[gone];

	for_each_side(side)
	{
		Links *list = &from->links[side];

		flow_focus(flow, kept, side);
		for_each_link(link, list)
		{
			remove_twin(flow, link, side);
			flow_add(flow, link->state == gone ? kept : link->state, link->count, link->weight);
		}
		if (list->items)
			pfree(list->items);
		*list = (Links){0};
	}
	flow->focus = NULL;
	flow->states[kept].visits += from->visits;
	flow->states[kept].sections += from->sections;
	from->visits = from->sections = 0;
}

void
flow_scale_row(Flow *flow, int32 state, double factor)
{
	for_each_link(link, flow_links(flow, state, SIDE_OUT))
	{
		/* A thousand halvings would otherwise reach 0. */
		link->weight = Max(link->weight * factor, DBL_MIN);
		flow_links(flow, link->state, SIDE_IN)->items[link->twin].weight = link->weight;
	}
}

bool
flow_allows(const Flow *flow, int32 source, int32 target)
{
	const Links *out = flow_links(flow, source, SIDE_OUT);
	const Links *in = flow_links(flow, target, SIDE_IN);
	bool forward = out->count <= in->count;

	for_each_link(link, forward ? out : in)
		if (link->state == (forward ? target : source))
			return link->count > 0;
	return false;
}
