/* Finds the knees of a curve: the sizes past which accuracy falls clearly faster. */
#pragma once

#include "compress/curve.h"

/*
 * Marks them, and returns the best: the point highest above the line between the curve's ends.
 * If none is above it, that is an end, and no knee: the smallest model if it loses no accuracy,
 * or else the uncompressed one.
 */
extern int32 mark_knees(Curve curve);
