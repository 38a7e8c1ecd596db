/* Finds phases: groups of events that follow each other more often than chance would have it. */
#pragma once

#include "compress/plan.h"

typedef struct Phases
{
	MergePlan *plan;  /* merges by modularity, down to the smallest model */
	int32 step_count; /* of those that gain modularity; after them each phase is one state */
} Phases;

extern Phases find_phases(const Matrix *matrix);
