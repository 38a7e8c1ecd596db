/* Names that a person can read, for events and for states. */
#pragma once

#include "model/model.h"

/*
 * By event, from 1: distinct names, in which long templates have lost the header that they share.
 * Other names stay as they are.
 */
extern char **short_event_names(const Events *events);

/* By state: distinct names, taken from the states' events. */
extern char **state_names(const Model *model);

/* Like model_state_events, with each state's most frequent events first. */
extern StateEvents markov_events_by_visits(const Model *model);
