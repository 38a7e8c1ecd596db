/* The traces type: the distinct traces of a log, with how often each occurs. */
#pragma once

#include "value/events.h"
#include "value/value.h"

typedef struct Variant
{
	int64 count;   /* at least 1 */
	int32 length;  /* at least 1 */
	int32 *events; /* numbers from 1 */
} Variant;

typedef struct Traces
{
	Events events; /* each occurs in some variant */
	int32 variant_count;
	Variant *variants; /* distinct, in lexicographic order */
	int64 trace_count; /* the sum of the variants' counts; their events' sum fits an int64 too */
	int64 skipped;     /* rows with a NULL trace or event */
} Traces;

extern const ValueType traces_type;

/* Puts the variants in their order. */
extern void traces_sort(Traces *traces);

/* Makes a Traces from traces given in any order. */
typedef struct TracesBuilder TracesBuilder;

/* It allocates in the context that is current now, whichever is current later. */
extern TracesBuilder *traces_builder_create(void);

/* Adds `count` copies of a trace. The caller numbers events as it likes, from 1. */
extern void traces_builder_add(TracesBuilder *builder, const int32 *events, int32 length,
							   int64 count);

/* The same an event at a time. A trace with no events is not added. */
extern void traces_builder_append(TracesBuilder *builder, int32 event);
extern void traces_builder_end(TracesBuilder *builder, int64 count);

/*
 * names[n] is the name of the caller's event n; those that no trace used are left out.
 * The builder stays usable.
 */
extern Traces *traces_builder_finish(const TracesBuilder *builder, char *const *names);

/* Each NULL in an array of events is a skipped row, and so is an array with no elements at all. */
static inline int32
skipped_in_array(int32 elements, int32 events)
{
	return Max(elements, 1) - events;
}
