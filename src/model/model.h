/*
 * The model type: states, and edges between them that events take.
 *
 * A Markov model is a matrix with its events grouped into states. State 0 is the start and the
 * last state is the end; the others are numbered in the order of their first events. Any of a
 * state's events may enter it.
 *
 * Prefix trees and IOLTSs are automata: each edge has one event, and any state may end a trace.
 */
#pragma once

#include "base/intmap.h"
#include "matrix/matrix.h"

#define INITIAL_STATE 0
#define MAX_STATES 5000000
#define MAX_EDGES 5000000

typedef enum ModelKind
{
	MODEL_MARKOV,
	MODEL_PREFIX_TREE,
	MODEL_IOLTS, /* each trace ends in the initial state */
} ModelKind;

typedef struct State
{
	int64 visits;
	int64 ends; /* traces that end here */
} State;

typedef struct Edge
{
	int32 source;
	int32 target;
	int32 event; /* BOUNDARY in a Markov model, where the target's events take the edge */
	int64 count;
	double probability;
} Edge;

/* Every state lies on a path from the initial state to an accepting one, if there is any edge. */
typedef struct Model
{
	ModelKind kind;
	Events events;
	int32 state_count;
	State *states;
	int32 edge_count;
	Edge *edges;      /* ordered by source, event and target */
	int32 *row_start; /* those from s are row_start[s] up to row_start[s + 1] */

	/* Markov models only. */
	const Matrix *matrix;
	int32 *state_of;        /* by event; state_of[BOUNDARY] is INITIAL_STATE */
	bool own_probabilities; /* they do not follow from the counts */
} Model;

/* The events that enter state s are events[start[s]] up to events[start[s + 1]], in order. */
typedef struct StateEvents
{
	int32 *start;
	int32 *events;
} StateEvents;

typedef struct EventList
{
	const int32 *events;
	int32 count;
} EventList;

extern const ValueType model_type;
extern const char *const model_kind_names[];

/*
 * Events with equal group_of[event], from 0 to the number of events, share a state. NULL gives
 * each event its own. The model points to the matrix, and takes time linear in its size.
 */
extern Model *markov_model(const Matrix *matrix, const int32 *group_of);

/*
 * Gives each edge of a Markov model the probability that `weigh` returns, in place of its share of
 * the counts. `weigh` gets an event of each of the two states, or BOUNDARY for the start or the
 * end. The results for the edges out of a state must add up to 1.
 */
typedef double (*WeighEdge)(int32 source_event, int32 target_event, void *context);
extern void markov_set_probabilities(Model *model, WeighEdge weigh, void *context);

/* By state: its lowest event, or BOUNDARY for the start and the end. */
extern int32 *markov_first_events(const Model *model);

/* The edge that a step from one event to another takes, or -1. Either may be BOUNDARY. */
extern int32 markov_edge(const Model *model, int32 source_event, int32 target_event);

/* By edge, with NULL where there are none. NULL itself unless the model has a timed matrix. */
extern Durations **model_durations(const Model *model);

/* These point to the names in `traces`. */
extern Model *prefix_tree(const Traces *traces);
extern Model *ktails(const Traces *traces, int32 k);

extern StateEvents model_state_events(const Model *model);

/* The events that take the edge. There are none into the end of a Markov model. */
extern EventList edge_events(const StateEvents *state_events, const Edge *edge);

/* The first edge from `source` that is not before (event, target). It may be the next row's. */
extern int32 model_seek_edge(const Model *model, int32 source, int32 event, int32 target);

/* How many traces the counts come from. */
static inline int64
model_traces(const Model *model)
{
	const State *initial = &model->states[INITIAL_STATE];

	return model->kind == MODEL_IOLTS ? initial->ends : initial->visits;
}

static inline int32
markov_end(const Model *model)
{
	return model->state_count - 1;
}

/* The state that an event leads to, where BOUNDARY ends the trace. */
static inline int32
markov_target(const Model *model, int32 event)
{
	return event == BOUNDARY ? markov_end(model) : model->state_of[event];
}

/* The chance that an event is the one to enter its state. */
static inline double
markov_event_share(const Model *model, int32 event)
{
	return (double) model->matrix->visits[event] /
		   (double) model->states[model->state_of[event]].visits;
}

static inline EventList
events_of_state(const StateEvents *state_events, int32 state)
{
	const int32 *start = &state_events->start[state];

	return (EventList){state_events->events + start[0], start[1] - start[0]};
}

static inline bool
state_is_accepting(const Model *model, int32 state)
{
	return model->kind == MODEL_MARKOV ? state == markov_end(model) : model->states[state].ends > 0;
}
