#include "base/base.h"

#include "base/memory.h"
#include "base/sort.h"
#include "trace/collect/buffer.h"

#define INITIAL_ARENA 256
#define FIRST_CHUNK 40
#define MIN_CHUNK 48
#define MAX_CHUNK 4096
#define LINK_SIZE (1 + sizeof(uint32))

/* Two decoded copies of a step, and some room for a position that is passed by reference. */
#define SORT_BYTES_PER_STEP (2 * sizeof(Step) + 16)
#define SORT_BYTES_PER_TRACE (2 * sizeof(uint64))

/* How many traces ahead a scan in key order asks for memory. */
#define PREFETCH_DISTANCE 8

void
buffer_init(StepBuffer *buffer)
{
	*buffer = (StepBuffer){.arena = palloc(INITIAL_ARENA), .capacity = INITIAL_ARENA, .newest = -1};
	slots_init(&buffer->traces);
}

void
buffer_empty(StepBuffer *buffer)
{
	MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(buffer->arena));

	pfree(buffer->arena);
	pfree(buffer->traces.slots);
	if (buffer->recent)
		pfree(buffer->recent);
	buffer_init(buffer);
	MemoryContextSwitchTo(caller);
}

static uint32
allocate(StepBuffer *buffer, Size size)
{
	Size offset = buffer->used;

	buffer->used += MAXALIGN(size);
	if (buffer->used > PG_INT32_MAX)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("the rows of one window frame exceed 2 GB"),
				errhint("Use GROUP BY, where masm spills to disk."));
	if (buffer->used > buffer->capacity)
	{
		buffer->capacity = pg_nextpower2_size_t(buffer->used);
		buffer->arena = repalloc_huge(buffer->arena, buffer->capacity);
	}
	buffer->footprint = buffer->used + slots_memory(&buffer->traces) +
						buffer->traces.count * SORT_BYTES_PER_TRACE +
						buffer->longest * SORT_BYTES_PER_STEP;
	return offset;
}

static TraceKey
buffered_key(const StepBuffer *buffer, int32 offset)
{
	const BufferedTrace *trace = buffered_trace(buffer, offset);

	return (TraceKey){trace->key, trace->key_length, 0};
}

static uint32
first_chunk(int32 offset, uint32 key_length)
{
	return offset + offsetof(BufferedTrace, key) + key_length;
}

static int32
add_trace(StepBuffer *buffer, const TraceKey *key)
{
	int32 offset = (int32) allocate(buffer, first_chunk(0, key->length) + FIRST_CHUNK + LINK_SIZE);
	BufferedTrace *trace = buffered_trace(buffer, offset);

	*trace = (BufferedTrace){.write = first_chunk(offset, key->length),
							 .limit = buffer->used - LINK_SIZE,
							 .older = buffer->newest,
							 .key_length = key->length};
	memcpy(trace->key, key->bytes, key->length);
	slots_add(&buffer->traces, key->hash, offset);

	/* A log has few traces going at once, and this small table finds them without a cache miss. */
	if (buffer->traces.count == RECENT_TRACES / 4)
		buffer->recent = MemoryContextAllocZero(GetMemoryChunkContext(buffer->arena),
												RECENT_TRACES * sizeof(Slot));
	return buffer->newest = offset;
}

int32
buffer_look_up(StepBuffer *buffer, const Layout *layout, Datum value, uint32 hash)
{
	TraceKey key = {(const char *) &value, sizeof(value), hash};
	int32 offset;

	if (!layout->key.by_value)
		key.bytes = column_bytes(&layout->key, value, &key.length);
	buffer->lookups += buffer->recent != NULL;
	if (!layout->key_is_bitwise)
		key.hash = hash_key_by_type(layout, value);
	for (Probe probe = slots_probe(key.hash); (offset = slots_next(&buffer->traces, &probe)) >= 0;)
	{
		TraceKey known = buffered_key(buffer, offset);

		if (keys_equal(layout, &key, &known))
			return offset;
	}
	return add_trace(buffer, &key);
}

/* Lengthens the current trace, which may move. Chunks grow with the trace, so few bytes lie idle.
 */
BufferedTrace *
buffer_add_chunk(StepBuffer *buffer, Size needed)
{
	uint32 step_count = buffered_trace(buffer, buffer->current)->step_count;
	Size size = Min(MIN_CHUNK + (Size) step_count * 2, MAX_CHUNK) + needed;

	buffer->longest = Max(buffer->longest, step_count);

	uint32 chunk = allocate(buffer, size + LINK_SIZE);
	BufferedTrace *trace = buffered_trace(buffer, buffer->current);

	buffer->arena[trace->write] = 0;
	memcpy(buffer->arena + trace->write + 1, &chunk, sizeof(chunk));
	trace->write = chunk;
	trace->limit = buffer->used - LINK_SIZE;
	return trace;
}

