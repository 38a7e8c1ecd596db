/* Draws traces from a matrix, to stand in for those that it was counted from. */
#pragma once

#include "compress/draw.h"
#include "matrix/matrix.h"

/* A run of one event is cut to two, which is as much as a model can tell apart. */
extern Traces *draw_walks(const Matrix *matrix, pg_prng_state *random);
