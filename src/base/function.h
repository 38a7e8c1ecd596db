/* Declaring SQL-callable functions, and reading their arguments. */
#pragma once

#include "fmgr.h"

/* Begins the definition of a function that SQL calls. The library exports nothing else. */
/* clang-format off */
#define SQL_FUNCTION(name) \
	_Pragma("GCC visibility push(default)") \
	PG_FUNCTION_INFO_V1(name); \
	_Pragma("GCC visibility pop") \
	Datum name(PG_FUNCTION_ARGS)
/* clang-format on */

/* A text argument as a C string, or NULL. */
extern char *string_argument(FunctionCallInfo fcinfo, int number);

/* Refuses NULL, in a function that is not STRICT. */
extern void require_argument(FunctionCallInfo fcinfo, int number, const char *name);

/* Refuses a value outside min to max, and NaN. A max of INFINITY means no upper bound. */
extern void require_range(const char *name, double value, double min, double max);

/* The context of an aggregate's state. An error outside an aggregate. */
extern MemoryContext aggregate_context(FunctionCallInfo fcinfo);

static inline bool
is_toasted(Datum value)
{
	return VARATT_IS_EXTERNAL(value) || VARATT_IS_COMPRESSED(value);
}

/* As DatumGetTextPP, but with no call for a value that is not toasted. */
static inline text *
detoast_text(Datum value)
{
	if (unlikely(is_toasted(value)))
		return DatumGetTextP(value);
	return (text *) DatumGetPointer(value);
}
