/* SQL functions that measure accuracy: negatives, evaluate and cross-validation. */
#include "base/base.h"

#include "compress/arguments_sql.h"
#include "compress/folds.h"
#include "compress/mutants.h"

SQL_FUNCTION(masm_negatives)
{
	int32 count = PG_GETARG_INT32(1);

	require_range("count", count, 0, MAX_NEGATIVES);
	return value_pack(&traces_type, negative_traces(value_unpack(&traces_type, PG_GETARG_DATUM(0)),
													count, PG_GETARG_INT64(2)));
}

SQL_FUNCTION(masm_evaluate)
{
	Rows *row = row_begin(fcinfo);
	const Model *model = value_unpack(&model_type, PG_GETARG_DATUM(0));
	const Traces *valid = value_unpack(&traces_type, PG_GETARG_DATUM(1));
	Figures figures = evaluate_model(model, valid, value_unpack(&traces_type, PG_GETARG_DATUM(2)));

	put_figures(row, &figures);
	return row_result(row);
}

SQL_FUNCTION(masm_cross_validate)
{
	Rows *rows = rows_begin(fcinfo);
	Validation request;
	const Curve *curves;

	if (!validation_arguments(fcinfo, &request))
		return (Datum) 0;
	curves = cross_validate(request.traces, request.folds, &request.settings);
	for (int32 fold = 0; fold < request.folds; fold++)
		for (int32 step = 0; step < curves[fold].count; step++)
		{
			put_int32(rows, fold + 1);
			put_int32(rows, step);
			put_point(rows, &curves[fold].points[step]);
			rows_end(rows);
		}
	return (Datum) 0;
}

SQL_FUNCTION(masm_accuracy_curve)
{
	Rows *rows = rows_begin(fcinfo);
	Validation request;
	Curve curve;

	if (!validation_arguments(fcinfo, &request))
		return (Datum) 0;
	curve = mean_curve(request.traces, request.folds, &request.settings);
	for (int32 i = 0; i < curve.count; i++)
	{
		put_point(rows, &curve.points[i]);
		rows_end(rows);
	}
	return (Datum) 0;
}
