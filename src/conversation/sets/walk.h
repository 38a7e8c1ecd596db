/* A set of conversations that grows by one event at a time, and can step back. */
#pragma once

#include "conversation/sets/sets.h"

/* Qualities this close are equal. */
#define QUALITY_ROUNDING 1e-9

/* Where an event goes, and by which correlation set. */
typedef struct Move
{
	int32 first;        /* of the conversation: the event itself to start one */
	int32 chosen_start; /* in Walk.chosen */
	int32 chosen_count;
} Move;

/* The state after an event was placed. */
typedef struct Placed
{
	Move move;
	int32 before;  /* the previous event of the conversation, or NO_EVENT */
	int32 pending; /* unanswered requests on this event's channel */
	int64 trail_mark;

	/* Of the conversation up to here. */
	MetricCounts counts;
	int64 earliest;
	int64 latest;
	double score;

	/* Of all conversations. */
	int32 conversations;
	double score_sum;
	uint64 partition_hash;
	uint64 choice_hash; /* of what the correlation sets so far mean for later events */
} Placed;

typedef struct Change
{
	int32 *place;
	int32 old_value;
} Change;

typedef struct Walk
{
	const Log *log;
	const Assignments *assignments;
	const SetOptions *options;
	int64 steps;
	Placed *placed; /* by event */

	int32 *chosen; /* a stack of the correlation sets of moves */
	int64 chosen_capacity;

	/* These change through the trail, which undoes that. */
	int32 *last;       /* by first event */
	int32 *own_count;  /* by first event: assignments that no other conversation has */
	int32 *is_shared;  /* by assignment: several conversations have it */
	int32 *correlates; /* by assignment: it is in a correlation set */
	Change *trail;
	int64 trail_count;
	int64 trail_capacity;
} Walk;

extern Walk walk_create(const Log *log, const Assignments *assignments, const SetOptions *options);

/* Counts work, and refuses to go past the budget. */
extern void walk_spend(Walk *walk, int64 steps);

/* Returns whether the invariants and the least quality still hold. Undo it either way. */
extern bool walk_place(Walk *walk, int32 event, Move move);
extern void walk_undo(Walk *walk, int32 event);

static inline double
walk_quality(const Walk *walk, int32 event)
{
	return walk->placed[event].score_sum / walk->placed[event].conversations;
}

/* The conversation of a use that has been placed. */
static inline int32
walk_holder(const Walk *walk, int32 use)
{
	return walk->placed[walk->assignments->uses[use].event].move.first;
}
