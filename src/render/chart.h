/* Draws accuracy against compression as SVG. */
#pragma once

#include "compress/curve.h"

/* The curve has at least one point. */
extern char *curve_to_svg(Curve curve, const char *subtitle);
