/* Records the steps that a compression method decides on. */
#include "base/base.h"

#include "base/memory.h"
#include "base/progress.h"
#include "compress/plan.h"

static void
check_limit(int32 count, int32 limit, const char *what)
{
	if (count > limit)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("cannot compress a matrix of %d %s", count, what),
				errdetail("The limit is %d.", limit),
				errhint("Check that the event names hold no ids or other variable text."));
}

MergePlan *
plan_create(const Matrix *matrix, Method method)
{
	MergePlan *plan = alloc_zeroed(MergePlan, 1);

	check_limit(matrix->events.count, MAX_COMPRESSED_EVENT_TYPES, "event types");
	check_limit(matrix->transition_count, MAX_COMPRESSED_TRANSITIONS, "distinct transitions");
	plan->context = CurrentMemoryContext;
	plan->matrix = matrix;
	plan->method = method;
	plan->steps = alloc_zeroed(Step, matrix->events.count);
	plan->state_count = uncompressed_states(matrix);
	return plan;
}

Step *
plan_merge(MergePlan *plan, const int32 *states, int32 count, Reason reason)
{
	Step *step = &plan->steps[plan->step_count++];
	int32 events = plan->matrix->events.count;
	Size size = count * sizeof(int32);

	step->merged = memcpy(MemoryContextAlloc(plan->context, size), states, size);
	step->merged_count = count;
	step->reason = reason;
	plan->state_count -= count - 1;
	report_progress("merging states", events + BOUNDARY_STATES - plan->state_count, events - 1);
	return step;
}

Step *
plan_merge_pair(MergePlan *plan, int32 kept, int32 gone, Reason reason)
{
	int32 pair[] = {kept, gone};

	return plan_merge(plan, pair, lengthof(pair), reason);
}
