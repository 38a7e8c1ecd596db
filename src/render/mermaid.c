/* Writes a graph as a Mermaid flowchart, which has no tooltips. */
#include "base/base.h"

#include "render/escape.h"
#include "render/graph.h"

static void
append_node(StringInfo out, const GraphNode *node, int32 number)
{
	Look look = node_look(node);
	bool doubled = node->accepting || node->shape == NODE_END;
	int brackets = doubled ? 3 : node->shape == NODE_BOX ? 1 : 2;

	appendStringInfo(out, "  n%d%.*s\"", number, brackets, "(((");
	append_mermaid_text(out, node->label ? node->label : "");
	appendStringInfo(out, "\"%.*s\n  style n%d fill:%s,stroke:%s,color:" TEXT_COLOR "%s\n",
					 brackets, ")))", number, look.fill, look.border,
					 node->dashed ? ",stroke-dasharray:4 3" : "");
}

static void
append_arrow(StringInfo out, const Arrow *arrow, int32 number, GraphShown shown)
{
	appendStringInfo(out, "  n%d %s", arrow->source, arrow->dashed ? "-.->" : "-->");
	if (arrow->label)
	{
		appendStringInfoString(out, "|\"");
		append_mermaid_text(out, arrow->label);
		appendStringInfoString(out, "\"|");
	}
	appendStringInfo(out, " n%d\n  linkStyle %d stroke:%s,stroke-width:%.1fpx\n", arrow->target,
					 number, arrow->color ? arrow->color : ARROW_COLOR, arrow_width(arrow, shown));
}

char *
graph_to_mermaid(const Graph *graph)
{
	GraphShown shown = graph_shown(graph);
	StringInfoData out;
	const Arrow *arrow;
	int32 drawn = 0;

	initStringInfo(&out);
	appendStringInfo(&out, "flowchart %s\n", graph->left_to_right ? "LR" : "TB");
	for (int32 i = 0; i < graph->node_count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (!graph->nodes[i].hidden)
			append_node(&out, &graph->nodes[i], i);
	}
	for (int32 place = 0; (arrow = graph_next_arrow(graph, &place)) != NULL;)
		append_arrow(&out, arrow, drawn++, shown);
	if (!graph->footer)
		return out.data;

	appendStringInfoString(&out, "  footer[\"");
	append_mermaid_text(&out, graph->footer);
	appendStringInfoString(&out,
						   "\"]\n  style footer fill:none,stroke:none,color:" ARROW_COLOR "\n");
	/* An invisible link keeps it below the end. */
	for (int32 i = 0; i < graph->node_count; i++)
		if (graph->nodes[i].shape == NODE_END && !graph->nodes[i].hidden)
			appendStringInfo(&out, "  n%d ~~~ footer\n", i);
	return out.data;
}
