/* The four compression methods. */
#include "base/base.h"

#include "base/memory.h"
#include "compress/draw.h"
#include "compress/least_risk.h"
#include "compress/markov.h"
#include "compress/methods.h"
#include "compress/modularity.h"
#include "compress/partition.h"

static const char *const method_names[] = {
	[METHOD_PHASES] = "phases",
	[METHOD_ACCURATE] = "accurate",
	[METHOD_MARKOV] = "markov",
	[METHOD_RANDOM] = "random",
};

Method
method_named(const char *name)
{
	for (Size method = 0; method < lengthof(method_names); method++)
		if (strcmp(name, method_names[method]) == 0)
			return (Method) method;
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("unknown compression method \"%s\"", name),
			errhint("The methods are phases, accurate, markov and random."));
}

const char *
method_name(Method method)
{
	return method_names[method];
}

static void
merge_at_random(MergePlan *plan, int64 seed, int32 max_states)
{
	pg_prng_state random = random_stream(seed, STREAM_MERGES);
	int32 count = plan->matrix->events.count;
	int32 *states = alloc_array(int32, count);

	for (int32 i = 0; i < count; i++)
		states[i] = i + 1;
	while (plan->state_count > max_states)
	{
		int64 place = random_below(&random, count);
		int32 gone = states[place];

		states[place] = states[--count];
		plan_merge_pair(plan, states[random_below(&random, count)], gone, REASON_CHANCE);
	}
}

/* Merges inside each phase by least risk, and then whole phases by modularity. */
static void
merge_by_phases(MergePlan *plan, Phases phases, int32 max_states)
{
	Partition *partition;

	merge_by_least_risk(plan, partition_states(partition_after(phases.plan, phases.step_count)),
						max_states);

	/* Modularity never moves an event, so its state numbers are events of those states. */
	partition = partition_after(plan, plan->step_count);
	for (int32 i = phases.step_count; plan->state_count > max_states; i++)
	{
		const Step *wanted = &phases.plan->steps[i];
		Step *step = plan_merge_pair(plan, partition_state(partition, wanted->merged[0]),
									 partition_state(partition, wanted->merged[1]), wanted->reason);

		step->measure = wanted->measure;
		partition_apply(partition, step);
	}
}

MergePlan *
plan_compression(const Matrix *matrix, const Settings *settings, int32 max_states)
{
	MergePlan *plan = plan_create(matrix, settings->method);
	MemoryContext scratch;

	if (plan->state_count <= max_states)
		return plan;
	scratch = new_context("masm method");
	MemoryContextSwitchTo(scratch);
	switch (settings->method)
	{
		case METHOD_PHASES:
			merge_by_phases(plan, find_phases(matrix), max_states);
			break;
		case METHOD_ACCURATE:
			merge_by_least_risk(plan, alloc_zeroed(int32, matrix->events.count + 1), max_states);
			break;
		case METHOD_MARKOV:
			merge_by_markov(plan, settings, max_states);
			break;
		case METHOD_RANDOM:
			merge_at_random(plan, settings->seed, max_states);
			break;
	}
	MemoryContextSwitchTo(plan->context);
	MemoryContextDelete(scratch);
	return plan;
}

Model *
model_of_size(const Matrix *matrix, const Settings *settings, int32 max_states)
{
	int32 merges = uncompressed_states(matrix) - max_states;
	MergePlan *plan;

	if (settings->method == METHOD_PHASES && merges > 0)
	{
		Phases phases = find_phases(matrix);

		/* Where whole phases are states, the order in which they formed does not matter. */
		if (merges >= phases.step_count)
			return plan_model(phases.plan, merges);
		plan = plan_create(matrix, METHOD_PHASES);
		merge_by_phases(plan, phases, max_states);
	}
	else
		plan = plan_compression(matrix, settings, max_states);
	return plan_model(plan, plan->step_count);
}

Model *
model_of_phases(const Matrix *matrix)
{
	Phases phases = find_phases(matrix);

	return plan_model(phases.plan, phases.step_count);
}
