/* Counts the events of one trace at a time, at a cost that ignores the number of event types. */
#pragma once

#include "base/memory.h"

typedef struct Bag
{
	int32 *counts; /* by event */
	int32 *events; /* those that occur, in order of first sight */
	int32 size;
} Bag;

static inline Bag
bag_create(int32 event_types)
{
	return (Bag){alloc_zeroed(int32, event_types + 1), alloc_array(int32, event_types + 2), 0};
}

/* Forgets the trace before. Events are numbered from 0 to event_types. */
static inline void
bag_fill(Bag *bag, const int32 *events, int32 length)
{
	int32 *counts = bag->counts;
	int32 size = 0;

	for (int32 i = 0; i < bag->size; i++)
		counts[bag->events[i]] = 0;
	for (int32 i = 0; i < length; i++)
	{
		bag->events[size] = events[i];
		size += counts[events[i]]++ == 0;
	}
	bag->size = size;
	CHECK_FOR_INTERRUPTS();
}
