/*
 * Follows a trace through a model, an event at a time, with the chance of each step.
 *
 * In a nondeterministic model a trace may be in several states at once. Each such set is numbered
 * and each step from it is remembered, so that a step costs one look-up in any model.
 */
#pragma once

#include "model/chain.h"

/* A node of the chain where the trace may be, and how likely that is. */
typedef struct Guess
{
	int64 node;    /* wide, since padding would spoil comparing sets as bytes */
	double weight; /* rounded, so that sets which differ by rounding errors alone are one */
} Guess;

typedef struct Guesses
{
	const Guess *items; /* ordered by node */
	int32 count;
} Guesses;

typedef struct Step
{
	bool allowed;
	int32 place;        /* a node, or the number of nodes plus the number of a set */
	double probability; /* above 0: what was never seen gets the walker's `unseen` */
} Step;

typedef struct Walker
{
	const Model *model;
	double unseen; /* less than one chance in all the steps that the model has counted */
	int32 place;

	MemoryContext memory; /* of steps and sets; emptied when full */
	Size memory_used;
	IntMap *taken; /* place and event */
	Step *steps;   /* by id in taken */
	int64 step_capacity;
	Interner *sets;

	MemoryContext context;
	Guess only;        /* what walker_guesses points to when the place is a node */
	Guess *candidates; /* for the next place */
	int64 candidate_capacity;
	int32 *resume_start; /* by event, into resume_edges; made when first needed */
	int32 *resume_edges;
} Walker;

/* It points to the model, and allocates in the context that is current now. */
extern Walker *walker_create(const Model *model);

/* Where the trace may be. The result lasts until the next step. */
extern Guesses walker_guesses(Walker *walker);

/* For walker_step. */
extern Step walker_find_step(Walker *walker, int32 event);

static inline void
walker_restart(Walker *walker)
{
	walker->place = INITIAL_STATE;
}

/*
 * Takes an event, which is BOUNDARY for the end of the trace and -1 if the model lacks it. After a
 * refusal the walk goes on from where that event usually leads, or stays if the event is unknown.
 */
static inline Step
walker_step(Walker *walker, int32 event)
{
	int32 id = intmap_find(walker->taken, pair_key(walker->place, event));
	Step step = likely(id >= 0) ? walker->steps[id] : walker_find_step(walker, event);

	walker->place = step.place;
	return step;
}
