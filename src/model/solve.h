/* Solves the linear system of an absorbing chain. */
#pragma once

#include "model/chain.h"

/* By node: the expected sum of the gains of the nodes visited from there on, itself included. */
extern double *expected_gains(const Chain *chain, const double *gains);
