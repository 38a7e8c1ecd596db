/* masm._recut: which stored traces of a key go, and which take their place. */
#include "base/base.h"

#include "utils/array.h"
#include "utils/timestamp.h"

#include "base/memory.h"
#include "base/rows.h"
#include "track/recut.h"

enum
{
	ARGUMENT_STORED,
	ARGUMENT_ADDED,
	ARGUMENT_REMOVED,
	ARGUMENT_IDLE,
	ARGUMENT_STARTS,
	ARGUMENT_CLOSED_BEFORE
};

typedef struct StoredTrace
{
	int64 length;
	bool stays;
} StoredTrace;

static StoredTrace *
add_stored(Recut *recut, ArrayType *array, int *count)
{
	Datum *values;

	deconstruct_array(array, ARR_ELEMTYPE(array), -1, false, TYPALIGN_INT, &values, NULL, count);

	StoredTrace *stored = alloc_zeroed(StoredTrace, *count);

	for (int i = 0; i < *count; i++)
	{
		const Steps *steps = value_unpack(&steps_type, values[i]);

		stored[i].length = steps->count;
		recut_add(recut, steps, i);
		pfree(steps->steps);
	}
	return stored;
}

/* Returns how many there are. */
static int64
add_changes(Recut *recut, FunctionCallInfo fcinfo, int argument, int32 origin)
{
	if (PG_ARGISNULL(argument))
		return 0;

	const Steps *steps = value_unpack(&steps_type, PG_GETARG_DATUM(argument));

	recut_add(recut, steps, origin);
	return steps->count;
}

/* Notes whether the trace is one that is stored already. */
static bool
keep_if_stored(const Steps *trace, StoredTrace *stored)
{
	int32 origin = trace->steps[0].origin;

	if (origin == ORIGIN_ADDED || stored[origin].length != trace->count)
		return false;
	for (int64 i = 1; i < trace->count; i++)
		if (trace->steps[i].origin != origin)
			return false;
	stored[origin].stays = true;
	return true;
}

static void
put_new_trace(Rows *rows, const Steps *trace, FunctionCallInfo fcinfo, int64 added_count)
{
	TimestampTz closed_before = PG_GETARG_TIMESTAMPTZ(ARGUMENT_CLOSED_BEFORE);
	MemoryContext caller = MemoryContextSwitchTo(rows->row_context);
	int64 added = 0, late = 0;

	for (const Step *step = trace->steps; step < trace->steps + trace->count; step++)
	{
		added += step->origin == ORIGIN_ADDED;
		late += step->origin == ORIGIN_ADDED && step->at < closed_before;
	}
	put_null(rows);
	put_int64(rows, trace->count);
	put_int64(rows, late);
	put_datum(rows, TimestampTzGetDatum(trace->steps[0].at));
	put_datum(rows, TimestampTzGetDatum(trace->steps[trace->count - 1].at));
	/* Most often a key's new rows are just one trace, which is packed already. */
	put_datum(rows, added == trace->count && added == added_count ? PG_GETARG_DATUM(ARGUMENT_ADDED)
																  : value_pack(&steps_type, trace));
	MemoryContextSwitchTo(caller);
	rows_end(rows);
}

static void
put_gone_trace(Rows *rows, int index, const StoredTrace *stored)
{
	put_int32(rows, index + 1);
	put_int64(rows, -stored[index].length);
	while (rows->filled < rows->columns->natts)
		put_null(rows);
	rows_end(rows);
}

SQL_FUNCTION(masm_recut)
{
	Rows *rows = rows_begin(fcinfo);
	Recut *recut = recut_create();
	const char *starts = string_argument(fcinfo, ARGUMENT_STARTS);
	int stored_count;
	Steps trace;

	require_argument(fcinfo, ARGUMENT_STORED, "stored");
	require_argument(fcinfo, ARGUMENT_IDLE, "idle_microseconds");
	require_argument(fcinfo, ARGUMENT_CLOSED_BEFORE, "closed_before");

	StoredTrace *stored = add_stored(recut, PG_GETARG_ARRAYTYPE_P(ARGUMENT_STORED), &stored_count);
	int64 added_count = add_changes(recut, fcinfo, ARGUMENT_ADDED, ORIGIN_ADDED);

	add_changes(recut, fcinfo, ARGUMENT_REMOVED, ORIGIN_REMOVED);
	recut_merge(recut);
	while (recut_next(recut, PG_GETARG_INT64(ARGUMENT_IDLE), starts, &trace))
		if (!keep_if_stored(&trace, stored))
			put_new_trace(rows, &trace, fcinfo, added_count);
	for (int i = 0; i < stored_count; i++)
		if (!stored[i].stays)
			put_gone_trace(rows, i, stored);
	return (Datum) 0;
}
