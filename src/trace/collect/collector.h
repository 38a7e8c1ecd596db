/*
 * The state of matrix_agg and traces_agg: takes rows in any order, and gives back each trace in
 * order. Rows go to a buffer, and past the memory allowed for a hash table, to runs on disk.
 */
#pragma once

#include "trace/collect/lookahead.h"
#include "trace/collect/run.h"
#include "value/events.h"

#define PROGRESS_STEPS 16384

/* What the groups of one aggregate share, so that each of many groups stays small. */
typedef struct Workspace
{
	MemoryContext context;
	Layout *layout;
	Interner *events;
	char **names; /* a copy of the events' names, made when it is asked for */
	int32 name_count;
	SpillFile spill;
	Size memory_limit;
	Size memory_used;
	int64 group_count;
	int64 step_count;
} Workspace;

typedef struct Collector
{
	Workspace *workspace;
	StepBuffer buffer;
	Lookahead *lookahead; /* NULL while the rows seem to come in some order */
	Size charged;         /* the part of the workspace's memory_used that is the buffer's */
	Size check_at;        /* the footprint at which to look at memory again */
	Run *runs;
	int run_count;
	int64 run_capacity;
	int64 step_count;
	int64 skipped;
} Collector;

extern Workspace *workspace_create(MemoryContext context, Layout *layout, Size memory_limit);
extern Collector *collector_create(Workspace *workspace);

/* Spills if memory is short, and reports progress. */
extern void collector_check(Collector *collector);

/* Takes over a run that another process wrote, copying its bytes. */
extern void collector_adopt(Collector *collector, const char *bytes, int64 size, int32 *events);

/* Sends the sink every trace, as buffer_scan does. The collector stays usable. */
extern void collector_scan(Collector *collector, bool in_key_order, StepSink *sink);

/* The names of the steps' events, by number. */
extern char *const *collector_names(const Collector *collector);

/* The step's event is still to be filled in. `layout` is the workspace's, or plain_layout. */
static pg_attribute_always_inline void
collector_add(Collector *collector, const Layout *layout, Datum key, Step step, const text *event)
{
	Workspace *workspace = collector->workspace;
	const char *name = VARDATA_ANY(event);
	Size length = VARSIZE_ANY_EXHDR(event);

	if (unlikely(collector->lookahead))
	{
		step.event = intern_event(workspace->events, name, length);
		lookahead_add(collector->lookahead, key, step);
	}
	else
	{
		BufferedTrace *trace = buffer_seek(&collector->buffer, layout, key);

		step.event = intern_next_event(workspace->events, trace->last_event, name, length);
		buffer_append(&collector->buffer, layout, trace, &step);
	}
	collector->step_count++;
	if (unlikely(++workspace->step_count % PROGRESS_STEPS == 0 ||
				 collector->buffer.footprint > collector->check_at))
		collector_check(collector);
}
