#include "base/base.h"

#include "base/memory.h"
#include "base/progress.h"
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
check_piece(Finish *finish, const TraceKey *key, TracePiece piece)
{
	MemoryContext caller = MemoryContextSwitchTo(finish->scratch);

	for (int64 i = finish->carried.event ? 0 : 1; i < piece.count; i++)
	{
		const Step *step = &piece.steps[i];
		const Step *previous = i > 0 ? step - 1 : &finish->carried;

		if (unlikely(!step_precedes(finish->layout, previous, step)) &&
			previous->event != step->event)
			refuse_tie(finish, key, previous, step);
	}
	MemoryContextReset(finish->scratch);
	if (piece.ends_trace)
		finish->carried.event = 0;
	else
		finish->carried = step_copy(finish->layout, &piece.steps[piece.count - 1]);
	MemoryContextSwitchTo(caller);
}

static void
take_piece(Finish *finish, const TraceKey *key, TracePiece piece)
{
	if (piece.may_tie)
		check_piece(finish, key, piece);
	finish->take(finish->state, piece.steps, piece.count, piece.ends_trace);
	if ((finish->done + piece.count) / PIECE_STEPS != finish->done / PIECE_STEPS)
		report_progress("ordering events", finish->done, finish->collector->step_count);
	finish->done += piece.count;
}

static void
take_steps(StepSink *sink, const TraceKey *key, TracePiece piece)
{
	for (; piece.count > PIECE_STEPS; piece.steps += PIECE_STEPS, piece.count -= PIECE_STEPS)
		take_piece((Finish *) sink, key,
				   (TracePiece){piece.steps, PIECE_STEPS, .may_tie = piece.may_tie});
	take_piece((Finish *) sink, key, piece);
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
