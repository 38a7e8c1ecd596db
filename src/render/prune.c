/*
 * Cuts a graph down to a size that can be read. It shows the heaviest arrows, joins what they touch
 * to a start and an end along the heaviest paths, and tries fewer if the result is too large.
 */
#include "base/base.h"

#include <math.h>

#include "lib/binaryheap.h"

#include "base/groups.h"
#include "base/intmap.h"
#include "base/memory.h"
#include "base/sort.h"
#include "render/graph.h"
#include "render/label.h"

/* An arrow is clutter when it weighs less than this share of one for which there was no room. */
#define CLUTTER_SHARE 0.1

/* The paths from the starts along the arrows, or from the ends against them. */
typedef struct Tree
{
	bool backward;
	Groups onward; /* arrows, by the node nearer to the roots */
	int32 *parent; /* by node: the arrow that reaches it, or -1 for a root */
	int32 *order;  /* the nodes that are reached, parents first */
	int32 size;
} Tree;

typedef struct Pruner
{
	Graph *graph;
	int32 *ranked; /* arrows, most wanted first */
	Tree trees[2];
	IntMap *detours; /* source and target */

} Pruner;

static int32
near_node(const Tree *tree, const Arrow *arrow)
{
	return tree->backward ? arrow->target : arrow->source;
}

static int32
far_node(const Tree *tree, const Arrow *arrow)
{
	return tree->backward ? arrow->source : arrow->target;
}

static bool
is_root(const Tree *tree, const GraphNode *node)
{
	if (tree->backward)
		return node->shape == NODE_END || node->accepting || node->exit;
	return node->shape == NODE_START || node->entry;
}

static int
compare_wanted(int32 a, int32 b, void *context)
{
	const Arrow *arrows = context;
	int order = COMPARE(arrows[b].priority, arrows[a].priority);

	return order ? order : COMPARE(arrows[b].weight, arrows[a].weight);
}

static int
compare_weights(Datum a, Datum b, void *context)
{
	const Arrow *arrows = context;
	int order = COMPARE(arrows[DatumGetInt32(a)].weight, arrows[DatumGetInt32(b)].weight);

	return order ? order : COMPARE(DatumGetInt32(b), DatumGetInt32(a));
}

static void
reach_node(Tree *tree, binaryheap *frontier, bool *reached, int32 node, int32 parent)
{
	reached[node] = true;
	tree->parent[node] = parent;
	tree->order[tree->size++] = node;
	for (int32 i = tree->onward.start[node]; i < tree->onward.start[node + 1]; i++)
		binaryheap_add(frontier, Int32GetDatum(tree->onward.items[i]));
}

/* Always taking the heaviest arrow out of the tree makes each path's lightest arrow heaviest. */
static Tree
grow_tree(const Graph *graph, bool backward)
{
	int32 nodes = graph->node_count;
	Tree tree = {backward,
				 backward ? group_by_field(graph->arrows, graph->arrow_count, target, nodes)
						  : group_by_field(graph->arrows, graph->arrow_count, source, nodes),
				 alloc_array(int32, nodes), alloc_array(int32, nodes), 0};
	binaryheap *frontier = binaryheap_allocate(graph->arrow_count, compare_weights, graph->arrows);
	bool *reached = alloc_zeroed(bool, nodes);

	for (int32 node = 0; node < nodes; node++)
		if (is_root(&tree, &graph->nodes[node]))
			reach_node(&tree, frontier, reached, node, -1);
	while (!binaryheap_empty(frontier))
	{
		int32 arrow = DatumGetInt32(binaryheap_remove_first(frontier));
		int32 node = far_node(&tree, &graph->arrows[arrow]);

		CHECK_FOR_INTERRUPTS();
		if (!reached[node])
			reach_node(&tree, frontier, reached, node, arrow);
	}
	binaryheap_free(frontier);
	return tree;
}

static void
add_detour(Pruner *pruner, int32 source, int32 target, double weight, int32 skipped)
{
	Graph *graph = pruner->graph;

	if (intmap_id(pruner->detours, pair_key(source, target)) < graph->detour_count)
		return;
	grow_array(graph->detours, graph->detour_capacity, graph->detour_count + 1);
	graph->detours[graph->detour_count++] =
		(Arrow){.source = source,
				.target = target,
				.weight = weight,
				.label = psprintf("via %s more", format_count(skipped)),
				.color = FAINT_COLOR,
				.dashed = true};
}

