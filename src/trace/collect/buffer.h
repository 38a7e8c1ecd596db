/*
 * The steps that are in memory. Each trace has a chain of chunks in one arena, which holds its
 * encoded steps in order of arrival; a chunk ends with a zero byte and the offset of the next.
 */
#pragma once

#include "base/slots.h"
#include "trace/collect/step.h"

typedef struct BufferedTrace
{
	Datum last[MAX_ORDER_COLUMNS];
	uint32 write; /* where the next step goes */
	uint32 limit; /* where the present chunk's link would go */
	uint32 step_count;
	int32 older; /* the trace that was added before this one, or -1 */
	uint32 key_length;
	char key[FLEXIBLE_ARRAY_MEMBER]; /* the first chunk follows it */
} BufferedTrace;

typedef struct StepBuffer
{
	char *arena;
	Size used;
	Size capacity;
	Slots traces;   /* from a key's hash to its offset in the arena */
	int32 newest;   /* the trace that was added last, or -1 */
	int32 current;  /* the trace of the last step, or -1 */
	uint32 longest; /* about the most steps in one trace */
	Size footprint; /* memory in use, and what sorting the longest trace will take */
} StepBuffer;

extern void buffer_init(StepBuffer *buffer);
extern void buffer_empty(StepBuffer *buffer);
extern int32 buffer_add_trace(StepBuffer *buffer, const TraceKey *key);
extern BufferedTrace *buffer_add_chunk(StepBuffer *buffer, Size needed);

/* Sends each trace to the sink whole: in the order of compare_keys, or else with no key hashes. */
extern void buffer_scan(const StepBuffer *buffer, Layout *layout, bool in_key_order,
						StepSink *sink);

static inline BufferedTrace *
buffered_trace(const StepBuffer *buffer, int32 offset)
{
	return (BufferedTrace *) (buffer->arena + offset);
}

static inline TraceKey
buffered_key(const StepBuffer *buffer, int32 offset)
{
	const BufferedTrace *trace = buffered_trace(buffer, offset);

	return (TraceKey){trace->key, trace->key_length, 0};
}

static pg_attribute_always_inline int32
buffer_find_trace(StepBuffer *buffer, const Layout *layout, Datum value)
{
	TraceKey key;
	TraceKey known;
	int32 offset = buffer->current;

	key.bytes = column_bytes(&layout->key, &value, &key.length);
	if (offset >= 0 && (known = buffered_key(buffer, offset), same_bytes(&key, &known)))
		return offset;

	key.hash = hash_key(layout, &key, value);
	for (Probe probe = slots_probe(key.hash); (offset = slots_next(&buffer->traces, &probe)) >= 0;)
	{
		known = buffered_key(buffer, offset);
		if (same_bytes(&key, &known) ||
			(!layout->key_is_bitwise && keys_equal_by_type(layout, &key, &known)))
			return offset;
	}
	return buffer_add_trace(buffer, &key);
}

static pg_attribute_always_inline void
buffer_append(StepBuffer *buffer, const Layout *layout, Datum key, const Step *step)
{
	buffer->current = buffer_find_trace(buffer, layout, key);

	BufferedTrace *trace = buffered_trace(buffer, buffer->current);
	Size size = step_size(layout, step, trace->last);

	if (unlikely(trace->write + size > trace->limit))
		trace = buffer_add_chunk(buffer, size);

	char *to = buffer->arena + trace->write;

	trace->write += size;
	trace->step_count++;
	step_encode(layout, step, trace->last, to);
}
