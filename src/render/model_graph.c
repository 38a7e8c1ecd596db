/* Turns a model into a graph to draw. */
#include "base/base.h"

#include <math.h>

#include "base/memory.h"
#include "model/names.h"
#include "render/label.h"
#include "render/model_graph.h"

/* Past this no renderer finishes a layout. */
#define MAX_PICTURE_EDGES 100000

/* A label lists this many events, each in so many lines. */
#define LISTED_EVENTS 3
#define LISTED_WIDTH 36
#define LISTED_LINES 2

#define NEIGHBOUR_FILL "#ffffff"

typedef struct Drawing
{
	const Model *model;
	Graph graph;
	char **event_names;
	StateEvents members;   /* of a Markov model, most frequent first */
	Durations **durations; /* by edge, or NULL */
	bool *outside;         /* by state, when the inside of one is drawn */

	/* Node n draws state states[n]. Arrow a draws edges[edge_start[a]] up to the next arrow's. */
	int32 *states;
	int32 *edges;
	int32 *edge_start;
} Drawing;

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

/* The node of a state, which is added when first asked for. `numbers` holds it plus 1. */
static int32
node_of(Drawing *drawing, int32 *numbers, int32 state)
{
	const Model *model = drawing->model;

	if (numbers[state] == 0)
	{
		drawing->states[drawing->graph.node_count] = state;
		numbers[state] =
			1 + graph_add_node(&drawing->graph,
							   (GraphNode){.shape = shape_of(model, state),
										   .accepting = state_is_accepting(model, state)});
	}
	return numbers[state] - 1;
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
			Arrow arrow = {.source = node_of(drawing, numbers, source)};

			arrow.target = node_of(drawing, numbers, edge->target);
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
	int32 *numbers = alloc_zeroed(int32, model->state_count);

	drawing->states = alloc_array(int32, model->state_count);
	drawing->edges = alloc_array(int32, model->edge_count);
	drawing->edge_start = alloc_zeroed(int32, model->edge_count + 1);
	for (int32 state = 0; !drawing->outside && state < model->state_count; state++)
		node_of(drawing, numbers, state);
	for (int32 state = 0; state < model->state_count; state++)
		add_arrows_from(drawing, numbers, state);
}

static char *
counted(int64 count, const char *noun)
{
	return psprintf("%s %s%s", format_count(count), noun, count == 1 ? "" : "s");
}

/* Whether an item of a list gets lines of its own. "+1 more" would save no room. */
static bool
is_listed(int32 index, int32 count)
{
	return index < LISTED_EVENTS || count == LISTED_EVENTS + 1;
}

static void
describe_events(const Drawing *drawing, EventList list, StringInfo label, StringInfo tooltip)
{
	for (int32 i = 0; i < list.count; i++)
	{
		int32 event = list.events[i];
		const char *name = drawing->event_names[event];

		appendStringInfo(tooltip, "\n%s (%s)", drawing->model->events.names[event],
						 format_count(drawing->model->matrix->visits[event]));
		if (list.count == 1)
			appendStringInfoString(label, wrap_label(name, LABEL_WIDTH, LABEL_LINES));
		else if (is_listed(i, list.count))
			appendStringInfo(label, "%s%s", i > 0 ? "\n" : "",
							 wrap_label(name, LISTED_WIDTH, LISTED_LINES));
		else if (i == LISTED_EVENTS)
			appendStringInfo(label, "\n+%d more", list.count - i);
	}
}

static void
describe_node(const Drawing *drawing, GraphNode *node, int32 state)
{
	const State *counts = &drawing->model->states[state];
	StringInfo label = makeStringInfo();
	StringInfo tooltip = makeStringInfo();

	/* An opened model numbers its states afresh, so those numbers would mislead. */
	if (!drawing->outside)
		appendStringInfo(tooltip, "state %d: ", state);
	appendStringInfoString(tooltip, counted(counts->visits, "visit"));
	if (counts->ends > 0)
		appendStringInfo(tooltip, ", the end of %s", counted(counts->ends, "trace"));

	if (node->shape == NODE_BOX)
		describe_events(drawing, events_of_state(&drawing->members, state), label, tooltip);
	else if (node->shape == NODE_CIRCLE)
		appendStringInfo(label, "%d", state);
	else
		appendStringInfoString(label, node->shape == NODE_START ? "start" : "end");
	node->label = pstrdup(label->data);
	node->tooltip = pstrdup(tooltip->data);
	pfree(label->data);
	pfree(tooltip->data);

	if (node->shape == NODE_BOX && drawing->outside && drawing->outside[state])
	{
		node->fill = NEIGHBOUR_FILL;
		node->color = FAINT_COLOR;
		node->dashed = true;
	}
}

static void
describe_automaton_arrow(const Drawing *drawing, Arrow *arrow, const int32 *edges, int32 count)
{
	StringInfo label = makeStringInfo();
	StringInfo tooltip = makeStringInfo();

	for (int32 i = 0; i < count; i++)
	{
		const Edge *edge = &drawing->model->edges[edges[i]];
		const char *separator = i > 0 ? "\n" : "";

		appendStringInfo(tooltip, "%s%s (%s)", separator, drawing->model->events.names[edge->event],
						 format_count(edge->count));
		if (is_listed(i, count))
			appendStringInfo(
				label, "%s%s%s", separator,
				wrap_label(drawing->event_names[edge->event], LABEL_WIDTH, LISTED_LINES),
				edge->probability < 1 ? psprintf(" (%s)", format_share(edge->probability)) : "");
		else if (i == LISTED_EVENTS)
			appendStringInfo(label, "\n+%d more", count - i);
	}
	arrow->label = pstrdup(label->data);
	arrow->tooltip = pstrdup(tooltip->data);
	pfree(label->data);
	pfree(tooltip->data);
}