/* Joins a node to the nearest shown one on its path to a root. */
static void
join_node(Pruner *pruner, const Tree *tree, int32 node)
{
	Graph *graph = pruner->graph;
	double weight = INFINITY;
	int32 other = node;
	int32 steps = 0;

	do
	{
		const Arrow *arrow = &graph->arrows[tree->parent[other]];

		CHECK_FOR_INTERRUPTS();
		weight = Min(weight, arrow->weight);
		other = near_node(tree, arrow);
		steps++;
	} while (graph->nodes[other].hidden && tree->parent[other] >= 0);

	graph->nodes[other].hidden = false;
	if (steps == 1)
		graph->arrows[tree->parent[node]].hidden = false;
	else if (tree->backward)
		add_detour(pruner, node, other, weight, steps - 1);
	else
		add_detour(pruner, other, node, weight, steps - 1);
}

/* A rare arrow may already join a node up, but the picture must show its usual way. */
static void
join_all(Pruner *pruner, const Tree *tree)
{
	for (int32 i = 0; i < tree->size; i++)
		if (!pruner->graph->nodes[tree->order[i]].hidden && tree->parent[tree->order[i]] >= 0)
			join_node(pruner, tree, tree->order[i]);
}

/* Shows the most wanted arrows that fit, and whatever else joins them up. */
static void
show_arrows(Pruner *pruner, int32 max_nodes, int32 max_arrows)
{
	Graph *graph = pruner->graph;
	int32 nodes = 0;
	int32 arrows = 0;
	double clutter = 0;

	for (GraphNode *node = graph->nodes; node < graph->nodes + graph->node_count; node++)
	{
		node->hidden = node->shape != NODE_START && node->shape != NODE_END;
		nodes += !node->hidden;
	}
	for (int32 i = 0; i < graph->arrow_count; i++)
	{
		Arrow *arrow = &graph->arrows[pruner->ranked[i]];
		GraphNode *source = &graph->nodes[arrow->source];
		GraphNode *target = &graph->nodes[arrow->target];
		int32 added = source->hidden + (target != source && target->hidden);

		CHECK_FOR_INTERRUPTS();
		arrow->hidden = arrows >= max_arrows || nodes + added > max_nodes ||
						(arrow->priority <= 0 && arrow->weight < clutter);
		if (arrow->hidden && clutter == 0)
			clutter = arrow->weight * CLUTTER_SHARE;
		if (arrow->hidden)
			continue;
		source->hidden = target->hidden = false;
		nodes += added;
		arrows++;
	}
	graph->detour_count = 0;
	intmap_clear(pruner->detours);
	join_all(pruner, &pruner->trees[0]);
	join_all(pruner, &pruner->trees[1]);
}

void
graph_prune(Graph *graph, int32 max_nodes, int32 max_arrows)
{
	if (graph->node_count <= max_nodes && graph->arrow_count <= max_arrows)
		return;

	Pruner pruner = {graph,
					 sorted_order(graph->arrow_count, compare_wanted, graph->arrows),
					 {grow_tree(graph, false), grow_tree(graph, true)},
					 intmap_create()};
	int32 nodes = Min(max_nodes, graph->node_count);
	int32 arrows = Min(max_arrows, graph->arrow_count);

	for (;;)
	{
		show_arrows(&pruner, nodes, arrows);

		GraphShown shown = graph_shown(graph);
		int32 extra_nodes = shown.nodes - max_nodes;
		int32 extra_arrows = shown.arrows + graph->detour_count - max_arrows;

		if ((extra_nodes <= 0 && extra_arrows <= 0) || nodes <= 0 || arrows <= 0)
			return;
		/* An arrow given up may take a joining one with it, so give up half the excess. */
		nodes -= (Max(extra_nodes, 0) + 1) / 2;
		arrows -= (Max(extra_arrows, 0) + 1) / 2;
	}
}
