/* The states that the least-risk search has so far, which it can merge and regroup. */
#pragma once

#include "compress/ranking.h"
#include "compress/risk.h"

/* A smaller saving may be a rounding error. */
#define LEAST_SAVING 1e-12

/* A merge of `state` into `partner`. */
typedef struct Choice
{
	int32 state;
	int32 partner;
	double cost;
} Choice;

typedef struct Merger
{
	Flow *flow;
	Risk *risk;
	const int32 *group_of; /* by state */
	Ranking *groups;
	Ranking mergeable; /* the states that are not alone in their groups */

	/* Once they are fixed: the states of that time, each of which may move to another state. */
	Flow *units;
	int32 *unit_list;
	int32 unit_count;
	int32 *state_of; /* by unit */
} Merger;

extern Merger *merger_create(const Matrix *matrix, const int32 *group_of);
extern void merger_merge(Merger *merger, Choice choice);
extern void merger_fix_units(Merger *merger);

/* Moves units to where they cost less, and returns the saving. `spare` is a state not in use. */
extern double merger_refine(Merger *merger, int32 spare);

/* What refining a merge would save. The merger is left as it was. */
extern double merger_try(Merger *merger, Choice choice);

/* Prices a merge of the state that the risk considers, and keeps it if it is the cheapest yet. */
extern void keep_cheaper(const Merger *merger, Choice *best, int32 state, int32 partner);

static inline Ranking *
group_with(const Merger *merger, int32 state)
{
	return &merger->groups[merger->group_of[state]];
}
