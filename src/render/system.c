/* Draws which component talks to which. */
#include "base/base.h"

#include "base/memory.h"
#include "base/sort.h"
#include "render/label.h"
#include "render/system.h"

#define NAMED_EVENTS 3

/* How often one event takes one arrow. */
typedef struct Traffic
{
	int32 arrow;
	const char *event;
	int32 count;
} Traffic;

/* Everything is numbered in the order of the log, so the order of rows plays no part. */
typedef struct Drawing
{
	const Log *log;
	Graph *graph;
	IntMap *nodes;
	IntMap *arrows;
	IntMap *traffic_numbers;
	Traffic *traffic;
	int64 capacity;
} Drawing;

static int32
node_of(Drawing *drawing, int32 name)
{
	int32 node = intmap_id(drawing->nodes, name);
	const char *text = log_name(drawing->log, name);

	if (node == drawing->graph->node_count)
		graph_add_node(drawing->graph,
					   (GraphNode){.shape = NODE_BOX,
								   .label = wrap_label(text, LABEL_WIDTH, LABEL_LINES),
								   .tooltip = text});
	return node;
}

static void
add_symbol(Drawing *drawing, const Symbol *symbol, int32 count)
{
	int32 source = symbol->source == NO_NAME ? NO_NAME : node_of(drawing, symbol->source);
	int32 target = symbol->target == NO_NAME ? NO_NAME : node_of(drawing, symbol->target);
	bool is_response = symbol->kind == KIND_RESPONSE;

	log_check_memory(drawing->log, 0);
	if (!is_message(symbol) || symbol->event == NO_NAME)
		return;

	int32 arrow = intmap_id(drawing->arrows, pair_key(source, target) << 1 | is_response);
	int32 number = intmap_id(drawing->traffic_numbers, pair_key(arrow, symbol->event));

	if (arrow == drawing->graph->arrow_count)
		graph_add_arrow(drawing->graph, (Arrow){source, target, .dashed = is_response});
	drawing->graph->arrows[arrow].weight += count;
	grow_array(drawing->traffic, drawing->capacity, number + 1);
	drawing->traffic[number] = (Traffic){arrow, log_name(drawing->log, symbol->event),
										 drawing->traffic[number].count + count};
}

static int
compare_traffic(int32 first, int32 second, void *traffic)
{
	const Traffic *a = (Traffic *) traffic + first;
	const Traffic *b = (Traffic *) traffic + second;

	return a->arrow != b->arrow ? COMPARE(a->arrow, b->arrow) : COMPARE(b->count, a->count);
}

static char *
arrow_label(const Traffic *traffic, const int32 *order, int32 count)
{
	StringInfo label = makeStringInfo();

	for (int32 i = 0; i < Min(count, NAMED_EVENTS); i++)
		appendStringInfo(label, "%s%s (%s)", i > 0 ? "\n" : "",
						 wrap_label(traffic[order[i]].event, LABEL_WIDTH, 1),
						 format_count(traffic[order[i]].count));
	if (count > NAMED_EVENTS)
		appendStringInfo(label, "\nand %s more", format_count(count - NAMED_EVENTS));
	return label->data;
}

static void
label_arrows(const Drawing *drawing)
{
	int32 count = drawing->traffic_numbers->count;
	int32 *order = sorted_order(count, compare_traffic, drawing->traffic);

	for (int32 start = 0, end = 0; start < count; start = end)
	{
		int32 number = drawing->traffic[order[start]].arrow;

		CHECK_FOR_INTERRUPTS();
		while (end < count && drawing->traffic[order[end]].arrow == number)
			end++;
		if (!drawing->graph->arrows[number].hidden)
			drawing->graph->arrows[number].label =
				arrow_label(drawing->traffic, order + start, end - start);
	}
}

Graph *
system_graph(const Log *log, int32 max_components, int32 max_arrows)
{
	Graph *graph = alloc_zeroed(Graph, 1);
	Drawing drawing = {log, graph, intmap_create(), intmap_create(),
					   .traffic_numbers = intmap_create()};
	int32 *counts = alloc_zeroed(int32, log->symbols->count);

	grow_array(drawing.traffic, drawing.capacity, 1);
	for (int32 event = 0; event < log->count; event++)
		counts[log->events[event].symbol]++;
	for (int32 event = 0; event < log->count; event++)
	{
		int32 *count = &counts[log->events[event].symbol];

		CHECK_FOR_INTERRUPTS();
		if (*count > 0)
			add_symbol(&drawing, log_symbol(log, event), *count);
		*count = 0;
	}
	graph->left_to_right = true;
	graph_prune(graph, max_components, max_arrows);
	label_arrows(&drawing);

	GraphShown shown = graph_shown(graph);

	if (shown.nodes < graph->node_count || shown.arrows < graph->arrow_count)
		graph->footer = psprintf("%s of %s components and %s of %s arrows",
								 format_count(shown.nodes), format_count(graph->node_count),
								 format_count(shown.arrows), format_count(graph->arrow_count));
	return graph;
}
