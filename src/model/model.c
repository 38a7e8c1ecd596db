/* Looks things up in a model of any kind. */
#include "base/base.h"

#include "base/groups.h"
#include "base/memory.h"
#include "base/sort.h"
#include "base/search.h"
#include "model/model.h"

int32
model_seek_edge(const Model *model, int32 source, int32 event, int32 target)
{
	const Edge *edges = model->edges;

	return first_where(i, model->row_start[source], model->row_start[source + 1],
					   pair_key(edges[i].event, edges[i].target) >= pair_key(event, target));
}

static StateEvents
markov_state_events(const Model *model)
{
	Groups members =
		group_by_key(model->events.count, model->state_of + 1, sizeof(int32), model->state_count);

	for (int32 i = 0; i < model->events.count; i++)
		members.items[i]++;
	return (StateEvents){members.start, members.items};
}

static StateEvents
automaton_state_events(const Model *model)
{
	Groups entering = group_by_field(model->edges, model->edge_count, target, model->state_count);
	StateEvents result = {alloc_zeroed(int32, model->state_count + 1), entering.items};
	int32 kept = 0;

	for (int32 i = 0; i < model->edge_count; i++)
		result.events[i] = model->edges[entering.items[i]].event;
	for (int32 state = 0; state < model->state_count; state++)
	{
		CHECK_FOR_INTERRUPTS();
		sort_int32(result.events + entering.start[state],
				   entering.start[state + 1] - entering.start[state]);
		for (int32 i = entering.start[state]; i < entering.start[state + 1]; i++)
			if (kept == result.start[state] || result.events[kept - 1] != result.events[i])
				result.events[kept++] = result.events[i];
		result.start[state + 1] = kept;
	}
	pfree(entering.start);
	return result;
}

StateEvents
model_state_events(const Model *model)
{
	return model->kind == MODEL_MARKOV ? markov_state_events(model) : automaton_state_events(model);
}

EventList
edge_events(const StateEvents *state_events, const Edge *edge)
{
	return edge->event == BOUNDARY ? events_of_state(state_events, edge->target)
								   : (EventList){&edge->event, 1};
}
