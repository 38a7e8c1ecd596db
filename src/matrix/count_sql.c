/* The end of matrix_agg over rows: counts the traces that the collector has put in order. */
#include "base/base.h"

#include "utils/timestamp.h"

#include "matrix/tally.h"
#include "trace/collect/finish.h"

typedef struct Counting
{
	Tally *tally;
	Timestamp previous_time;
} Counting;

static void
count_steps(void *state, const Step *steps, int64 count, bool ends_trace)
{
	Tally *tally = ((Counting *) state)->tally;

	for (int64 i = 0; i < count; i++)
		tally_event(tally, steps[i].event);
	if (ends_trace)
		tally_end_trace(tally, 1);
}

static void
count_timed_steps(void *state, const Step *steps, int64 count, bool ends_trace)
{
	Counting *counting = state;
	Tally *tally = counting->tally;

	for (int64 i = 0; i < count; i++)
	{
		Timestamp time = DatumGetTimestamp(steps[i].order[0]);
		bool is_first = tally->previous == BOUNDARY;
		int32 cell = tally_event(tally, steps[i].event);

		if (TIMESTAMP_NOT_FINITE(time))
			ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
					errmsg("a position is an infinite timestamp, which gives no duration"),
					errhint("Leave such rows out with FILTER (WHERE isfinite(...))."));
		if (!is_first)
			tally_add_duration(tally, cell, (uint64) time - (uint64) counting->previous_time);
		counting->previous_time = time;
	}
	if (ends_trace)
		tally_end_trace(tally, 1);
}

SQL_FUNCTION(masm_collected_matrix)
{
	Collector *collector = (Collector *) PG_GETARG_POINTER(0);
	Counting counting = {.tally = tally_create()};

	aggregate_context(fcinfo);
	collector_finish(collector,
					 collector->workspace->layout->timed ? count_timed_steps : count_steps,
					 &counting);
	counting.tally->skipped = collector->skipped;
	return value_pack(&matrix_type, tally_finish(counting.tally, collector_names(collector)));
}
