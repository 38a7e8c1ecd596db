/* Counts equal traces, by interning each as a string of varints. */
#include "base/base.h"

#include "base/counts.h"
#include "base/memory.h"
#include "base/varint.h"
#include "trace/traces.h"

/* In all the distinct traces together. No more would fit in the text form. */
#define MAX_VARIANT_BYTES 250000000

struct TracesBuilder
{
	Interner *variants;
	int64 *counts; /* by id in variants */
	int64 capacity;
	int64 bytes;
	StringInfoData pending;
};

TracesBuilder *
traces_builder_create(void)
{
	TracesBuilder *builder = alloc_zeroed(TracesBuilder, 1);

	builder->variants = interner_create();
	grow_array(builder->counts, builder->capacity, 1);
	initStringInfo(&builder->pending);
	return builder;
}

void
traces_builder_append(TracesBuilder *builder, int32 event)
{
	if (unlikely(builder->bytes + builder->pending.len >= MAX_VARIANT_BYTES))
		ereport(
			ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			errmsg("the distinct traces exceed %d MB", MAX_VARIANT_BYTES / 1000000),
			errhint("Take a sample of the traces, or use matrix_agg, which keeps only counts."));
	varint_append(&builder->pending, event);
}

void
traces_builder_end(TracesBuilder *builder, int64 count)
{
	StringInfo pending = &builder->pending;

	CHECK_FOR_INTERRUPTS();
	if (pending->len == 0)
		return;

	int32 id = intern(builder->variants, pending->data, pending->len);

	grow_array(builder->counts, builder->capacity, id + 1);
	if (builder->counts[id] == 0)
		builder->bytes += pending->len;
	builder->counts[id] = count_add(builder->counts[id], count);
	pending->len = 0;
}

void
traces_builder_add(TracesBuilder *builder, const int32 *events, int32 length, int64 count)
{
	for (int32 i = 0; i < length; i++)
		traces_builder_append(builder, events[i]);
	traces_builder_end(builder, count);
}

/* Events become their ids in `used`. */
static Variant
decode_variant(const Interned *encoded, int64 count, IntMap *used, int32 *events)
{
	Variant variant = {count, 0, events};

	for (const char *next = encoded->bytes; next < encoded->bytes + encoded->length;)
	{
		CHECK_FOR_INTERRUPTS();
		events[variant.length++] = intmap_id(used, varint_take(&next));
	}
	return variant;
}

Traces *
traces_builder_finish(const TracesBuilder *builder, char *const *names)
{
	Traces *traces = alloc_zeroed(Traces, 1);
	int32 *events = alloc_array(int32, builder->bytes);
	int64 event_count = 0;
	IntMap *used = intmap_create();

	intmap_insert(used, BOUNDARY);
	traces->variant_count = builder->variants->count;
	traces->variants = alloc_array(Variant, traces->variant_count);
	for (int32 id = 0; id < traces->variant_count; id++)
	{
		traces->variants[id] = decode_variant(&builder->variants->strings[id], builder->counts[id],
											  used, events + event_count);
		traces->trace_count = count_add(traces->trace_count, builder->counts[id]);
		event_count += traces->variants[id].length;
	}
	traces->events = events_subset(names, used);
	for (int64 i = 0; i < event_count; i++)
		events[i] = traces->events.renumbered[events[i]];
	traces_sort(traces);
	return traces;
}
