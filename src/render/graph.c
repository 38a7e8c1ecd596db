/* Collects a picture's nodes and arrows. */
#include "base/base.h"

#include <math.h>

#include "base/memory.h"
#include "render/graph.h"

#define THINNEST 0.7
#define THICKEST 5.0

int32
graph_add_node(Graph *graph, GraphNode node)
{
	CHECK_FOR_INTERRUPTS();
	grow_array(graph->nodes, graph->node_capacity, graph->node_count + 1);
	graph->nodes[graph->node_count] = node;
	return graph->node_count++;
}

int32
graph_add_arrow(Graph *graph, Arrow arrow)
{
	CHECK_FOR_INTERRUPTS();
	grow_array(graph->arrows, graph->arrow_capacity, graph->arrow_count + 1);
	graph->arrows[graph->arrow_count] = arrow;
	return graph->arrow_count++;
}

GraphShown
graph_shown(const Graph *graph)
{
	GraphShown shown = {0};
	double total = 0;

	for (int32 i = 0; i < graph->node_count; i++)
		shown.nodes += !graph->nodes[i].hidden;
	for (int32 i = 0; i < graph->arrow_count; i++)
	{
		total += graph->arrows[i].weight;
		if (graph->arrows[i].hidden)
			continue;
		shown.arrows++;
		shown.share += graph->arrows[i].weight;
		shown.heaviest = Max(shown.heaviest, graph->arrows[i].weight);
	}
	shown.share = total > 0 ? shown.share / total : 1;
	return shown;
}

const Arrow *
graph_next_arrow(const Graph *graph, int32 *place)
{
	CHECK_FOR_INTERRUPTS();
	while (*place < graph->arrow_count && graph->arrows[*place].hidden)
		++*place;

	int32 index = (*place)++;

	if (index < graph->arrow_count)
		return &graph->arrows[index];
	index -= graph->arrow_count;
	return index < graph->detour_count ? &graph->detours[index] : NULL;
}

/* Counts span many orders of magnitude, hence the root. */
double
arrow_width(const Arrow *arrow, GraphShown shown)
{
	double share = shown.heaviest > 0 ? Min(arrow->weight / shown.heaviest, 1) : 0;
	/* Where nothing happens often, nothing is drawn thick. */
	double thickest = Min(THICKEST, 1 + log2(1 + shown.heaviest) / 2);

	return THINNEST + (thickest - THINNEST) * sqrt(share);
}

Look
node_look(const GraphNode *node)
{
	static const Look looks[] = {
		[NODE_BOX] = {"#eef3fb", "#5b7db1"},
		[NODE_CIRCLE] = {"#eef3fb", "#5b7db1"},
		[NODE_START] = {"#d9f0dd", "#3a8a4c"},
		[NODE_END] = {"#e3e5e8", "#3d4650"},
	};

	return (Look){node->fill ? node->fill : looks[node->shape].fill,
				  node->color ? node->color : looks[node->shape].border};
}

Degree *
graph_degrees(const Graph *graph)
{
	Degree *degrees = alloc_zeroed(Degree, graph->node_count);
	const Arrow *arrow;

	for (int32 place = 0; (arrow = graph_next_arrow(graph, &place)) != NULL;)
		if (arrow->source != arrow->target)
		{
			degrees[arrow->source].out++;
			degrees[arrow->target].in++;
		}
	return degrees;
}
