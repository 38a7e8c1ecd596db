#include "base/base.h"

#include "lib/binaryheap.h"

#include "base/memory.h"
#include "trace/collect/merge.h"

typedef struct Source
{
	RunReader reader;
	Step *steps; /* the present fragment, decoded */
	int32 taken;
	MemoryContext values; /* what those steps point to, if anything */
} Source;

typedef struct Merge
{
	Layout *layout;
	StepSink *sink;
	binaryheap *waiting; /* sources, by the key that they are at */
	Source **active;     /* those that hold a part of the present trace */
	int active_count;
	Steps *batch;
	MemoryContext context;
	MemoryContext scratch; /* for whatever the types' comparisons allocate */
} Merge;

static int
compare_sources(Datum a, Datum b, void *layout)
{
	const TraceKey *first = &((Source *) DatumGetPointer(a))->reader.key;
	const TraceKey *second = &((Source *) DatumGetPointer(b))->reader.key;

	/* The heap gives its greatest first. */
	if (first->hash != second->hash)
		return COMPARE(second->hash, first->hash);
	return compare_keys(layout, second, first);
}

static void
decode_fragment(const Merge *merge, Source *source)
{
	source->taken = 0;
	if (source->values)
	{
		MemoryContextReset(source->values);
		MemoryContextSwitchTo(source->values);
	}
	run_reader_decode(&source->reader, merge->layout, source->steps);
	MemoryContextSwitchTo(merge->scratch);
}

static void
activate_next_trace(Merge *merge)
{
	Datum first = binaryheap_first(merge->waiting);

	merge->active_count = 0;
	do
	{
		Source *source = (Source *) DatumGetPointer(binaryheap_remove_first(merge->waiting));

		merge->active[merge->active_count++] = source;
		decode_fragment(merge, source);
	} while (!binaryheap_empty(merge->waiting) &&
			 compare_sources(first, binaryheap_first(merge->waiting), merge->layout) == 0);
}

/* No step that is still unread precedes this one. NULL if the whole trace has been read. */
static const Step *
safe_bound(const Merge *merge)
{
	const Step *bound = NULL;

	for (int i = 0; i < merge->active_count; i++)
	{
		const Source *source = merge->active[i];
		const Step *last = &source->steps[source->reader.step_count - 1];

		if (source->reader.continues && (!bound || step_precedes(merge->layout, last, bound)))
			bound = last;
	}
	return bound;
}

static void
fill_batch(const Merge *merge, const Step *bound)
{
	Steps *batch = merge->batch;
	int64 most = 0;

	for (int i = 0; i < merge->active_count; i++)
		most += merge->active[i]->reader.step_count;
	steps_reserve(batch, most);
	for (int i = 0; i < merge->active_count; i++)
	{
		Source *source = merge->active[i];

		Assert(source->steps);
		while (source->taken < source->reader.step_count &&
			   !(bound && step_precedes(merge->layout, bound, &source->steps[source->taken])))
			batch->items[batch->count++] = source->steps[source->taken++];
	}
	steps_sort(batch, merge->layout);
}

/* Sends the steps that are safe to send, and says whether they end the trace. */
static bool
send_batch(const Merge *merge)
{
	const Step *bound = safe_bound(merge);

	fill_batch(merge, bound);
	MemoryContextSwitchTo(merge->context);
	merge->sink->take(merge->sink, &merge->active[0]->reader.key,
					  (TracePiece){merge->batch->items, merge->batch->count, .ends_trace = !bound,
								   .may_tie = true});
	MemoryContextSwitchTo(merge->scratch);
	MemoryContextReset(merge->scratch);
	return !bound;
}

static void
merge_trace(Merge *merge)
{
	activate_next_trace(merge);
	while (!send_batch(merge))
		for (int i = 0; i < merge->active_count; i++)
		{
			Source *source = merge->active[i];

			if (source->reader.continues && source->taken == source->reader.step_count &&
				run_reader_next(&source->reader))
				decode_fragment(merge, source);
		}
	for (int i = 0; i < merge->active_count; i++)
		if (run_reader_next(&merge->active[i]->reader))
			binaryheap_add(merge->waiting, PointerGetDatum(merge->active[i]));
}

void
merge_runs(const Run *runs, int count, SpillFile *spill, Layout *layout, StepSink *sink)
{
	Source *sources = alloc_array(Source, count);
	Merge merge = {.layout = layout,
				   .sink = sink,
				   .waiting = binaryheap_allocate(count, compare_sources, layout),
				   .active = alloc_array(Source *, count),
				   .batch = alloc_zeroed(Steps, 1),
				   .context = CurrentMemoryContext,
				   .scratch = new_context("masm merge")};

	for (int i = 0; i < count; i++)
	{
		sources[i] = (Source){.reader = run_reader(&runs[i], spill)};
		sources[i].steps = alloc_array(Step, Min(runs[i].size, FRAGMENT_STEPS));
		if (!layout->order_by_value)
			sources[i].values = new_context("masm positions");
		if (run_reader_next(&sources[i].reader))
			binaryheap_add(merge.waiting, PointerGetDatum(&sources[i]));
	}
	MemoryContextSwitchTo(merge.scratch);
	while (!binaryheap_empty(merge.waiting))
		merge_trace(&merge);
	MemoryContextSwitchTo(merge.context);
	MemoryContextDelete(merge.scratch);
}
