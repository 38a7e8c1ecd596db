/* The SQL function that draws a cross-validated accuracy curve. */
#include "base/base.h"

#include "utils/builtins.h"

#include "base/format.h"
#include "compress/arguments_sql.h"
#include "compress/folds.h"
#include "compress/methods.h"
#include "render/chart.h"

SQL_FUNCTION(masm_accuracy_chart)
{
	Validation request;
	Curve curve;

	if (!validation_arguments(fcinfo, &request))
		PG_RETURN_NULL();
	curve = mean_curve(request.traces, request.folds, &request.settings);
	return CStringGetTextDatum(curve_to_svg(
		curve, psprintf("Method %s, %s traces in %d folds", method_name(request.settings.method),
						format_count(request.traces->trace_count), request.folds)));
}
