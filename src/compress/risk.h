/* What a merge costs: the mutants that it would let in, and a little for the likelihood lost. */
#pragma once

#include "compress/flow.h"

typedef struct Risk Risk;

/* The flow's weights must be its shortcuts. It may be merged later. */
extern Risk *risk_create(const Flow *flow);

/* Chooses the state whose merges are priced next. Call it again after the flow changes. */
extern void risk_consider(Risk *risk, int32 state);

/* It stops adding up once the cost is `enough` to rule the merge out. */
extern double risk_of_merge(const Risk *risk, int32 partner, double enough);
