/* Tells what each event of a trace did in a model. */
#pragma once

#include "model/walker.h"

typedef struct ReplayedStep
{
	bool allowed;
	int32 state;        /* after the step; -1 if the event is unknown, or the end refused */
	double probability; /* 0 when refused */
	int32 before;       /* where the trace was: an id in `places` */
} ReplayedStep;

typedef struct Replay
{
	const Model *model;
	ReplayedStep *steps; /* one for each event, and one for the end */
	Interner *places;    /* the distinct Guesses along the way */
} Replay;

/* The events are numbered as for walker_step. */
extern Replay replay(Walker *walker, const int32 *events, int32 length);

/* What the model allows in place of a refused step, likeliest first. BOUNDARY is the end. */
extern EventList replay_expected(const Replay *replayed, const StateEvents *state_events,
								 const ReplayedStep *step);
