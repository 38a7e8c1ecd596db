/*
 * The steps that are in memory. Each trace has a chain of chunks in one arena, which holds its
 * encoded steps in order of arrival; a chunk ends with a zero byte and the offset of the next.
 */
#pragma once

#include "base/slots.h"
#include "trace/collect/step.h"

#define RECENT_TRACES 16384

typedef struct BufferedTrace
{
	Datum last[MAX_ORDER_COLUMNS];
	uint32 write; /* where the next step goes */
	uint32 limit; /* where the present chunk's link would go */
	uint32 step_count;
	int32 older; /* the trace that was added before this one, or -1 */
	int32 last_event;
	uint32 key_length;
	char key[FLEXIBLE_ARRAY_MEMBER]; /* the first chunk follows it */
} BufferedTrace;

typedef struct StepBuffer
{
	char *arena;
	Size used;
	Size capacity;
	Slots traces;   /* from a key's hash to its offset in the arena */
	Slot *recent;   /* for many traces: by the hash of its bytes, one that was seen lately */
	int32 newest;   /* the trace that was added last, or -1 */
	int32 current;  /* the trace of the last step */
	uint32 longest; /* about the most steps in one trace */
	int64 lookups;  /* how often neither `current` nor `recent` had the trace */
	Size footprint; /* memory in use, and what sorting the longest trace will take */
} StepBuffer;

extern void buffer_init(StepBuffer *buffer);
extern void buffer_empty(StepBuffer *buffer);

/* The offset of the trace, which is added if it is new. `hash` is from hash_key_bytes. */
extern int32 buffer_look_up(StepBuffer *buffer, const Layout *layout, Datum value, uint32 hash);
extern BufferedTrace *buffer_add_chunk(StepBuffer *buffer, Size needed);

/* Sends each trace to the sink whole: in the order of compare_keys, or else with no key hashes. */
extern void buffer_scan(const StepBuffer *buffer, Layout *layout, bool in_key_order,
						StepSink *sink);

static inline BufferedTrace *
buffered_trace(const StepBuffer *buffer, int32 offset)
{
	return (BufferedTrace *) (buffer->arena + offset);
}

static pg_attribute_always_inline bool
trace_has_key(const StepBuffer *buffer, const Layout *layout, int32 offset, Datum key)
{
	const BufferedTrace *trace = buffered_trace(buffer, offset);
	uint32 length;

	if (layout->key.by_value)
		return load64(trace->key) == key;

	const char *bytes = column_bytes(&layout->key, key, &length);

	return trace->key_length == length && bytes_equal(trace->key, bytes, length);
}

static pg_attribute_always_inline int32
find_trace(StepBuffer *buffer, const Layout *layout, Datum key)
{
	if (likely(buffer->used > 0) && trace_has_key(buffer, layout, buffer->current, key))
		return buffer->current;

	uint32 hash = hash_key_bytes(layout, key);
	Slot *recent = buffer->recent ? &buffer->recent[hash % RECENT_TRACES] : NULL;

	if (recent && recent->hash == hash && trace_has_key(buffer, layout, recent->value, key))
		return recent->value;

	int32 offset = buffer_look_up(buffer, layout, key, hash);

	if (recent)
		*recent = (Slot){hash, offset};
	return offset;
}

/* Makes the key's trace the current one. */
static pg_attribute_always_inline BufferedTrace *
buffer_seek(StepBuffer *buffer, const Layout *layout, Datum key)
{
	buffer->current = find_trace(buffer, layout, key);
	return buffered_trace(buffer, buffer->current);
}

/* `trace` is the current one. */
static pg_attribute_always_inline void
buffer_append(StepBuffer *buffer, const Layout *layout, BufferedTrace *trace, const Step *step)
{
	Size size = step_size(layout, step, trace->last);

	if (unlikely(trace->write + size > trace->limit))
		trace = buffer_add_chunk(buffer, size);

	char *to = buffer->arena + trace->write;

	trace->write += size;
	trace->step_count++;
	trace->last_event = step->event;
	step_encode(layout, step, trace->last, to);
}
