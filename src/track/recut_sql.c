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
put_new_trace(Rows *rows, const Steps *trace, TimestampTz closed_before)
{
	MemoryContext caller = MemoryContextSwitchTo(rows->row_context);
	int64 late = 0;

	for (int64 i = 0; i < trace->count && trace->steps[i].at < closed_before; i++)
		late += trace->steps[i].origin == ORIGIN_ADDED;
	put_null(rows);
	put_int64(rows, trace->count);
	put_int64(rows, late);
	put_datum(rows, TimestampTzGetDatum(trace->steps[0].at));
	put_datum(rows, TimestampTzGetDatum(trace->steps[trace->count - 1].at));
	put_datum(rows, value_pack(&steps_type, trace));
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

	if (!PG_ARGISNULL(ARGUMENT_ADDED))
		recut_add(recut, value_unpack(&steps_type, PG_GETARG_DATUM(ARGUMENT_ADDED)), ORIGIN_ADDED);
	if (!PG_ARGISNULL(ARGUMENT_REMOVED))
		recut_add(recut, value_unpack(&steps_type, PG_GETARG_DATUM(ARGUMENT_REMOVED)),
				  ORIGIN_REMOVED);
	recut_merge(recut);
	while (recut_next(recut, PG_GETARG_INT64(ARGUMENT_IDLE), starts, &trace))
		if (!keep_if_stored(&trace, stored))
			put_new_trace(rows, &trace, PG_GETARG_TIMESTAMPTZ(ARGUMENT_CLOSED_BEFORE));
	for (int i = 0; i < stored_count; i++)
		if (!stored[i].stays)
			put_gone_trace(rows, i, stored);
	return (Datum) 0;
}
