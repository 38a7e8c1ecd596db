#include "base/base.h"

#include "base/counts.h"

void
count_overflow(void)
{
	ereport(
		ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
		errmsg("a count exceeds the range of bigint"),
		errhint("Check that the values came from real logs, and were not added to themselves."));
}
