/* Puts words and colours on the picture of a model. */
#include "base/base.h"

#include <math.h>

#include "model/names.h"
#include "model/short_names.h"
#include "render/label.h"
#include "render/model_labels.h"

/* A label lists this many events. A state's take a line each, so that they stay apart. */
#define LISTED_EVENTS 3
#define LISTED_WIDTH 44
#define ARROW_LINES 2

#define NEIGHBOUR_FILL "#ffffff"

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
describe_events(const Drawing *drawing, int32 state, StringInfo label, StringInfo tooltip)
{
	EventList list = events_of_state(&drawing->members, state);

	for (int32 i = 0; i < list.count; i++)
	{
		int32 event = list.events[i];
		const char *name = drawing->event_names[event];

		CHECK_FOR_INTERRUPTS();
		appendStringInfo(tooltip, "\n%s (%s)", drawing->model->events.names[event],
						 format_count(drawing->model->matrix->visits[event]));
		if (list.count == 1)
			appendStringInfoString(label, wrap_label(name, LABEL_WIDTH, LABEL_LINES));
		else if (is_listed(i, list.count))
			appendStringInfo(label, "%s%s", i > 0 ? "\n" : "", wrap_label(name, LISTED_WIDTH, 1));
		else if (i == LISTED_EVENTS)
			appendStringInfo(label, "\n+%d more%s", list.count - i,
							 drawing->outside ? "" : psprintf(" in state %d", state));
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
		describe_events(drawing, state, label, tooltip);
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
				wrap_label(drawing->event_names[edge->event], LABEL_WIDTH, ARROW_LINES),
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
	int64 events = 0;

	for (int32 i = 0; i < model->edge_count; i++)
		if (model->kind != MODEL_MARKOV || model->edges[i].target != markov_end(model))
			events += model->edges[i].count;
	for (int32 i = 0; i < graph->arrow_count; i++)
		if (!graph->arrows[i].hidden)
			edges += drawing->edge_start[i + 1] - drawing->edge_start[i];
	if (drawing->outside)
		appendStringInfo(footer, "Inside state %d. ", options.inside);
	appendStringInfo(footer, "%s, %s.", counted(model_traces(model), "trace"),
					 counted(events, "event"));
	if (shown.arrows < graph->arrow_count)
		appendStringInfo(footer, " Showing %s of the transitions:\n%s of %s, %s of %s.",
						 format_share(shown.share), format_count(shown.nodes),
						 counted(graph->node_count, "state"), format_count(edges),
						 counted(drawing->edge_start[graph->arrow_count], "edge"));
	if (options.durations && drawing->durations)
		appendStringInfoString(footer, "\nTimes are means: red is slowest, blue quickest.");
	return footer->data;
}

void
label_drawing(Drawing *drawing, PictureOptions options)
{
	drawing->event_names = short_event_names(&drawing->model->events);
	drawing->durations = model_durations(drawing->model);
	if (drawing->model->kind == MODEL_MARKOV)
		drawing->members = markov_events_by_visits(drawing->model);
	describe_shown(drawing);
	if (options.durations && drawing->durations)
		color_by_duration(drawing);
	drawing->graph.footer = footer_of(drawing, options, graph_shown(&drawing->graph));
}
