/* Names that a person can read for states. */
#pragma once

#include "model/model.h"

/* By state: distinct names, taken from the states' events. */
extern char **state_names(const Model *model);

/* Like model_state_events, with each state's most frequent events first. */
extern StateEvents markov_events_by_visits(const Model *model);
