/* Turns a model into a graph to draw. */
#include "base/base.h"

#include "base/memory.h"
#include "render/model_labels.h"

/* Past this no renderer finishes a layout. */
#define MAX_PICTURE_EDGES 100000

/* So many boxes side by side are too wide for a page. */
#define WIDE_FAN 8

/* Gives each event of the state a state of its own, and marks the others as outside. */
static const Model *
open_state(const Model *model, int32 state, bool **outside)
{
	int32 *group_of = alloc_array(int32, model->events.count + 1);
	int32 *first = markov_first_events(model);

	for (int32 event = 1; event <= model->events.count; event++)
		group_of[event] = model->state_of[event] == state ? event : first[model->state_of[event]];

	const Model *opened = markov_model(model->matrix, group_of);

	*outside = alloc_array(bool, opened->state_count);
	memset(*outside, true, opened->state_count * sizeof(bool));
	for (int32 event = 1; event <= model->events.count; event++)
		(*outside)[opened->state_of[event]] = model->state_of[event] != state;
	return opened;
}

static NodeShape
shape_of(const Model *model, int32 state)
{
	if (state == INITIAL_STATE)
		return NODE_START;
	if (model->kind != MODEL_MARKOV)
		return NODE_CIRCLE;
	return state == markov_end(model) ? NODE_END : NODE_BOX;
}

/*
 * The node of a state, which is added when first asked for. `numbers` holds it plus 1. A neighbour
 * of an opened state has two: one that leads in, and one that is led to.
 */
static int32
node_of(Drawing *drawing, int32 *numbers, int32 state, bool is_target)
{
	const Model *model = drawing->model;
	bool is_neighbour = drawing->outside && drawing->outside[state];
	int32 *number = &numbers[is_neighbour && is_target ? model->state_count + state : state];

	if (*number == 0)
	{
		GraphNode node = {.shape = shape_of(model, state),
						  .accepting = state_is_accepting(model, state),
						  .entry = is_neighbour && !is_target,
						  .exit = is_neighbour && is_target};

		drawing->states[drawing->graph.node_count] = state;
		*number = graph_add_node(&drawing->graph, node) + 1;
	}
	return *number - 1;
}

static int
compare_in_picture(const void *first, const void *second, void *edges)
{
	const Edge *a = (const Edge *) edges + *(const int32 *) first;
	const Edge *b = (const Edge *) edges + *(const int32 *) second;

	if (a->target != b->target)
		return COMPARE(a->target, b->target);
	return a->count != b->count ? COMPARE(b->count, a->count) : COMPARE(a->event, b->event);
}

/* The edges from one state to another share an arrow. */
static void
add_arrows_from(Drawing *drawing, int32 *numbers, int32 source)
{
	const Model *model = drawing->model;
	Graph *graph = &drawing->graph;
	int32 *edges = drawing->edges + drawing->edge_start[graph->arrow_count];
	int32 count = 0;

	for (int32 i = model->row_start[source]; i < model->row_start[source + 1]; i++)
		if (!drawing->outside || !drawing->outside[source] ||
			!drawing->outside[model->edges[i].target])
			edges[count++] = i;
	qsort_interruptible(edges, count, sizeof(int32), compare_in_picture, model->edges);
	for (int32 i = 0; i < count; i++)
	{
		const Edge *edge = &model->edges[edges[i]];

		if (i == 0 || edge->target != model->edges[edges[i - 1]].target)
		{
			Arrow arrow = {.source = node_of(drawing, numbers, source, false)};

			arrow.target = node_of(drawing, numbers, edge->target, true);
			graph_add_arrow(graph, arrow);
		}
		graph->arrows[graph->arrow_count - 1].weight += (double) edge->count;
		drawing->edge_start[graph->arrow_count] = (int32) (edges - drawing->edges) + i + 1;
	}
}

static void
add_structure(Drawing *drawing)
{
	const Model *model = drawing->model;
	int32 most_nodes = model->state_count * (drawing->outside ? 2 : 1);
	int32 *numbers = alloc_zeroed(int32, most_nodes);

	drawing->states = alloc_array(int32, most_nodes);
	drawing->edges = alloc_array(int32, model->edge_count);
	drawing->edge_start = alloc_zeroed(int32, model->edge_count + 1);
	for (int32 state = 0; !drawing->outside && state < model->state_count; state++)
		node_of(drawing, numbers, state, false);
	for (int32 state = 0; state < model->state_count; state++)
		add_arrows_from(drawing, numbers, state);
}

/* Whether most of the picture hangs from one node, as when many short traces differ. */
static bool
is_fan(const Graph *graph, GraphShown shown)
{
	const Degree *degrees = graph_degrees(graph);
	int32 *children = alloc_zeroed(int32, graph->node_count); /* that have no other way in */
	int32 widest = 0;
	const Arrow *arrow;

	for (int32 place = 0; (arrow = graph_next_arrow(graph, &place)) != NULL;)
	{
		children[arrow->source] += arrow->target != arrow->source && degrees[arrow->target].in == 1;
		widest = Max(widest, children[arrow->source]);
	}
	return widest >= WIDE_FAN && widest * 2 >= shown.nodes;
}

Graph
model_graph(const Model *model, PictureOptions options)
{
	Drawing drawing = {.model = model};

	if (options.inside != WHOLE_MODEL)
		drawing.model = open_state(model, options.inside, &drawing.outside);
	add_structure(&drawing);
	graph_prune(&drawing.graph, options.max_states, options.max_edges);

	GraphShown shown = graph_shown(&drawing.graph);

	if (shown.arrows > MAX_PICTURE_EDGES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("the picture would have more than %d edges", MAX_PICTURE_EDGES),
				errhint("Set max_edges, or read the model through masm.edges."));
	label_drawing(&drawing, options);
	drawing.graph.left_to_right = is_fan(&drawing.graph, shown);
	return drawing.graph;
}
