/* Merges the states that cost least to merge. */
#pragma once

#include "compress/plan.h"

/*
 * Extends an empty plan until it has `max_states`, or each group is one state. Only events with
 * equal group_of[event], which is an event's number, come to share a state.
 */
extern void merge_by_least_risk(MergePlan *plan, const int32 *group_of, int32 max_states);
