/* Shortens the names of events that are long templates. */
#pragma once

#include "value/events.h"

/*
 * By event, from 1: distinct names, in which long templates have lost the header that they share.
 * Other names stay as they are.
 */
extern char **short_event_names(const Events *events);
