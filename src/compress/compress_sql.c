/* SQL functions that compress a matrix: compress and fit. */
#include "base/base.h"

#include <math.h>

#include "base/memory.h"
#include "base/progress.h"
#include "compress/arguments_sql.h"
#include "compress/describe.h"
#include "compress/knees.h"
#include "compress/methods.h"
#include "model/short_names.h"

/* With models => 'auto', every row from this size down has its model. */
#define SMALL_MODEL_STATES 256

enum
{
	ARGUMENT_MATRIX,
	ARGUMENT_METHOD,
	ARGUMENT_MAX_STATES,
	ARGUMENT_MIN_ACCURACY,
	ARGUMENT_TRACES,
	ARGUMENT_SEED,
	ARGUMENT_MODELS,
	ARGUMENT_WEIGHTS,
};

typedef enum Models
{
	MODELS_AUTO,
	MODELS_ALL,
	MODELS_NONE,
} Models;

typedef struct Request
{
	Matrix *matrix; /* NULL if the argument is */
	Settings settings;
	Limits limits;
	Models models;
} Request;

static const char *const stop_names[] = {
	[STOP_SMALLEST_MODEL] = "smallest model",
	[STOP_MAX_STATES] = "max_states",
	[STOP_MIN_ACCURACY] = "min_accuracy",
};

static Models
models_argument(FunctionCallInfo fcinfo)
{
	const char *name;

	require_argument(fcinfo, ARGUMENT_MODELS, "models");
	name = string_argument(fcinfo, ARGUMENT_MODELS);
	if (strcmp(name, "auto") == 0)
		return MODELS_AUTO;
	if (strcmp(name, "all") == 0)
		return MODELS_ALL;
	if (strcmp(name, "none") == 0)
		return MODELS_NONE;
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("unknown choice of models \"%s\"", name),
			errhint("The choices are auto, all and none."));
}

static Limits
limits_arguments(FunctionCallInfo fcinfo)
{
	Limits limits = {0, NAN};

	if (!PG_ARGISNULL(ARGUMENT_MAX_STATES))
	{
		limits.max_states = PG_GETARG_INT32(ARGUMENT_MAX_STATES);
		if (limits.max_states < FEWEST_STATES)
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("max_states must be at least %d", FEWEST_STATES),
					errhint("The start and the end count as states, and are never merged."));
	}
	if (!PG_ARGISNULL(ARGUMENT_MIN_ACCURACY))
	{
		limits.min_accuracy = PG_GETARG_FLOAT8(ARGUMENT_MIN_ACCURACY);
		require_range("min_accuracy", limits.min_accuracy, 0, 1);
	}
	return limits;
}

static Request
read_request(FunctionCallInfo fcinfo)
{
	Request request = {0};

	request.settings = settings_arguments(
		fcinfo, (SettingPlaces){ARGUMENT_METHOD, ARGUMENT_SEED, ARGUMENT_WEIGHTS});
	request.limits = limits_arguments(fcinfo);
	request.models = models_argument(fcinfo);
	if (!PG_ARGISNULL(ARGUMENT_MATRIX))
		request.matrix = value_unpack(&matrix_type, PG_GETARG_DATUM(ARGUMENT_MATRIX));
	return request;
}

static Curve
curve_of(FunctionCallInfo fcinfo, const Request *request, const MergePlan *plan)
{
	const Traces *traces = PG_ARGISNULL(ARGUMENT_TRACES)
							   ? NULL
							   : value_unpack(&traces_type, PG_GETARG_DATUM(ARGUMENT_TRACES));

	if (traces && traces->variant_count == 0 && request->matrix->events.count > 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("there are no traces to measure accuracy on"),
				errhint("Leave the argument out to have traces drawn from the matrix."));
	return measure_curve(plan, make_trials(request->matrix, traces, NULL,
										   random_stream(request->settings.seed, STREAM_FIGURES)));
}

