/* Follows a plan's steps. */
#include "base/base.h"

#include "base/memory.h"
#include "compress/partition.h"

const int32 *
partition_states(Partition *partition)
{
	for (int32 event = 1; event <= partition->matrix->events.count; event++)
		partition_state(partition, event);
	return partition->home;
}

/* Gives a state `size` more events, of which `leader` is the most frequent. */
static void
join(Partition *partition, int32 state, int32 size, int32 leader)
{
	const int64 *visits = partition->matrix->visits;
	int32 present = partition->leader[state];

	if (partition->size[state] == 0 || visits[leader] > visits[present] ||
		(visits[leader] == visits[present] && leader < present))
		partition->leader[state] = leader;
	partition->size[state] += size;
}

/* Works out the rest from the events' states. */
static void
rebuild(Partition *partition)
{
	const int32 *state_of = partition_states(partition);
	int32 events = partition->matrix->events.count;

	memset(partition->size, 0, (events + 1) * sizeof(int32));
	for (int32 event = 1; event <= events; event++)
		join(partition, state_of[event], 1, event);
	if (partition->flow_context)
	{
		MemoryContext caller = MemoryContextSwitchTo(partition->flow_context);

		MemoryContextReset(partition->flow_context);
		partition->flow = flow_create(partition->matrix, state_of);
		MemoryContextSwitchTo(caller);
	}
}

static void
set_probabilities(Flow *flow)
{
	for (int32 state = 0; state < flow->size; state++)
		for_each_side(side)
			for_each_link(link, flow_links(flow, state, side))
			{
				int32 source = side == SIDE_OUT ? state : link->state;

				link->weight = (double) link->count / (double) flow->states[source].visits;
			}
}

Partition *
partition_create(const MergePlan *plan, bool with_flow)
{
	Partition *partition = alloc_zeroed(Partition, 1);
	int32 size = plan->matrix->events.count + 1;

	partition->matrix = plan->matrix;
	partition->state_count = uncompressed_states(plan->matrix);
	partition->home = alloc_array(int32, size);
	partition->merged_into = alloc_array(int32, size);
	partition->size = alloc_array(int32, size);
	partition->leader = alloc_zeroed(int32, size);
	for (int32 event = 0; event < size; event++)
		partition->home[event] = partition->merged_into[event] = event;

	partition->averages = plan->method == METHOD_MARKOV;
	if (with_flow || partition->averages)
		partition->flow_context = new_context("masm flow");
	rebuild(partition);
	if (partition->averages)
		set_probabilities(partition->flow);
	return partition;
}

void
partition_apply(Partition *partition, const Step *step)
{
	int32 kept = step->merged[0];

	for (int32 i = 1; i < step->merged_count; i++)
	{
		int32 gone = step->merged[i];

		CHECK_FOR_INTERRUPTS();
		partition->merged_into[gone] = kept;
		join(partition, kept, partition->size[gone], partition->leader[gone]);
		partition->size[gone] = 0;
		partition->state_count--;
		if (partition->flow)
			flow_merge(partition->flow, kept, gone);
	}
	if (partition->averages)
		flow_scale_row(partition->flow, kept, 1.0 / step->merged_count);

	for (int32 i = 0; i < step->move_count; i++)
		partition->home[step->moves[i].event] = step->moves[i].state;
	if (step->move_count > 0)
		rebuild(partition);
}

static double
averaged_probability(int32 source_event, int32 target_event, void *context)
{
	Partition *partition = context;
	Flow *flow = partition->flow;
	int32 source = partition_state(partition, source_event);

	flow_focus(flow, source, SIDE_OUT);
	return flow_focused(flow, partition_state(partition, target_event))->weight;
}

Model *
partition_model(Partition *partition)
{
	Model *model = markov_model(partition->matrix, partition_states(partition));

	if (partition->averages && partition->state_count < uncompressed_states(partition->matrix))
		markov_set_probabilities(model, averaged_probability, partition);
	return model;
}

Partition *
partition_after(const MergePlan *plan, int32 step_count)
{
	Partition *partition = partition_create(plan, false);

	for (int32 i = 0; i < step_count; i++)
		partition_apply(partition, &plan->steps[i]);
	return partition;
}

Model *
plan_model(const MergePlan *plan, int32 step_count)
{
	return partition_model(partition_after(plan, step_count));
}
