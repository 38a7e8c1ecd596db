/* Lists of events as SQL arrays. */
#pragma once

#include "utils/array.h"

#include "value/events.h"

/* A text[] of the events' names, in which BOUNDARY is NULL. */
extern ArrayType *event_array(const Events *events, const int32 *list, int32 count);
