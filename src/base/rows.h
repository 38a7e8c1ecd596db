/* Returning rows: put each column in order, then end the row. */
#pragma once

#include "funcapi.h"

typedef struct Rows
{
	TupleDesc columns;
	Tuplestorestate *store; /* NULL when the function returns one row */
	Datum *values;
	bool *nulls;
	int filled;
	MemoryContext row_context; /* holds the values of one row */
} Rows;

/* For a set-returning function. Call rows_end after each row, and return (Datum) 0. */
extern Rows *rows_begin(FunctionCallInfo fcinfo);
extern void rows_end(Rows *rows);

/* For a function that returns one row: return what row_result gives. */
extern Rows *row_begin(FunctionCallInfo fcinfo);
extern Datum row_result(Rows *rows);

extern void put_datum(Rows *rows, Datum value);
extern void put_null(Rows *rows);
extern void put_bool(Rows *rows, bool value);
extern void put_int32(Rows *rows, int32 value);
extern void put_int64(Rows *rows, int64 value);

/* NaN becomes NULL. */
extern void put_float(Rows *rows, double value);
extern void put_interval(Rows *rows, double microseconds);

/* A NULL pointer becomes NULL. */
extern void put_text(Rows *rows, const char *string);

/* A text[] of strings[picks[0]], strings[picks[1]]..., or of the first `count` if picks is NULL. */
extern void put_texts(Rows *rows, char *const *strings, const int32 *picks, int64 count);
