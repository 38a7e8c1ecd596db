/*
 * A picture's nodes and arrows, apart from the language that draws it. Add them, prune if the graph
 * may be large, then draw. Texts are plain: drawing escapes them, and wrap_label is the caller's.
 * A colour is "#rrggbb". Any text or colour may be NULL.
 */
#pragma once

/* What a default picture can hold and stay readable. */
#define DEFAULT_MAX_NODES 24
#define DEFAULT_MAX_ARROWS 48

typedef enum NodeShape
{
	NODE_BOX,
	NODE_CIRCLE,
	NODE_START, /* pruning keeps each node on a path from a start... */
	NODE_END,   /* ...to an end */
} NodeShape;

typedef struct GraphNode
{
	NodeShape shape;
	const char *label;
	const char *tooltip;
	const char *fill;
	const char *color; /* of the border */
	bool dashed;
	bool accepting; /* has a double border, and counts as an end */
	bool entry;     /* counts as a start, but may be hidden */
	bool exit;      /* the same for an end */
	bool hidden;    /* set by pruning */
} GraphNode;

typedef struct Arrow
{
	int32 source; /* nodes are numbered from 0 as they are added */
	int32 target;
	double weight;   /* how often it is taken: sets the line's width, and what pruning keeps */
	double priority; /* pruning keeps higher ones first, and looks at weights among equals */
	const char *label;
	const char *tooltip;
	const char *color;
	bool dashed;
	bool hidden; /* set by pruning */
} Arrow;

/* Start from a zeroed one. */
typedef struct Graph
{
	GraphNode *nodes;
	int32 node_count;
	int64 node_capacity;
	Arrow *arrows;
	int32 arrow_count;
	int64 arrow_capacity;

	/* Pruning adds these where only hidden nodes join two shown ones. */
	Arrow *detours;
	int32 detour_count;
	int64 detour_capacity;

	const char *footer;
	bool left_to_right;
} Graph;

/* How much of a graph is not hidden. */
typedef struct GraphShown
{
	int32 nodes;
	int32 arrows;
	double share; /* of the arrows' weight */
	double heaviest;
} GraphShown;

/* Shown arrows into and out of a node, loops aside. */
typedef struct Degree
{
	int32 in;
	int32 out;
} Degree;

/* Each returns the number of what it adds. */
extern int32 graph_add_node(Graph *graph, GraphNode node);
extern int32 graph_add_arrow(Graph *graph, Arrow arrow);

/*
 * Hides the lightest arrows, and the nodes that they leave alone, until the limits hold. What
 * stays lies on paths from a start to an end, where the graph has such paths. Labels play no part,
 * so those of a large graph can wait until it is pruned.
 */
extern void graph_prune(Graph *graph, int32 max_nodes, int32 max_arrows);
extern GraphShown graph_shown(const Graph *graph);
extern Degree *graph_degrees(const Graph *graph); /* by node */

/* Nodes that are joined by hidden ones alone get a dashed arrow, which says how many those are. */
extern char *graph_to_dot(const Graph *graph);
extern char *graph_to_mermaid(const Graph *graph);

/* The rest is what the two languages share. */

#define ARROW_COLOR "#66707d"
#define TEXT_COLOR "#1f2833"
#define FAINT_COLOR "#8a939e"

typedef struct Look
{
	const char *fill;
	const char *border;
} Look;

extern Look node_look(const GraphNode *node);
extern double arrow_width(const Arrow *arrow, GraphShown shown);

/* Walks the arrows to draw, detours last. `place` starts at 0, and NULL ends the walk. */
extern const Arrow *graph_next_arrow(const Graph *graph, int32 *place);
