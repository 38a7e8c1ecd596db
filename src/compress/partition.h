/* Follows a plan's steps: which events share a state, and the model that they make. */
#pragma once

#include "compress/flow.h"
#include "compress/plan.h"
#include "model/model.h"

typedef struct Partition
{
	const Matrix *matrix;
	int32 state_count;
	int32 *home;        /* by event: a state that it was in */
	int32 *merged_into; /* by state; a state that is left has itself */
	int32 *size;        /* by state: its number of events */
	int32 *leader;      /* by state: its most frequent event */

	bool averages; /* the flow's weights are probabilities, which a merge averages */
	Flow *flow;
	MemoryContext flow_context;
} Partition;

/* Keeping the flow takes time, so it is NULL unless it is asked for or the method averages. */
extern Partition *partition_create(const MergePlan *plan, bool with_flow);
extern void partition_apply(Partition *partition, const Step *step);
extern Model *partition_model(Partition *partition);

/* Both follow the plan's first `step_count` steps. */
extern Partition *partition_after(const MergePlan *plan, int32 step_count);
extern Model *plan_model(const MergePlan *plan, int32 step_count);

static inline int32
partition_state(Partition *partition, int32 event)
{
	int32 *merged_into = partition->merged_into;
	int32 state = partition->home[event];

	while (merged_into[state] != state)
		state = merged_into[state] = merged_into[merged_into[state]];
	return partition->home[event] = state;
}

/* By event, its state. It holds until the next step. */
extern const int32 *partition_states(Partition *partition);
