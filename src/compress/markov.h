/* The method of "MASM: Markov Algorithm for inferring concise State Models", 3.4 and 3.5. */
#pragma once

#include "compress/plan.h"

/* Extends an empty plan until it has at most `max_states`. */
extern void merge_by_markov(MergePlan *plan, const Settings *settings, int32 max_states);