typedef struct Scan
{
	const StepBuffer *buffer;
	Layout *layout;
	StepSink *sink;
	Steps *steps;
	MemoryContext trace_context;
} Scan;

/* Says whether each step came after the one before. */
static pg_attribute_always_inline bool
decode_trace(const StepBuffer *buffer, int32 offset, const Layout *layout, Step *to)
{
	const BufferedTrace *trace = buffered_trace(buffer, offset);
	const char *next = buffer->arena + first_chunk(offset, trace->key_length);
	bool ascends = true;
	Step step = {0};

	for (uint32 i = 0, count = trace->step_count; i < count; i++)
	{
		Step previous = step;

		if (unlikely(*next == 0))
		{
			CHECK_FOR_INTERRUPTS();
			next = buffer->arena + load32(next + 1);
		}
		step_decode(layout, &step, &next);
		to[i] = step;
		ascends = ascends && (i == 0 || step_precedes(layout, &previous, &step));
	}
	return ascends;
}

static void
send_trace(const Scan *scan, int32 offset, uint32 hash)
{
	const BufferedTrace *trace = buffered_trace(scan->buffer, offset);
	MemoryContext caller = MemoryContextSwitchTo(scan->trace_context);
	Steps *steps = scan->steps;

	CHECK_FOR_INTERRUPTS();
	steps_reserve(steps, trace->step_count);
	steps->count = trace->step_count;

	bool ascends = scan->layout->is_plain
					   ? decode_trace(scan->buffer, offset, &plain_layout, steps->items)
					   : decode_trace(scan->buffer, offset, scan->layout, steps->items);

	if (!ascends)
		steps_sort(steps, scan->layout);
	MemoryContextSwitchTo(caller);

	scan->sink->take(
		scan->sink, &(TraceKey){trace->key, trace->key_length, hash},
		(TracePiece){steps->items, steps->count, .ends_trace = true, .may_tie = !ascends});
	MemoryContextReset(scan->trace_context);
}

/* An entry is a trace's hash in the high half and its offset in the low. */
static int
compare_entries(const void *a, const void *b, void *state)
{
	const Scan *scan = state;
	TraceKey first = buffered_key(scan->buffer, (int32) * (const uint64 *) a);
	TraceKey second = buffered_key(scan->buffer, (int32) * (const uint64 *) b);

	return compare_keys(scan->layout, &first, &second);
}

static uint64 *
entries_in_key_order(Scan *scan)
{
	const Slots *traces = &scan->buffer->traces;
	uint64 *entries = alloc_array(uint64, traces->count);
	uint32 count = 0;

	for (Size i = 0; i <= traces->mask; i++)
		if (traces->slots[i].value >= 0)
			entries[count++] = (uint64) traces->slots[i].hash << 32 | traces->slots[i].value;
	entries = sort_by_high_half(entries, count);

	for (uint32 start = 0, end = 1; start < count; start = end++)
	{
		while (end < count && entries[end] >> 32 == entries[start] >> 32)
			end++;
		if (end - start > 1)
			qsort_interruptible(entries + start, end - start, sizeof(uint64), compare_entries,
								scan);
	}
	return entries;
}

static void
send_in_key_order(Scan *scan)
{
	uint32 count = scan->buffer->traces.count;
	uint64 *entries = entries_in_key_order(scan);

	for (uint32 i = 0; i < count; i++)
	{
		const char *later =
			scan->buffer->arena + (int32) entries[Min(i + PREFETCH_DISTANCE, count - 1)];

		__builtin_prefetch(later);
		__builtin_prefetch(later + offsetof(BufferedTrace, key) + sizeof(Datum) + FIRST_CHUNK / 2);
		send_trace(scan, (int32) entries[i], entries[i] >> 32);
	}
}

void
buffer_scan(const StepBuffer *buffer, Layout *layout, bool in_key_order, StepSink *sink)
{
	Scan scan = {buffer, layout, sink, alloc_zeroed(Steps, 1), new_context("masm trace")};

	if (in_key_order)
		send_in_key_order(&scan);
	else
		for (int32 at = buffer->newest; at >= 0; at = buffered_trace(buffer, at)->older)
			send_trace(&scan, at, 0);
	MemoryContextDelete(scan.trace_context);
}
