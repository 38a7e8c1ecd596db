/* Turns a model into a graph to draw. */
#pragma once

#include "model/model.h"
#include "render/graph.h"

#define WHOLE_MODEL (-1)

typedef struct PictureOptions
{
	int32 max_states;
	int32 max_edges;
	int32 inside;   /* a state of a Markov model to open up, or WHOLE_MODEL */
	bool durations; /* label and colour the edges by time, if the model has times */
} PictureOptions;

extern Graph model_graph(const Model *model, PictureOptions options);
