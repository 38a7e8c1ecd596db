/* The matrix type: how often each event follows each other one. Only what occurs is kept. */
#pragma once

#include "matrix/durations.h"
#include "trace/traces.h"

#define MAX_TRANSITIONS 10000000

typedef struct Transition
{
	int32 source; /* an event's number; BOUNDARY is the start of a trace */
	int32 target; /* BOUNDARY is its end */
	int64 count;
	int64 traces;         /* that take it */
	int64 squares;        /* the sum, over traces, of the square of the count in each */
	Durations *durations; /* NULL unless the matrix is timed and neither side is BOUNDARY */
} Transition;

/*
 * Each event is left as often as it is entered, and lies on a path from the start to the end.
 * All the counts together fit an int64. An empty matrix has no events and no transitions.
 */
typedef struct Matrix
{
	Events events;
	int32 transition_count;
	Transition *transitions; /* ordered by source, then target */
	int32 *row_start;        /* those from s are row_start[s] up to row_start[s + 1] */
	int64 *visits;           /* by event; visits[BOUNDARY] is the number of traces */
	bool timed;              /* some transition has durations */
	int64 skipped;           /* rows with a NULL trace or event */
	Writer *stored;          /* see matrix_keep_stored_form */
} Matrix;

extern const ValueType matrix_type;

/* For a type that holds a matrix. They go inside a record. */
extern Matrix *read_matrix(Reader *reader);
extern void write_matrix(Writer *writer, const Matrix *matrix);

/* Writes the matrix now, so that each of many values that hold it is stored with a mere copy. */
extern void matrix_keep_stored_form(Matrix *matrix);

/*
 * Given the events and the transitions in any order, fills in the rest. Returns NULL, or else
 * a phrase that says why no traces could have given these counts.
 */
extern const char *matrix_complete(Matrix *matrix);

/* NULL if the transition does not occur, or either number is -1. */
extern const Transition *matrix_find(const Matrix *matrix, int32 source, int32 target);

extern Matrix *matrix_from_traces(const Traces *traces);
