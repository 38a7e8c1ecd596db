/* Measures each model of a plan, and finds where the user's limits stop it. */
#include "base/base.h"

#include "base/memory.h"
#include "base/progress.h"
#include "compress/curve.h"
#include "compress/judge.h"

Curve
measure_curve(const MergePlan *plan, const Trials *trials)
{
	Curve curve = {alloc_zeroed(CurvePoint, plan->step_count + 1), plan->step_count + 1};
	MemoryContext scratch = new_context("masm curve");
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	Partition *partition = partition_create(plan, true);
	Judge *judge = judge_create(trials, partition);

	for (int32 step = 0; step < curve.count; step++)
	{
		CurvePoint *point = &curve.points[step];

		report_progress("evaluating models", step, curve.count);
		if (step > 0)
			judge_apply(judge, &plan->steps[step - 1]);
		point->states = partition->state_count;
		point->compression = compression_of(point->states, curve.points[0].states);
		point->figures = judge_figures(judge);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	return curve;
}

Stop
find_stop(Curve curve, Limits limits)
{
	for (int32 step = 0; step < curve.count; step++)
	{
		if (accuracy_of(&curve.points[step].figures) < limits.min_accuracy)
			return (Stop){Max(step - 1, 0), STOP_MIN_ACCURACY};
		if (curve.points[step].states <= limits.max_states)
			return (Stop){step, STOP_MAX_STATES};
	}
	return (Stop){curve.count - 1, STOP_SMALLEST_MODEL};
}
