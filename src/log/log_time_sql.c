/* masm.log_time */
#include "base/base.h"

#include "utils/datetime.h"
#include "utils/timestamp.h"

#include "base/function.h"
#include "log/log_time.h"

#define LAST_YEAR 9999

static FieldOrder
date_order_argument(FunctionCallInfo fcinfo, int number)
{
	static const char *const names[] = {
		[ORDER_DMY] = "DMY", [ORDER_MDY] = "MDY", [ORDER_YMD] = "YMD"};
	const char *name = string_argument(fcinfo, number);

	if (!name)
		return ORDER_UNKNOWN;
	for (FieldOrder order = ORDER_DMY; order <= ORDER_YMD; order++)
		if (pg_strcasecmp(name, names[order]) == 0)
			return order;
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("unknown date_order \"%s\"", name), errhint("Give DMY, MDY or YMD."));
}

static TimestampTz
near_argument(FunctionCallInfo fcinfo, int number)
{
	require_argument(fcinfo, number, "near");

	TimestampTz near = PG_GETARG_TIMESTAMPTZ(number);
	int64 day = near / USECS_PER_DAY + POSTGRES_EPOCH_JDATE;

	if (day < date2j(1, 1, 1) || day > date2j(LAST_YEAR, 12, 31))
		ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE), errmsg("near is out of range"),
				errhint("Give a time in the years 1 to %d.", LAST_YEAR));
	return near;
}

SQL_FUNCTION(masm_log_time)
{
	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();

	text *line = PG_GETARG_TEXT_PP(0);
	TimestampTz instant;

	if (!log_time(VARDATA_ANY(line), VARSIZE_ANY_EXHDR(line), near_argument(fcinfo, 1),
				  date_order_argument(fcinfo, 2), &instant))
		PG_RETURN_NULL();
	PG_RETURN_TIMESTAMPTZ(instant);
}
