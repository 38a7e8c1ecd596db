/* Builds the tree with a state for each distinct beginning of a trace. */
#include "base/base.h"

#include "base/memory.h"
#include "base/progress.h"
#include "model/automaton.h"

/* Variants are in order, so no earlier one shares more with this one than the last does. */
static int32
shared_length(const Traces *traces, int32 index)
{
	if (index == 0)
		return 0;

	const Variant *a = &traces->variants[index - 1];
	const Variant *b = &traces->variants[index];
	int32 length = 0;

	while (length < Min(a->length, b->length) && a->events[length] == b->events[length])
		length++;
	return length;
}

Model *
prefix_tree(const Traces *traces)
{
	int64 edge_count = 0;
	int32 longest = 0;

	for (int32 i = 0; i < traces->variant_count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		edge_count += traces->variants[i].length - shared_length(traces, i);
		longest = Max(longest, traces->variants[i].length);
	}
	require_model_size(edge_count + 1, edge_count);

	Edge *edges = alloc_array(Edge, edge_count);    /* edges[s - 1] enters state s */
	int32 *path = alloc_zeroed(int32, longest + 1); /* the states of the last variant */
	int32 state_count = 1;

	for (int32 i = 0; i < traces->variant_count; i++)
	{
		const Variant *variant = &traces->variants[i];

		tick_progress("building the prefix tree", i, traces->variant_count);
		for (int32 depth = shared_length(traces, i); depth < variant->length; depth++)
		{
			edges[state_count - 1] = (Edge){
				.source = path[depth], .target = state_count, .event = variant->events[depth]};
			path[depth + 1] = state_count++;
		}
		for (int32 depth = 1; depth <= variant->length; depth++)
			edges[path[depth] - 1].count += variant->count;
	}
	pfree(path);
	return automaton_create(MODEL_PREFIX_TREE, traces->events, state_count, edges,
							(int32) edge_count, traces->trace_count);
}
