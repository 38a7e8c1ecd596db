/* The arguments and columns that the compression functions share. */
#include "base/base.h"

#include "compress/arguments_sql.h"
#include "compress/folds.h"
#include "compress/methods.h"

enum
{
	ARGUMENT_TRACES,
	ARGUMENT_FOLDS,
	ARGUMENT_METHOD,
	ARGUMENT_SEED,
	ARGUMENT_WEIGHTS,
};

static double
weight_argument(FunctionCallInfo fcinfo, int number, const char *name)
{
	require_argument(fcinfo, number, name);
	require_range(name, PG_GETARG_FLOAT8(number), 0, 1);
	return PG_GETARG_FLOAT8(number);
}

Settings
settings_arguments(FunctionCallInfo fcinfo, SettingPlaces places)
{
	Settings settings;

	require_argument(fcinfo, places.method, "method");
	require_argument(fcinfo, places.seed, "seed");
	settings.method = method_named(string_argument(fcinfo, places.method));
	settings.seed = PG_GETARG_INT64(places.seed);
	settings.conciseness_weight = weight_argument(fcinfo, places.weights, "conciseness_weight");
	settings.accuracy_weight = weight_argument(fcinfo, places.weights + 1, "accuracy_weight");
	return settings;
}

bool
validation_arguments(FunctionCallInfo fcinfo, Validation *validation)
{
	require_argument(fcinfo, ARGUMENT_FOLDS, "folds");
	validation->folds = PG_GETARG_INT32(ARGUMENT_FOLDS);
	require_range("folds", validation->folds, 2, MAX_FOLDS);
	validation->settings = settings_arguments(
		fcinfo, (SettingPlaces){ARGUMENT_METHOD, ARGUMENT_SEED, ARGUMENT_WEIGHTS});
	if (PG_ARGISNULL(ARGUMENT_TRACES))
		return false;
	validation->traces = value_unpack(&traces_type, PG_GETARG_DATUM(ARGUMENT_TRACES));
	return true;
}

void
put_figures(Rows *rows, const Figures *figures)
{
	put_float(rows, figures->recall);
	put_float(rows, figures->specificity);
	put_float(rows, figures->precision);
	put_float(rows, figures->f_measure);
}

void
put_point(Rows *rows, const CurvePoint *point)
{
	put_int32(rows, point->states);
	put_float(rows, point->compression);
	put_figures(rows, &point->figures);
	put_bool(rows, point->knee);
}
