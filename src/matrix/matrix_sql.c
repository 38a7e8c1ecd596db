/* The matrix type in SQL: its input and output, its tables, equality and the cast from traces. */
#include "base/base.h"

#include "base/rows.h"
#include "matrix/matrix.h"

VALUE_IO_FUNCTIONS(matrix);

SQL_FUNCTION(masm_transitions)
{
	const Matrix *matrix = value_unpack(&matrix_type, PG_GETARG_DATUM(0));
	Rows *rows = rows_begin(fcinfo);

	for (int32 i = 0; i < matrix->transition_count; i++)
	{
		const Transition *transition = &matrix->transitions[i];

		put_text(rows, matrix->events.names[transition->source]);
		put_text(rows, matrix->events.names[transition->target]);
		put_int64(rows, transition->count);
		put_float(rows, (double) transition->count / (double) matrix->visits[transition->source]);
		put_int64(rows, transition->traces);
		put_interval(rows, durations_mean(transition->durations));
		put_interval(rows, durations_quantile(transition->durations, 0.5));
		put_interval(rows, durations_quantile(transition->durations, 0.95));
		put_int64(rows, transition->squares);
		rows_end(rows);
	}
	return (Datum) 0;
}

SQL_FUNCTION(masm_summary)
{
	const Matrix *matrix = value_unpack(&matrix_type, PG_GETARG_DATUM(0));
	Rows *row = row_begin(fcinfo);
	int64 events = 0;

	for (int32 event = 1; event <= matrix->events.count; event++)
		events += matrix->visits[event];
	put_int64(row, matrix->visits[BOUNDARY]);
	put_int64(row, events);
	put_int32(row, matrix->events.count);
	put_int32(row, matrix->transition_count);
	put_int64(row, matrix->skipped);
	return row_result(row);
}

SQL_FUNCTION(masm_traces_to_matrix)
{
	return value_pack(&matrix_type,
					  matrix_from_traces(value_unpack(&traces_type, PG_GETARG_DATUM(0))));
}

/* Equal matrices of one format version have equal bytes. */
static bool
arguments_equal(FunctionCallInfo fcinfo)
{
	const bytea *a = PG_GETARG_BYTEA_PP(0);
	const bytea *b = PG_GETARG_BYTEA_PP(1);

	return VARSIZE_ANY_EXHDR(a) == VARSIZE_ANY_EXHDR(b) &&
		   memcmp(VARDATA_ANY(a), VARDATA_ANY(b), VARSIZE_ANY_EXHDR(a)) == 0;
}

SQL_FUNCTION(masm_matrix_equal)
{
	PG_RETURN_BOOL(arguments_equal(fcinfo));
}

SQL_FUNCTION(masm_matrix_not_equal)
{
	PG_RETURN_BOOL(!arguments_equal(fcinfo));
}
