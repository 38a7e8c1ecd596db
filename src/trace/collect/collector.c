#include "base/base.h"

#include "base/memory.h"
#include "base/progress.h"
#include "trace/collect/collector.h"
#include "trace/collect/merge.h"

/* A smaller buffer is not worth a run, however many groups there are. */
#define MIN_SPILL_BYTES 16384

/* This many runs of one size become one run. */
#define MERGE_WIDTH 256

Workspace *
workspace_create(MemoryContext context, Layout *layout, Size memory_limit)
{
	MemoryContext caller = MemoryContextSwitchTo(context);
	Workspace *workspace = alloc_array(Workspace, 1);

	*workspace = (Workspace){.context = context,
							 .layout = layout,
							 .events = event_interner_create(),
							 .spill = {.context = context},
							 .memory_limit = memory_limit};
	MemoryContextSwitchTo(caller);
	return workspace;
}

Collector *
collector_create(Workspace *workspace)
{
	MemoryContext caller = MemoryContextSwitchTo(workspace->context);
	Collector *collector = alloc_zeroed(Collector, 1);

	collector->workspace = workspace;
	buffer_init(&collector->buffer);
	workspace->group_count++;
	MemoryContextSwitchTo(caller);
	return collector;
}

static void
push_run(Collector *collector, Run run)
{
	MemoryContext caller = MemoryContextSwitchTo(collector->workspace->context);

	grow_array(collector->runs, collector->run_capacity, collector->run_count + 1);
	collector->runs[collector->run_count++] = run;
	MemoryContextSwitchTo(caller);
}

/* Keeps the number of runs logarithmic in the rows, since the last merge reads all at once. */
static void
merge_small_runs(Collector *collector)
{
	Workspace *workspace = collector->workspace;

	while (collector->run_count >= MERGE_WIDTH)
	{
		const Run *first = &collector->runs[collector->run_count - MERGE_WIDTH];

		if (first->merges != first[MERGE_WIDTH - 1].merges)
			break;

		RunWriter *writer = run_writer_create(workspace->layout, &workspace->spill);

		merge_runs(first, MERGE_WIDTH, &workspace->spill, workspace->layout, &writer->sink);

		Run merged = run_writer_finish_spill(writer);

		merged.merges = first->merges + 1;
		collector->run_count -= MERGE_WIDTH;
		push_run(collector, merged);
	}
}

static void
charge_buffer(Collector *collector)
{
	Size footprint = collector->buffer.footprint;

	collector->workspace->memory_used += footprint - collector->charged;
	collector->charged = footprint;
	collector->check_at = footprint + footprint / 16;
}

static void
spill_buffer(Collector *collector)
{
	Workspace *workspace = collector->workspace;
	MemoryContext scratch = new_context("masm spill");
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	RunWriter *writer = run_writer_create(workspace->layout, &workspace->spill);

	buffer_scan(&collector->buffer, workspace->layout, true, &writer->sink);
	push_run(collector, run_writer_finish_spill(writer));
	buffer_empty(&collector->buffer);
	charge_buffer(collector);
	merge_small_runs(collector);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
}

/* When the groups together are over the limit, those that hold a fair share of it spill. */
static bool
should_spill(const Workspace *workspace, Size size)
{
	return workspace->memory_used > workspace->memory_limit &&
		   size >= Max(MIN_SPILL_BYTES, workspace->memory_limit / workspace->group_count / 2);
}

static bool
rows_look_shuffled(const Collector *collector)
{
	return collector->buffer.lookups > Max(collector->step_count / 2, RECENT_TRACES * 2) &&
		   collector->workspace->layout->key_is_bitwise;
}

void
collector_check(Collector *collector)
{
	Workspace *workspace = collector->workspace;

	if (workspace->step_count % PROGRESS_STEPS == 0)
		report_progress("collecting rows", workspace->step_count, 0);
	if (!collector->lookahead && rows_look_shuffled(collector))
		collector->lookahead =
			lookahead_create(workspace->context, workspace->layout, &collector->buffer);
	charge_buffer(collector);
	if (should_spill(workspace, collector->charged))
		spill_buffer(collector);
}

void
collector_adopt(Collector *collector, const char *bytes, int64 size, int32 *events)
{
	Workspace *workspace = collector->workspace;
	Run run = {.offset = workspace->spill.size, .size = size, .events = events};

	if (size >= MIN_SPILL_BYTES && workspace->memory_used + size > workspace->memory_limit)
		spill_write(&workspace->spill, bytes, size);
	else
	{
		run.bytes = memcpy(MemoryContextAlloc(workspace->context, size), bytes, size);
		workspace->memory_used += size;
	}
	push_run(collector, run);
}

void
collector_scan(Collector *collector, bool in_key_order, StepSink *sink)
{
	Workspace *workspace = collector->workspace;

	if (collector->lookahead)
		lookahead_flush(collector->lookahead);
	if (collector->run_count == 0)
	{
		buffer_scan(&collector->buffer, workspace->layout, in_key_order, sink);
		return;
	}
	if (collector->buffer.used > 0)
		spill_buffer(collector);
	merge_runs(collector->runs, collector->run_count, &workspace->spill, workspace->layout, sink);
}

char *const *
collector_names(const Collector *collector)
{
	Workspace *workspace = collector->workspace;

	if (workspace->name_count != workspace->events->count)
	{
		MemoryContext caller = MemoryContextSwitchTo(workspace->context);

		if (workspace->names)
			pfree(workspace->names);
		workspace->names = interned_names(workspace->events);
		workspace->name_count = workspace->events->count;
		MemoryContextSwitchTo(caller);
	}
	return workspace->names;
}
