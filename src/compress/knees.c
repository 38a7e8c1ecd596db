/*
 * Finds the knees of a curve. It is simplified to a few straight lines, as Douglas and Peucker do
 * it, and the knees are the corners where those bend down most.
 */
#include "base/base.h"

#include <math.h>

#include "base/memory.h"
#include "compress/knees.h"

#define MOST_KNEES 3

/* The least bend that counts, as a share of the accuracy that the whole curve spans. */
#define LEAST_BEND 0.04

#define ROUNDING 1e-9

static double
accuracy_at(Curve curve, int32 point)
{
	return accuracy_of(&curve.points[point].figures);
}

/* How far a point lies above the line between two others. */
static double
height(Curve curve, int32 point, int32 left, int32 right)
{
	const CurvePoint *points = curve.points;
	double along = (double) (points[left].states - points[point].states) /
				   (points[left].states - points[right].states);

	return accuracy_at(curve, point) - (1 - along) * accuracy_at(curve, left) -
		   along * accuracy_at(curve, right);
}

static void
mark_corners(Curve curve, int32 left, int32 right, double tolerance, bool *corner)
{
	int32 farthest = left;
	double distance = tolerance;

	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	for (int32 point = left + 1; point < right; point++)
		if (fabs(height(curve, point, left, right)) > distance)
		{
			farthest = point;
			distance = fabs(height(curve, point, left, right));
		}
	if (farthest == left)
		return;
	corner[farthest] = true;
	mark_corners(curve, left, farthest, tolerance, corner);
	mark_corners(curve, farthest, right, tolerance, corner);
}

/* Two knees a step apart would be one bend. The point is not an end. */
static bool
is_near_knee(Curve curve, int32 point)
{
	return curve.points[point - 1].knee || curve.points[point].knee || curve.points[point + 1].knee;
}

/* Marks the sharpest corner that is not at a knee yet, if any is sharp enough. */
static void
mark_sharpest(Curve curve, const bool *corner, double tolerance)
{
	int32 left = 0;
	int32 middle = 0;
	int32 sharpest = 0;
	double bend = tolerance;

	for (int32 right = 1; right < curve.count; right++)
	{
		if (!corner[right])
			continue;
		if (middle > 0 && !is_near_knee(curve, middle) && height(curve, middle, left, right) > bend)
		{
			sharpest = middle;
			bend = height(curve, middle, left, right);
		}
		left = middle;
		middle = right;
	}
	curve.points[sharpest].knee = sharpest > 0;
}

int32
mark_knees(Curve curve)
{
	int32 last = curve.count - 1;
	int32 best = 0;
	double best_height = ROUNDING;
	double lowest = accuracy_at(curve, 0);
	double highest = lowest;
	double tolerance;
	bool *corner = alloc_zeroed(bool, curve.count);

	for (int32 point = 1; point <= last; point++)
	{
		lowest = Min(lowest, accuracy_at(curve, point));
		highest = Max(highest, accuracy_at(curve, point));
		if (height(curve, point, 0, last) > best_height)
		{
			best = point;
			best_height = height(curve, point, 0, last);
		}
	}

	tolerance = Max(LEAST_BEND * (highest - lowest), ROUNDING);
	corner[best] = corner[last] = true;
	curve.points[best].knee = best > 0;
	mark_corners(curve, 0, best, tolerance, corner);
	mark_corners(curve, best, last, tolerance, corner);
	for (int knees = best > 0; knees < MOST_KNEES; knees++)
		mark_sharpest(curve, corner, tolerance);
	return best == 0 && accuracy_at(curve, last) >= accuracy_at(curve, 0) ? last : best;
}