/* Where the limits stop, with a notice if the model there does not meet both. */
static Stop
announce_stop(Curve curve, Limits limits)
{
	Stop stop = find_stop(curve, limits);
	const CurvePoint *point = &curve.points[stop.step];
	double accuracy = accuracy_of(&point->figures);

	if (accuracy < limits.min_accuracy)
		ereport(NOTICE, errmsg("the uncompressed model is already below min_accuracy"),
				errdetail("Its accuracy is %.4f, so it is returned as it is.", accuracy));
	else if (stop.rule == STOP_MIN_ACCURACY && limits.max_states > 0)
		ereport(NOTICE,
				errmsg("min_accuracy stopped compression at %d states, before max_states",
					   point->states),
				errdetail("The next step would lower the accuracy from %.4f to %.4f.", accuracy,
						  accuracy_of(&point[1].figures)));
	return stop;
}

static bool
row_has_model(Models models, const CurvePoint *point, bool last)
{
	return models == MODELS_ALL ||
		   (models == MODELS_AUTO && (last || point->knee || point->states <= SMALL_MODEL_STATES));
}

static void
put_steps(Rows *rows, const MergePlan *plan, Curve curve, Stop stop, Models models)
{
	Partition *partition = partition_create(plan, false);
	char **names = short_event_names(&plan->matrix->events);
	MemoryContext scratch = new_context("masm step");

	for (int32 number = 0; number <= stop.step; number++)
	{
		const Step *step = number > 0 ? &plan->steps[number - 1] : NULL;
		MemoryContext caller = MemoryContextSwitchTo(scratch);
		const char *change = step ? describe_change(partition, step, names) : NULL;

		report_progress("listing models", number, stop.step + 1);
		MemoryContextSwitchTo(caller);
		if (step)
			partition_apply(partition, step);
		MemoryContextSwitchTo(scratch);
		put_int32(rows, number);
		put_point(rows, &curve.points[number]);
		if (row_has_model(models, &curve.points[number], number == stop.step))
			put_datum(rows, value_pack(&model_type, partition_model(partition)));
		else
			put_null(rows);
		put_text(rows, change);
		put_text(rows, step ? describe_reason(step, plan->method) : NULL);
		put_text(rows, number == stop.step ? stop_names[stop.rule] : NULL);
		MemoryContextSwitchTo(caller);
		rows_end(rows);
		MemoryContextReset(scratch);
	}
}

SQL_FUNCTION(masm_compress)
{
	Rows *rows = rows_begin(fcinfo);
	Request request = read_request(fcinfo);

	if (request.matrix)
	{
		/* The knees are those of the whole curve, wherever the limits cut it. */
		MergePlan *plan = plan_compression(request.matrix, &request.settings, FEWEST_STATES);
		Curve curve = curve_of(fcinfo, &request, plan);

		mark_knees(curve);
		matrix_keep_stored_form(request.matrix);
		put_steps(rows, plan, curve, announce_stop(curve, request.limits), request.models);
	}
	return (Datum) 0;
}

/* It measures accuracy only where the answer depends on it. */
static Model *
fit_model(FunctionCallInfo fcinfo, const Request *request)
{
	Limits limits = request->limits;
	bool has_floor = !isnan(limits.min_accuracy);
	MergePlan *plan;
	Curve curve;

	if (!has_floor && limits.max_states > 0)
		return model_of_size(request->matrix, &request->settings, limits.max_states);
	if (!has_floor && request->settings.method == METHOD_PHASES)
		return model_of_phases(request->matrix);

	plan = plan_compression(request->matrix, &request->settings,
							Max(limits.max_states, FEWEST_STATES));
	curve = curve_of(fcinfo, request, plan);
	return plan_model(plan, has_floor ? announce_stop(curve, limits).step : mark_knees(curve));
}

SQL_FUNCTION(masm_fit)
{
	Request request = read_request(fcinfo);

	if (!request.matrix)
		PG_RETURN_NULL();
	return value_pack(&model_type, fit_model(fcinfo, &request));
}
