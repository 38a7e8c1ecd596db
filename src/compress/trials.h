/*
 * Valid traces and their mutants, reduced to what a compressed model could tell apart.
 *
 * Merging only adds paths. So whether a model accepts a trace depends only on the trace's gaps:
 * those of its transitions that the matrix lacks.
 */
#pragma once

#include "compress/draw.h"
#include "matrix/matrix.h"

typedef struct Gap
{
	int32 source;
	int32 target;
} Gap;

/* A trace with gaps, all between events that the matrix has. */
typedef struct Trial
{
	bool valid;
	int64 count;
	int64 first_gap;
	int64 end_gap;
} Trial;

typedef struct Trials
{
	int64 total[2];   /* by validity */
	int64 gapless[2]; /* every model accepts these */
	Trial *items;
	int32 count;
	Gap *gaps;
} Trials;

/*
 * The valid traces are weights[v] copies of each variant v, or all if `weights` is NULL. No mutant
 * is any of `traces`. With no traces, they are drawn from the matrix.
 */
extern Trials *make_trials(const Matrix *matrix, const Traces *traces, const int64 *weights,
						   pg_prng_state random);
