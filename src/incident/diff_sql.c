/* diff and drift in SQL. */
#include "base/base.h"

#include <float.h>
#include <math.h>

#include "incident/diff_sql.h"
#include "incident/change_sentences.h"

static Diff *
pair_arguments(FunctionCallInfo fcinfo, int first)
{
	return diff_create(value_unpack(&matrix_type, PG_GETARG_DATUM(first)),
					   value_unpack(&matrix_type, PG_GETARG_DATUM(first + 1)));
}

Diff *
diff_of_arguments(FunctionCallInfo fcinfo, int first)
{
	double max_q = PG_GETARG_FLOAT8(first + 2);

	require_range("max_q", max_q, 0, 1);

	Diff *diff = pair_arguments(fcinfo, first);

	diff_find_changes(diff, max_q);
	return diff;
}

void
put_change(Rows *rows, const Diff *diff, const Change *change)
{
	put_text(rows, diff->events.names[change->pairing->source]);
	put_text(rows, diff->events.names[change->pairing->target]);
	put_text(rows, change_names[change->kind]);
	/* Arithmetic on a denormal number would raise an underflow error in the caller's query. */
	put_float(rows, change->log_q > log(DBL_MIN) ? exp(change->log_q) : 0);
	put_float(rows, change->effect);
}

static void
put_both_periods(Rows *rows, const Pairing *pairing)
{
	for (Period period = BEFORE; period <= AFTER; period++)
		put_int64(rows, pairing->in[period]->count);
	for (Period period = BEFORE; period <= AFTER; period++)
		put_float(rows, pairing->probability[period]);
	for (Period period = BEFORE; period <= AFTER; period++)
		put_int64(rows, pairing->in[period]->traces);
	for (Period period = BEFORE; period <= AFTER; period++)
		put_interval(rows, durations_quantile(pairing->in[period]->durations, 0.5));
}

SQL_FUNCTION(masm_diff)
{
	const Diff *diff = diff_of_arguments(fcinfo, 0);
	Rows *rows = rows_begin(fcinfo);

	for (int32 i = 0; i < diff->change_count; i++)
	{
		const Change *change = &diff->changes[i];
		MemoryContext caller = MemoryContextSwitchTo(rows->row_context);

		put_int32(rows, i + 1);
		put_change(rows, diff, change);
		put_both_periods(rows, change->pairing);
		put_text(rows, explain_change(diff, change));
		MemoryContextSwitchTo(caller);
		rows_end(rows);
	}
	return (Datum) 0;
}

SQL_FUNCTION(masm_drift)
{
	PG_RETURN_FLOAT8(diff_drift(pair_arguments(fcinfo, 0)));
}
