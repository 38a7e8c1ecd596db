/* The end of matrix_agg over rows: counts the traces that the collector has put in order. */
#include "base/base.h"

#include "utils/timestamp.h"

#include "matrix/tally.h"
#include "trace/collect/finish.h"

static void
count_steps(void *tally, const Step *steps, int64 count, bool ends_trace)
{
	for (int64 i = 0; i < count; i++)
		tally_event(tally, steps[i].event);
	if (ends_trace)
		tally_end_trace(tally, 1);
}

static void
count_timed_steps(void *tally, const Step *steps, int64 count, bool ends_trace)
{
	for (int64 i = 0; i < count; i++)
	{
		Timestamp time = DatumGetTimestamp(steps[i].order[0]);

		if (TIMESTAMP_NOT_FINITE(time))
			ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
					errmsg("a position is an infinite timestamp, which gives no duration"),
					errhint("Leave such rows out with FILTER (WHERE isfinite(...))."));
		tally_timed_event(tally, steps[i].event, time);
	}
	if (ends_trace)
		tally_end_trace(tally, 1);
}

SQL_FUNCTION(masm_collected_matrix)
{
	Collector *collector = (Collector *) PG_GETARG_POINTER(0);
	Tally *tally = tally_create();

	aggregate_context(fcinfo);
	collector_finish(collector,
					 collector->workspace->layout->timed ? count_timed_steps : count_steps, tally);
	tally->skipped = collector->skipped;
	return value_pack(&matrix_type, tally_finish(tally, collector_names(collector)));
}