static void
describe_markov_arrow(const Drawing *drawing, Arrow *arrow, int32 index)
{
	const Edge *edge = &drawing->model->edges[index];
	const Durations *durations = drawing->durations ? drawing->durations[index] : NULL;

	arrow->label = format_share(edge->probability);
	arrow->tooltip = counted(edge->count, "time");
	if (durations)
		arrow->tooltip = psprintf("%s; mean %s, p50 %s, p95 %s", arrow->tooltip,
								  format_duration(durations_mean(durations)),
								  format_duration(durations_quantile(durations, 0.5)),
								  format_duration(durations_quantile(durations, 0.95)));
}

static double
arrow_mean(const Drawing *drawing, int32 arrow)
{
	return durations_mean(drawing->durations[drawing->edges[drawing->edge_start[arrow]]]);
}

/* The slowest arrows are red. Each cooler colour is for those a few times quicker. */
static void
color_by_duration(Drawing *drawing)
{
	static const char *const colors[] = {"#c4161c", "#d9640d", "#a8870a", "#3f7fbf"};
	const double times_quicker = 4;
	Graph *graph = &drawing->graph;
	double slowest = 0;

	for (int32 i = 0; i < graph->arrow_count; i++)
		if (!graph->arrows[i].hidden)
			slowest = fmax(slowest, arrow_mean(drawing, i));
	for (int32 i = 0; i < graph->arrow_count; i++)
	{
		Arrow *arrow = &graph->arrows[i];
		double mean = arrow_mean(drawing, i);
		Size shade = 0;

		if (arrow->hidden || isnan(mean))
			continue;
		while (shade + 1 < lengthof(colors) && mean * pow(times_quicker, shade + 1) <= slowest)
			shade++;
		arrow->color = colors[shade];
		arrow->label = psprintf("%s, %s", arrow->label, format_duration(mean));
	}
}

static void
describe_shown(Drawing *drawing)
{
	Graph *graph = &drawing->graph;

	for (int32 i = 0; i < graph->node_count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (!graph->nodes[i].hidden)
			describe_node(drawing, &graph->nodes[i], drawing->states[i]);
	}
	for (int32 i = 0; i < graph->arrow_count; i++)
	{
		const int32 *edges = drawing->edges + drawing->edge_start[i];

		CHECK_FOR_INTERRUPTS();
		if (graph->arrows[i].hidden)
			continue;
		if (drawing->model->kind == MODEL_MARKOV)
			describe_markov_arrow(drawing, &graph->arrows[i], edges[0]);
		else
			describe_automaton_arrow(drawing, &graph->arrows[i], edges,
									 drawing->edge_start[i + 1] - drawing->edge_start[i]);
	}
}

static char *
footer_of(const Drawing *drawing, PictureOptions options, GraphShown shown)
{
	const Graph *graph = &drawing->graph;
	const Model *model = drawing->model;
	StringInfo footer = makeStringInfo();
	int32 edges = 0;

	for (int32 i = 0; i < graph->arrow_count; i++)
		if (!graph->arrows[i].hidden)
			edges += drawing->edge_start[i + 1] - drawing->edge_start[i];
	if (drawing->outside)
		appendStringInfo(footer, "Inside state %d. ", options.inside);
	appendStringInfo(footer, "%s.", counted(model_traces(model), "trace"));
	if (shown.arrows < graph->arrow_count)
		appendStringInfo(footer, " Showing %s of the transitions:\n%s of %s, %s of %s.",
						 format_share(shown.share), format_count(shown.nodes),
						 counted(graph->node_count, "state"), format_count(edges),
						 counted(drawing->edge_start[graph->arrow_count], "edge"));
	if (options.durations && drawing->durations)
		appendStringInfoString(footer, "\nTimes are means: red is slowest, blue quickest.");
	return footer->data;
}

Graph
model_graph(const Model *model, PictureOptions options)
{
	Drawing drawing = {.event_names = short_event_names(&model->events)};

	if (options.inside != WHOLE_MODEL)
		model = open_state(model, options.inside, &drawing.outside);
	drawing.model = model;
	drawing.durations = model_durations(model);
	if (model->kind == MODEL_MARKOV)
		drawing.members = markov_events_by_visits(model);
	add_structure(&drawing);
	graph_prune(&drawing.graph, options.max_states, options.max_edges);

	GraphShown shown = graph_shown(&drawing.graph);

	if (shown.arrows > MAX_PICTURE_EDGES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("the picture would have more than %d edges", MAX_PICTURE_EDGES),
				errhint("Set max_edges, or read the model through masm.edges."));
	describe_shown(&drawing);
	if (options.durations && drawing.durations)
		color_by_duration(&drawing);
	drawing.graph.footer = footer_of(&drawing, options, shown);
	return drawing.graph;
}
