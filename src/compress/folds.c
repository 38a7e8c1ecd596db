/* Cross-validation. */
#include "base/base.h"

#include <math.h>

#include "base/memory.h"
#include "compress/folds.h"
#include "compress/knees.h"
#include "compress/methods.h"

/* Deals the traces out like cards, variant by variant in random order. Gives each one's first fold.
 */
static int32 *
deal_variants(const Traces *traces, int32 folds, int64 seed)
{
	pg_prng_state random = random_stream(seed, STREAM_FOLDS);
	int32 *order = alloc_zeroed(int32, traces->variant_count);
	int32 *first_fold = alloc_array(int32, traces->variant_count);
	int64 dealt = 0;

	for (int32 i = 0; i < traces->variant_count; i++)
	{
		int64 place = random_below(&random, i + 1);

		CHECK_FOR_INTERRUPTS();
		order[i] = order[place];
		order[place] = i;
	}
	for (int32 i = 0; i < traces->variant_count; i++)
	{
		first_fold[order[i]] = (int32) (dealt % folds);
		dealt += traces->variants[order[i]].count;
	}
	return first_fold;
}

/* By variant, how many of its traces a fold has. */
static int64 *
held_out_counts(const Traces *traces, const int32 *first_fold, int32 fold, int32 folds)
{
	int64 *counts = alloc_array(int64, traces->variant_count);

	for (int32 i = 0; i < traces->variant_count; i++)
	{
		int64 count = traces->variants[i].count;

		counts[i] = count / folds + ((fold - first_fold[i] + folds) % folds < count % folds);
	}
	return counts;
}

static Matrix *
matrix_without(const Traces *traces, const int64 *held_out)
{
	TracesBuilder *builder = traces_builder_create();

	for (int32 i = 0; i < traces->variant_count; i++)
	{
		const Variant *variant = &traces->variants[i];

		CHECK_FOR_INTERRUPTS();
		if (variant->count > held_out[i])
			traces_builder_add(builder, variant->events, variant->length,
							   variant->count - held_out[i]);
	}
	return matrix_from_traces(traces_builder_finish(builder, traces->events.names));
}

Curve *
cross_validate(const Traces *traces, int32 folds, const Settings *settings)
{
	Curve *curves = alloc_array(Curve, folds);
	const int32 *first_fold = deal_variants(traces, folds, settings->seed);
	pg_prng_state seeds = random_stream(settings->seed, STREAM_FIGURES);
	MemoryContext scratch = new_context("masm fold");

	if (traces->trace_count < folds)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%d folds need at least as many traces", folds),
				errdetail("The number of traces is %lld.", (long long) traces->trace_count),
				errhint("Give more traces or fewer folds."));

	for (int32 fold = 0; fold < folds; fold++)
	{
		MemoryContext caller = MemoryContextSwitchTo(scratch);
		const int64 *held_out = held_out_counts(traces, first_fold, fold, folds);
		const Matrix *matrix = matrix_without(traces, held_out);
		Settings own = *settings;
		const MergePlan *plan;
		const Trials *trials;

		own.seed = (int64) pg_prng_uint64(&seeds);
		plan = plan_compression(matrix, &own, FEWEST_STATES);
		trials = make_trials(matrix, traces, held_out, random_stream(own.seed, STREAM_FIGURES));
		MemoryContextSwitchTo(caller);
		curves[fold] = measure_curve(plan, trials);
		mark_knees(curves[fold]);
		MemoryContextReset(scratch);
	}
	return curves;
}

/* A step may merge several states: the sizes that it skips count as the model that it reaches. */
static const Figures *
figures_at(Curve curve, double compression, int32 *step)
{
	double states = rint(curve.points[0].states * (1 - compression));

	while (*step < curve.count - 1 && curve.points[*step].states > states)
		(*step)++;
	return &curve.points[*step].figures;
}

Curve
mean_curve(const Traces *traces, int32 folds, const Settings *settings)
{
	const Curve *curves = cross_validate(traces, folds, settings);
	Curve mean = {alloc_zeroed(CurvePoint, traces->events.count), traces->events.count};
	int32 uncompressed = traces->events.count + BOUNDARY_STATES;
	int32 *steps = alloc_zeroed(int32, folds);

	for (int32 i = 0; i < mean.count; i++)
	{
		CurvePoint *point = &mean.points[i];
		double recall = 0;
		double specificity = 0;
		int32 with_mutants = 0;

		CHECK_FOR_INTERRUPTS();
		point->states = uncompressed - i;
		point->compression = compression_of(point->states, uncompressed);
		for (int32 fold = 0; fold < folds; fold++)
		{
			const Figures *figures = figures_at(curves[fold], point->compression, &steps[fold]);

			recall += figures->recall;
			if (!isnan(figures->specificity))
			{
				specificity += figures->specificity;
				with_mutants++;
			}
		}
		point->figures =
			balanced_figures(recall / folds, with_mutants ? specificity / with_mutants : NAN);
	}
	mark_knees(mean);
	return mean;
}
