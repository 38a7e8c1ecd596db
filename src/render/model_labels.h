/* Puts words and colours on the picture of a model. */
#pragma once

#include "render/model_graph.h"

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

/* Describes what pruning has left, and writes the footer. */
extern void label_drawing(Drawing *drawing, PictureOptions options);
