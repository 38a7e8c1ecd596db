/*
 * A model of any kind as an absorbing Markov chain: at each node a trace stops or takes an edge.
 *
 * The nodes are the states. An IOLTS has one more, its initial state as traces come back to it,
 * since a trace may stop on its return but not before it has begun.
 */
#pragma once

#include "model/model.h"

static inline int32
chain_size(const Model *model)
{
	return model->state_count + (model->kind == MODEL_IOLTS);
}

static inline int32
chain_state(const Model *model, int32 node)
{
	return node == model->state_count ? INITIAL_STATE : node;
}

static inline const Edge *
chain_first_edge(const Model *model, int32 node)
{
	return model->edges + model->row_start[chain_state(model, node)];
}

static inline const Edge *
chain_end_edge(const Model *model, int32 node)
{
	return model->edges + model->row_start[chain_state(model, node) + 1];
}

static inline int32
chain_target(const Model *model, const Edge *edge)
{
	return edge->target == INITIAL_STATE ? model->state_count : edge->target;
}

/* The chance of stopping at the node. */
static inline double
chain_stop(const Model *model, int32 node)
{
	const State *state = &model->states[chain_state(model, node)];

	if (state->visits == 0) /* an empty model */
		return 1;
	return node == INITIAL_STATE ? 0 : (double) state->ends / (double) state->visits;
}

/* The chance of taking one of the node's edges. It may be 0. */
static inline double
chain_move(const Model *model, int32 node, const Edge *edge)
{
	return node == model->state_count ? edge->probability * (1 - chain_stop(model, node))
									  : edge->probability;
}

typedef struct Move
{
	int32 source;
	int32 target;
	double probability;
	const Edge *edge;
} Move;

/* The chain written out. From each node, the chances of stopping and of its moves add up to 1. */
typedef struct Chain
{
	int32 size;
	double *stop;
	int32 *row_start; /* the moves from n are row_start[n] up to row_start[n + 1] */
	Move *moves;
} Chain;

/* It leaves out the moves that have no chance. */
extern Chain chain_of(const Model *model);

/* By state: the chance that a trace there meets one of the events marked `wanted` before its end.
 */
extern double *reach_probabilities(const Model *model, const bool *wanted);

/* By state: how many edges a trace there has still to take, on average. */
extern double *expected_steps(const Model *model);
