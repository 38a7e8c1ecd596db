#include "base/base.h"

#include "base/memory.h"
#include "trace/collect/finish.h"

/* The receiver gets at most this many steps at once, so its own loop need not look for a cancel. */
#define PIECE_STEPS 65536

typedef struct Finish
{
	StepSink sink;
	const Collector *collector;
	Layout *layout;
	TakeSteps take;
	void *state;
	int64 done;
	Step carried; /* the last step of the piece before; its event is 0 at the start of a trace */
	MemoryContext scratch;
} Finish;

static __attribute__((noreturn)) void
refuse_tie(const Finish *finish, const TraceKey *key, const Step *a, const Step *b)
{
	const Layout *layout = finish->layout;
	char *const *names = collector_names(finish->collector);
	char *trace = column_text(&layout->key, column_datum(&layout->key, key->bytes, key->length));
	char *position = column_text(&layout->order[0], a->order[0]);
	bool in_order = strcmp(names[a->event], names[b->event]) < 0;

	if (layout->order_count > 1)
		position =
			psprintf("%s with tiebreak %s", position, column_text(&layout->order[1], a->order[1]));
	ereport(
		ERROR, errcode(ERRCODE_CARDINALITY_VIOLATION),
		errmsg("trace %s has different events at position %s", trace, position),
		errdetail("Nothing says whether \"%s\" or \"%s\" came first.",
				  names[(in_order ? a : b)->event], names[(in_order ? b : a)->event]),
		layout->order_count > 1
			? errhint("Use a tiebreak that is unique, such as the row's id.")
			: errhint("Use the form (trace, position, tiebreak, event), with a tiebreak such as "
					  "the row's id."));
}

static void
check_piece(Finish *finish, const TraceKey *key, const Step *steps, int64 count)
{
	const Step *previous = finish->carried.event ? &finish->carried : NULL;

	for (const Step *step = steps; step < steps + count; previous = step++)
		if (previous && unlikely(!step_precedes(finish->layout, previous, step)) &&
			previous->event != step->event)
			refuse_tie(finish, key, previous, step);
}

static void
take_piece(Finish *finish, const TraceKey *key, const Step *steps, int64 count, bool ends_trace)
{
	MemoryContext caller = MemoryContextSwitchTo(finish->scratch);

	check_piece(finish, key, steps, count);
	MemoryContextReset(finish->scratch);
	if (ends_trace)
		finish->carried.event = 0;
	else
		finish->carried = step_copy(finish->layout, &steps[count - 1]);
	MemoryContextSwitchTo(caller);

	finish->take(finish->state, steps, count, ends_trace);
	if ((finish->done + count) / PIECE_STEPS != finish->done / PIECE_STEPS)
		report_progress("ordering events", finish->done, finish->collector->step_count);
	finish->done += count;
}

static void
take_steps(StepSink *sink, const TraceKey *key, const Step *steps, int64 count, bool ends_trace)
{
	for (; count > PIECE_STEPS; steps += PIECE_STEPS, count -= PIECE_STEPS)
		take_piece((Finish *) sink, key, steps, PIECE_STEPS, false);
	take_piece((Finish *) sink, key, steps, count, ends_trace);
}

void
collector_finish(Collector *collector, TakeSteps take, void *state)
{
	Finish finish = {.sink = {take_steps},
					 .collector = collector,
					 .layout = collector->workspace->layout,
					 .take = take,
					 .state = state,
					 .scratch = new_context("masm ties")};

	collector_scan(collector, false, &finish.sink);
	MemoryContextDelete(finish.scratch);
}
