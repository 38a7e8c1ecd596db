/* Writes a graph in Graphviz's language. */
#include "base/base.h"

#include "render/escape.h"
#include "render/graph.h"

/* How much harder the layout tries to keep a plain sequence straight. */
#define SEQUENCE_PULL 5

static void
append_texts(StringInfo out, const char *label, const char *padding, const char *tooltip)
{
	appendStringInfoString(out, "label=\"");
	appendStringInfoString(out, padding);
	append_dot_text(out, label ? label : "");
	appendStringInfoString(out, padding);
	appendStringInfoString(out, "\" tooltip=\"");
	/* With none, viewers would show the made-up id. */
	append_dot_tooltip(out, tooltip ? tooltip : label && *label ? label : " ");
	appendStringInfoChar(out, '"');
}

static void
append_node(StringInfo out, const GraphNode *node, int32 number)
{
	Look look = node_look(node);

	appendStringInfo(out, "  n%d [", number);
	append_texts(out, node->label, "", node->tooltip);
	if (node->shape == NODE_CIRCLE)
		appendStringInfoString(out, " shape=ellipse width=0.35 height=0.35 margin=0.02");
	else if (node->shape != NODE_BOX)
		appendStringInfoString(out, " shape=circle width=0.55 margin=0.02 penwidth=1.5");
	if (node->accepting || node->shape == NODE_END)
		appendStringInfoString(out, " peripheries=2");
	if (node->dashed)
		appendStringInfoString(out, " style=\"rounded,filled,dashed\"");
	appendStringInfo(out, " fillcolor=\"%s\" color=\"%s\"]\n", look.fill, look.border);
}

static void
append_arrow(StringInfo out, const Arrow *arrow, GraphShown shown, const Degree *degrees)
{
	appendStringInfo(out, "  n%d -> n%d [", arrow->source, arrow->target);
	append_texts(out, arrow->label, "  ", arrow->tooltip);

	double width = arrow_width(arrow, shown);
	bool in_sequence = degrees[arrow->source].out == 1 && degrees[arrow->target].in == 1;

	/* The layout keeps heavy arrows short and straight. */
	appendStringInfo(out, " penwidth=%.1f weight=%.0f", width,
					 2 * width * width * (in_sequence ? SEQUENCE_PULL : 1));
	if (arrow->color)
		appendStringInfo(out, " color=\"%s\" fontcolor=\"%s\"", arrow->color, arrow->color);
	if (arrow->dashed)
		appendStringInfoString(out, " style=dashed");
	appendStringInfoString(out, "]\n");
}

char *
graph_to_dot(const Graph *graph)
{
	GraphShown shown = graph_shown(graph);
	const Degree *degrees = graph_degrees(graph);
	StringInfoData out;
	const Arrow *arrow;

	initStringInfo(&out);
	appendStringInfo(&out,
					 "digraph model {\n"
					 "  graph [rankdir=%s nodesep=0.3 ranksep=0.3 pad=0.2 tooltip=\" \""
					 " fontname=Helvetica fontsize=10 fontcolor=\"" ARROW_COLOR "\"]\n"
					 "  node [shape=box style=\"rounded,filled\" height=0.35 margin=\"0.14,0.06\""
					 " fontname=Helvetica fontsize=11 fontcolor=\"" TEXT_COLOR "\"]\n"
					 "  edge [arrowsize=0.6 color=\"" ARROW_COLOR "\""
					 " fontname=Helvetica fontsize=10 fontcolor=\"" TEXT_COLOR "\"]\n",
					 graph->left_to_right ? "LR" : "TB");
	if (graph->footer)
	{
		appendStringInfoString(&out, "  label=\"\\n");
		append_dot_text(&out, graph->footer);
		appendStringInfoString(&out, "\"\n");
	}
	for (int32 i = 0; i < graph->node_count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (!graph->nodes[i].hidden)
			append_node(&out, &graph->nodes[i], i);
	}
	for (int32 place = 0; (arrow = graph_next_arrow(graph, &place)) != NULL;)
		append_arrow(&out, arrow, shown, degrees);
	appendStringInfoString(&out, "}\n");
	return out.data;
}
