/* Accuracy against size, a point for each model of a plan. */
#pragma once

#include "compress/figures.h"
#include "compress/plan.h"
#include "compress/trials.h"

typedef struct CurvePoint
{
	int32 states;
	double compression;
	Figures figures;
	bool knee;
} CurvePoint;

/* It begins with the uncompressed model. */
typedef struct Curve
{
	CurvePoint *points;
	int32 count;
} Curve;

typedef struct Limits
{
	int32 max_states;    /* 0 for none */
	double min_accuracy; /* NaN for none */
} Limits;

typedef enum StopRule
{
	STOP_SMALLEST_MODEL,
	STOP_MAX_STATES,
	STOP_MIN_ACCURACY,
} StopRule;

typedef struct Stop
{
	int32 step;
	StopRule rule;
} Stop;

/* Its knees are not marked yet. */
extern Curve measure_curve(const MergePlan *plan, const Trials *trials);

/* The first model within max_states, or the last before one below min_accuracy. */
extern Stop find_stop(Curve curve, Limits limits);

static inline double
compression_of(int32 states, int32 uncompressed)
{
	return (double) (uncompressed - states) / uncompressed;
}
