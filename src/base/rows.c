#include "base/base.h"

#include <math.h>

#include "access/htup_details.h"
#include "utils/builtins.h"
#include "utils/timestamp.h"
#include "utils/tuplestore.h"

#include "base/memory.h"
#include "base/rows.h"
#include "base/text_array.h"

static Rows *
rows_create(TupleDesc columns, Tuplestorestate *store, MemoryContext row_context)
{
	Rows *rows = alloc_array(Rows, 1);

	*rows = (Rows){.columns = columns,
				   .store = store,
				   .values = alloc_array(Datum, columns->natts),
				   .nulls = alloc_array(bool, columns->natts),
				   .row_context = row_context};
	return rows;
}

Rows *
rows_begin(FunctionCallInfo fcinfo)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;

	/* The caller's description also covers a set of one column. */
	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
	return rows_create(result->setDesc, result->setResult, new_context("masm row"));
}

void
rows_end(Rows *rows)
{
	Assert(rows->filled == rows->columns->natts);
	tuplestore_putvalues(rows->store, rows->columns, rows->values, rows->nulls);
	rows->filled = 0;
	MemoryContextReset(rows->row_context);
	CHECK_FOR_INTERRUPTS();
}

Rows *
row_begin(FunctionCallInfo fcinfo)
{
	TupleDesc columns;

	if (get_call_result_type(fcinfo, NULL, &columns) != TYPEFUNC_COMPOSITE)
		elog(ERROR, "the function is not declared to return a row");
	return rows_create(BlessTupleDesc(columns), NULL, CurrentMemoryContext);
}

Datum
row_result(Rows *rows)
{
	Assert(rows->filled == rows->columns->natts);
	rows->filled = 0;
	return HeapTupleGetDatum(heap_form_tuple(rows->columns, rows->values, rows->nulls));
}

static void
put(Rows *rows, Datum value, bool is_null)
{
	if (rows->filled >= rows->columns->natts)
		elog(ERROR, "the library and the installed SQL of masm are of different versions");
	rows->values[rows->filled] = value;
	rows->nulls[rows->filled++] = is_null;
}

void
put_datum(Rows *rows, Datum value)
{
	put(rows, value, false);
}

void
put_null(Rows *rows)
{
	put(rows, (Datum) 0, true);
}

void
put_bool(Rows *rows, bool value)
{
	put_datum(rows, BoolGetDatum(value));
}

void
put_int32(Rows *rows, int32 value)
{
	put_datum(rows, Int32GetDatum(value));
}

void
put_int64(Rows *rows, int64 value)
{
	put_datum(rows, Int64GetDatum(value));
}

void
put_float(Rows *rows, double value)
{
	put(rows, Float8GetDatum(value), isnan(value));
}

void
put_interval(Rows *rows, double microseconds)
{
	Interval *interval = MemoryContextAllocZero(rows->row_context, sizeof(Interval));

	if (!isnan(microseconds))
		interval->time = FLOAT8_FITS_IN_INT64(microseconds) ? llround(microseconds) : PG_INT64_MAX;
	put(rows, IntervalPGetDatum(interval), isnan(microseconds));
}

void
put_text(Rows *rows, const char *string)
{
	MemoryContext caller = MemoryContextSwitchTo(rows->row_context);

	put(rows, string ? CStringGetTextDatum(string) : (Datum) 0, string == NULL);
	MemoryContextSwitchTo(caller);
}

void
put_texts(Rows *rows, char *const *strings, const int32 *picks, int64 count)
{
	MemoryContext caller = MemoryContextSwitchTo(rows->row_context);

	put_datum(rows, PointerGetDatum(text_array_build(strings, picks, count)));
	MemoryContextSwitchTo(caller);
}
