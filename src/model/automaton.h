/* Puts a prefix tree or an IOLTS together from its edges. */
#pragma once

#include "model/model.h"

/*
 * Takes over the edges, which come in any order and whose counts together fit an int64. It works
 * out visits, ends and probabilities. `traces` is how many traces the counts come from.
 */
extern Model *automaton_create(ModelKind kind, Events events, int32 state_count, Edge *edges,
							   int32 edge_count, int64 traces);

/* Refuses a model past MAX_STATES or MAX_EDGES. */
extern void require_model_size(int64 states, int64 edges);
