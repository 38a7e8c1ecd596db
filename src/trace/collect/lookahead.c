#include "base/base.h"

#include "base/memory.h"
#include "trace/collect/lookahead.h"

#define BATCH_ROWS 64

typedef struct WaitingRow
{
	Datum key;
	Step step;
	uint32 hash;
} WaitingRow;

struct Lookahead
{
	Layout *layout;
	StepBuffer *buffer;
	MemoryContext values; /* copies of what is passed by reference */
	int count;
	WaitingRow rows[BATCH_ROWS];
};

Lookahead *
lookahead_create(MemoryContext context, Layout *layout, StepBuffer *buffer)
{
	MemoryContext caller = MemoryContextSwitchTo(context);
	Lookahead *lookahead = alloc_zeroed(Lookahead, 1);

	lookahead->layout = layout;
	lookahead->buffer = buffer;
	lookahead->values = AllocSetContextCreate(context, "masm lookahead", ALLOCSET_DEFAULT_SIZES);
	MemoryContextSwitchTo(caller);
	return lookahead;
}

void
lookahead_add(Lookahead *lookahead, Datum key, Step step)
{
	const Layout *layout = lookahead->layout;
	WaitingRow *row = &lookahead->rows[lookahead->count++];
	MemoryContext caller = MemoryContextSwitchTo(lookahead->values);

	row->hash = hash_key_bytes(layout, key);
	row->key = column_copy(&layout->key, key);
	row->step = step_copy(layout, &step);
	MemoryContextSwitchTo(caller);
	if (lookahead->count == BATCH_ROWS)
		lookahead_flush(lookahead);
}

/* Each pass asks for what the next will read: the table's slot, the trace, then its last chunk. */
static void
prefetch_traces(const Lookahead *lookahead)
{
	const StepBuffer *buffer = lookahead->buffer;
	int32 offsets[BATCH_ROWS];
	int found = 0;

	for (int i = 0; i < lookahead->count; i++)
		__builtin_prefetch(&buffer->traces.slots[lookahead->rows[i].hash & buffer->traces.mask]);
	for (int i = 0; i < lookahead->count; i++)
	{
		Probe probe = slots_probe(lookahead->rows[i].hash);

		offsets[found] = slots_next(&buffer->traces, &probe);
		if (offsets[found] < 0)
			continue;

		const BufferedTrace *trace = buffered_trace(buffer, offsets[found++]);

		__builtin_prefetch(trace);
		__builtin_prefetch(trace->key + sizeof(Datum));
	}
	for (int i = 0; i < found; i++)
		__builtin_prefetch(buffer->arena + buffered_trace(buffer, offsets[i])->write);
}

void
lookahead_flush(Lookahead *lookahead)
{
	prefetch_traces(lookahead);
	for (int i = 0; i < lookahead->count; i++)
	{
		const WaitingRow *row = &lookahead->rows[i];
		BufferedTrace *trace = buffer_seek(lookahead->buffer, lookahead->layout, row->key);

		buffer_append(lookahead->buffer, lookahead->layout, trace, &row->step);
	}
	lookahead->count = 0;
	MemoryContextReset(lookahead->values);
}
