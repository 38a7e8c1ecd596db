#include "base/base.h"

#include <math.h>

#include "utils/builtins.h"

#include "base/function.h"

char *
string_argument(FunctionCallInfo fcinfo, int number)
{
	return PG_ARGISNULL(number) ? NULL : text_to_cstring(PG_GETARG_TEXT_PP(number));
}

void
require_argument(FunctionCallInfo fcinfo, int number, const char *name)
{
	if (PG_ARGISNULL(number))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("%s must not be NULL", name),
				errhint("Give it a value, or leave it out if it has a default."));
}

void
require_range(const char *name, double value, double min, double max)
{
	if (value >= min && value <= max)
		return;
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("%s is out of range: %.15g", name, value),
			isinf(max) ? errhint("Give a value of at least %.15g.", min)
					   : errhint("Give a value from %.15g to %.15g.", min, max));
}

MemoryContext
aggregate_context(FunctionCallInfo fcinfo)
{
	MemoryContext context;

	if (!AggCheckCallContext(fcinfo, &context))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("this function works only as part of its aggregate"),
				errhint("Call the aggregate instead."));
	return context;
}
