/*
 * The event names of a value. An event's number is its name's place in byte order, from 1, so
 * equal contents give equal bytes. Number 0 stands for the start or the end of a trace.
 */
#pragma once

#include "base/interner.h"
#include "base/intmap.h"
#include "value/reader.h"

#define BOUNDARY 0
#define MAX_EVENT_TYPES 1000000

typedef struct Events
{
	int32 count;
	char **names; /* names[1] to names[count]; names[BOUNDARY] is NULL */

	/* After read_events: the present number of each event as the input numbered it. */
	int32 *renumbered;
} Events;

/* For names met in any order. The ids are event numbers too: id 0 is taken by BOUNDARY. */
extern Interner *event_interner_create(void);
extern int32 event_interner_insert(Interner *interner, const char *bytes, Size length);
extern int32 intern_new_successor(Interner *interner, int32 previous, const char *bytes,
								  Size length);

static inline int32
intern_event(Interner *interner, const char *bytes, Size length)
{
	int32 event = interner_find(interner, bytes, length);

	return likely(event >= 0) ? event : event_interner_insert(interner, bytes, length);
}

/* The same within a trace. Logs repeat themselves, so what followed last time is tried first. */
static pg_attribute_always_inline int32
intern_next_event(Interner *interner, int32 previous, const char *bytes, Size length)
{
	int32 event = interner->strings[previous].successor;
	const Interned *guess = &interner->strings[event];

	if (likely(guess->length == length && bytes_equal(guess->bytes, bytes, length)))
		return event;
	return intern_new_successor(interner, previous, bytes, length);
}

/* The interner's names by number, as they are now. */
extern char **interned_names(const Interner *interner);

/* The interner's number for each of these events, and BOUNDARY. */
extern int32 *intern_events(Interner *interner, const Events *events);

/* For looking names up: interner_find gives an event's number, or -1. */
extern Interner *events_index(const Events *events);

/* Orders names[1] to names[count], which differ. `renumbered` maps their old numbers to new. */
extern Events events_sort(char *const *names, int32 count);

/*
 * The events that are keys of `used`, whose first key is BOUNDARY, out of those that `names` names.
 * `renumbered` maps their ids in `used` to their new numbers.
 */
extern Events events_subset(char *const *names, const IntMap *used);

/* For each event of `from`, and BOUNDARY, its number in `to`, or -1. */
extern int32 *events_match(const Events *from, const Events *to);

/* Input may list the names in any order, since byte order changes with the encoding. */
extern Events read_events(Reader *reader, const char *key);
extern void write_events(Writer *writer, const char *key, const Events *events);

/* Reads the number of one of these events, which is at least `min`: BOUNDARY or 1. */
static inline int32
read_event(Reader *reader, const char *key, const Events *events, int32 min)
{
	return events->renumbered[read_int(reader, key, min, events->count)];
}
