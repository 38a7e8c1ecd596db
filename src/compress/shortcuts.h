/* Estimates which new transitions appear when a trace loses a section. */
#pragma once

#include "compress/flow.h"

/*
 * Sets the weight from a to b to how often deleting one section joins them: the sum over x of
 * count(a, x) count(x, b) / sections(x). The flow must be uncompressed.
 */
extern void add_shortcuts(Flow *flow);
