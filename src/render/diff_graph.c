#include "base/base.h"

#include "base/memory.h"
#include "incident/change_sentences.h"
#include "model/short_names.h"
#include "render/diff_graph.h"
#include "render/label.h"

#define UNCHANGED_COLOR "#b9c0c9"
#define NEW_FILL "#fbdcdc"
#define GONE_FILL "#ffffff"

static const char *const change_colors[] = {
	[CHANGE_NEW] = "#c4161c",  [CHANGE_GONE] = "#1f4e9e",   [CHANGE_MORE] = "#d9640d",
	[CHANGE_LESS] = "#3f8fcf", [CHANGE_SLOWER] = "#8e3bb5", [CHANGE_FASTER] = "#1d8a54",
};

/* Node n draws event n, and the last one the end. Arrow a draws pairing a. */
static void
add_structure(Graph *graph, const Diff *diff)
{
	graph_add_node(graph, (GraphNode){NODE_START, .label = "start"});
	for (int32 event = 1; event <= diff->events.count; event++)
		graph_add_node(graph, (GraphNode){.shape = NODE_BOX});

	int32 end = graph_add_node(graph, (GraphNode){NODE_END, .label = "end"});

	for (int32 i = 0; i < diff->pairing_count; i++)
	{
		const Pairing *pairing = &diff->pairings[i];

		CHECK_FOR_INTERRUPTS();
		graph_add_arrow(graph, (Arrow){pairing->source,
									   pairing->target == BOUNDARY ? end : pairing->target,
									   .weight = Max(diff_share(diff, pairing, BEFORE),
													 diff_share(diff, pairing, AFTER)),
									   .color = UNCHANGED_COLOR});
	}
	for (int32 i = diff->change_count - 1; i >= 0; i--)
		graph->arrows[diff->changes[i].pairing - diff->pairings].priority = diff->change_count - i;
}

static void
describe_nodes(Graph *graph, const Diff *diff)
{
	char **names = short_event_names(&diff->events);
	const int32 *before = events_match(&diff->events, &diff->matrices[BEFORE]->events);
	const int32 *after = events_match(&diff->events, &diff->matrices[AFTER]->events);

	for (int32 event = 1; event <= diff->events.count; event++)
	{
		GraphNode *node = &graph->nodes[event];

		CHECK_FOR_INTERRUPTS();
		if (node->hidden)
			continue;
		node->label = wrap_label(names[event], LABEL_WIDTH, LABEL_LINES);
		node->tooltip = diff->events.names[event];
		node->dashed = after[event] < 0;
		if (before[event] < 0 || after[event] < 0)
		{
			node->fill = node->dashed ? GONE_FILL : NEW_FILL;
			node->color = change_colors[node->dashed ? CHANGE_GONE : CHANGE_NEW];
		}
	}
}

static char *
label_of(const Change *change)
{
	const char *name = change_names[change->kind];
	const char *unit = change->measure == MEASURE_REPEATS ? " times" : "";

	if (change->kind == CHANGE_NEW || change->kind == CHANGE_GONE)
		return psprintf("%s: %s", name,
						format_measure(change, change->kind == CHANGE_NEW ? AFTER : BEFORE));
	return psprintf("%s: %s to %s%s", name, format_measure(change, BEFORE),
					format_measure(change, AFTER), unit);
}

static const char *
add_line(const char *text, const char *line)
{
	return text ? psprintf("%s\n%s", text, line) : line;
}

/* Returns how many are shown. An arrow with two changes has the colour of the more important. */
static int32
describe_changes(Graph *graph, const Diff *diff)
{
	int32 shown = 0;

	for (int32 i = 0; i < diff->change_count; i++)
	{
		const Change *change = &diff->changes[i];
		Arrow *arrow = &graph->arrows[change->pairing - diff->pairings];

		CHECK_FOR_INTERRUPTS();
		if (arrow->hidden)
			continue;
		if (!arrow->label)
			arrow->color = change_colors[change->kind];
		arrow->dashed = change->kind == CHANGE_GONE;
		arrow->label = add_line(arrow->label, label_of(change));
		arrow->tooltip = add_line(arrow->tooltip, explain_change(diff, change));
		shown++;
	}
	return shown;
}

static char *
footer_of(const Diff *diff, int32 shown)
{
	const char *changes = diff->change_count == 0 ? "Nothing changed by more than chance."
												  : "Percentages are of traces.";

	if (shown < diff->change_count)
		changes = psprintf("Showing %s of %s changes. %s", format_count(shown),
						   format_count(diff->change_count), changes);
	return psprintf("Traces: %s before, %s after.\n%s", format_count(diff_traces(diff, BEFORE)),
					format_count(diff_traces(diff, AFTER)), changes);
}

Graph
diff_graph(const Diff *diff, int32 max_nodes, int32 max_arrows)
{
	Graph graph = {0};

	add_structure(&graph, diff);
	graph_prune(&graph, max_nodes, max_arrows);
	describe_nodes(&graph, diff);
	graph.footer = footer_of(diff, describe_changes(&graph, diff));
	return graph;
}
