/*
 * Gaussian elimination on a chain: an incomplete LU factorisation. It is exact for small chains and
 * for those with few cycles. For the others it drops the least likely moves that arise, and keeps
 * time and memory linear.
 */
#pragma once

#include "model/chain.h"

typedef struct Elimination Elimination;

/*
 * A row gains up to `fill` terms before it and keeps as many after it, at a cost of their square.
 * Terms below the negligible share of their row are dropped too.
 */
extern Elimination *eliminate(const Chain *chain, int32 fill, double negligible_share);

/* Turns the gain at each node into the expected gain from it, as far as the elimination is exact.
 */
extern void elimination_solve(const Elimination *elimination, double *values);
