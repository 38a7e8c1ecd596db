/* What differs between two matrices, by more than chance. */
#pragma once

#include "matrix/matrix.h"

typedef enum Period
{
	BEFORE,
	AFTER,
} Period;

/* One transition in both periods. Where it does not occur, its counts are 0. */
typedef struct Pairing
{
	int32 source; /* numbered as in the diff's events */
	int32 target;
	const Transition *in[2]; /* by Period */
	double probability[2];   /* NaN where the source does not occur */
} Pairing;

typedef enum ChangeKind
{
	CHANGE_NEW,
	CHANGE_GONE,
	CHANGE_MORE,
	CHANGE_LESS,
	CHANGE_SLOWER,
	CHANGE_FASTER,
} ChangeKind;

typedef enum Measure
{
	MEASURE_SHARE,   /* of the traces that take the transition */
	MEASURE_REPEATS, /* the mean count in those that do */
	MEASURE_P50,     /* durations, in microseconds */
	MEASURE_P95,
	MEASURE_MEAN,
} Measure;

typedef struct Change
{
	const Pairing *pairing;
	ChangeKind kind;
	Measure measure;
	double values[2]; /* of the measure, by Period */
	double effect;    /* their difference, as a share of the greater */
	double log_q;
} Change;

typedef struct Diff
{
	const Matrix *matrices[2];
	Events events; /* of either matrix */
	int32 pairing_count;
	Pairing *pairings; /* ordered by source, then target */

	/* Filled by diff_find_changes. A transition has at most one in counts and one in duration. */
	int32 change_count;
	Change *changes; /* the most important first */
} Diff;

extern const char *const change_names[];  /* by ChangeKind */
extern const char *const measure_names[]; /* by Measure */

/* It points to the matrices. */
extern Diff *diff_create(const Matrix *before, const Matrix *after);

/* The Jensen-Shannon divergence, in bits, of how the two periods' steps spread over transitions. */
extern double diff_drift(const Diff *diff);

/* With no traces on one side, every transition is new or gone, with a q-value of 0. */
extern void diff_find_changes(Diff *diff, double max_q);

static inline int64
diff_traces(const Diff *diff, Period period)
{
	return diff->matrices[period]->visits[BOUNDARY];
}

/* Of a period's traces, those that take the transition. */
static inline double
diff_share(const Diff *diff, const Pairing *pairing, Period period)
{
	return (double) pairing->in[period]->traces / (double) Max(diff_traces(diff, period), 1);
}

static inline bool
diff_has_empty_side(const Diff *diff)
{
	return diff_traces(diff, BEFORE) == 0 || diff_traces(diff, AFTER) == 0;
}

static inline bool
is_duration_change(const Change *change)
{
	return change->kind == CHANGE_SLOWER || change->kind == CHANGE_FASTER;
}
