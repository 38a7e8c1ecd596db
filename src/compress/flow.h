/*
 * The flow of traces among states: a sparse graph whose states can be merged. States start out
 * numbered as the events are. BOUNDARY is the start where it is a source and the end where it is a
 * target.
 */
#pragma once

#include "matrix/matrix.h"

typedef enum Side
{
	SIDE_OUT,
	SIDE_IN,
} Side;

#define for_each_side(side) for (Side side = SIDE_OUT; (side) <= SIDE_IN; (side)++)

/* Each link is kept twice: among its source's outgoing links and its target's incoming ones. */
typedef struct Link
{
	int32 state;   /* at the far end */
	int32 twin;    /* its place in that state's list */
	int64 count;   /* 0 if no trace takes it */
	double weight; /* for the method's own use; merging adds weights up */
} Link;

typedef struct Links
{
	Link *items;
	int32 count;
	int64 capacity;
} Links;

#define for_each_link(link, list)                                                                  \
	for (Link * (link) = (list)->items, *link##_end = (link) ? (link) + (list)->count : NULL;      \
		 (link) != link##_end; (link)++)

typedef struct FlowState
{
	Links links[2]; /* by Side */
	int64 visits;
	int64 sections; /* visits, with each run of one event counted once */
} FlowState;

typedef struct Flow
{
	int32 size; /* one more than the highest state number */
	FlowState *states;

	Links *focus;
	int32 focus_state;
	Side focus_side;
	int32 *place; /* by state: where the focused list has it, if it does */
} Flow;

/* Each event is in the state state_of[event], or in its own if that is NULL. Weights are 0. */
extern Flow *flow_create(const Matrix *matrix, const int32 *state_of);
extern Flow *flow_empty(int32 size);

/* Overwrites a flow with another of its size, whose states are merged into state_of[state]. */
extern void flow_regroup(Flow *flow, const Flow *parts, const int32 *state_of);

/* Indexes one list for flow_focused and flow_add, until the next merge. It is free if the list has
 * the focus already. */
extern void flow_focus(Flow *flow, int32 state, Side side);

static inline Link *
flow_focused(const Flow *flow, int32 other)
{
	int32 place = flow->place[other];
	const Links *list = flow->focus;

	return place < list->count && list->items[place].state == other ? &list->items[place] : NULL;
}

/* Adds to the focused list's link with `other`, which it makes if need be. */
extern void flow_add(Flow *flow, int32 other, int64 count, double weight);

extern void flow_merge(Flow *flow, int32 kept, int32 gone);
extern void flow_scale_row(Flow *flow, int32 state, double factor);

/* Whether a trace goes from one state to the other. It needs no focus. */
extern bool flow_allows(const Flow *flow, int32 source, int32 target);

static inline Links *
flow_links(const Flow *flow, int32 state, Side side)
{
	return &flow->states[state].links[side];
}

static inline Side
opposite(Side side)
{
	return side == SIDE_OUT ? SIDE_IN : SIDE_OUT;
}
