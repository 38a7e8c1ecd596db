/*
 * SQL functions that hold a trace against a model. They run once a row, so each has a twin that
 * takes a matrix as it is: a cast would copy the whole value for every trace.
 */
#include "base/base.h"

#include <math.h>

#include "base/memory.h"
#include "base/rows.h"
#include "base/text_array.h"
#include "model/event_array.h"
#include "model/names.h"
#include "model/replay.h"
#include "value/cache.h"

/* A product of probabilities is turned into bits once it is this small. */
#define SMALL_PRODUCT 1e-100

typedef struct Examiner
{
	Walker *walker;
	Interner *events;

	/* Made when replay first needs them. */
	char **state_names;
	StateEvents state_events;
} Examiner;

static void *
examiner_of_model(void *value)
{
	const Model *model = value;
	Examiner *examiner = alloc_zeroed(Examiner, 1);

	examiner->walker = walker_create(model);
	examiner->events = events_index(&model->events);
	return examiner;
}

static void *
examiner_of_matrix(void *matrix)
{
	return examiner_of_model(markov_model(matrix, NULL));
}

static inline int32
event_at(const Examiner *examiner, const TextCursor *cursor)
{
	CHECK_FOR_INTERRUPTS();
	return interner_find(examiner->events, cursor->bytes, cursor->length);
}

static Datum
accepts(FunctionCallInfo fcinfo, Examiner *examiner)
{
	TextCursor cursor = text_cursor(PG_GETARG_ARRAYTYPE_P(1));

	walker_restart(examiner->walker);
	while (text_cursor_next(&cursor))
		if (!walker_step(examiner->walker, event_at(examiner, &cursor)).allowed)
			PG_RETURN_BOOL(false);
	PG_RETURN_BOOL(walker_step(examiner->walker, BOUNDARY).allowed);
}

static Datum
surprisal(FunctionCallInfo fcinfo, Examiner *examiner)
{
	TextCursor cursor = text_cursor(PG_GETARG_ARRAYTYPE_P(1));
	double bits = 0;
	double product = 1;
	int32 steps = 1;

	walker_restart(examiner->walker);
	for (; text_cursor_next(&cursor); steps++)
	{
		double probability = walker_step(examiner->walker, event_at(examiner, &cursor)).probability;

		if (likely(product * probability > SMALL_PRODUCT))
			product *= probability;
		else
		{
			bits -= log2(product) + log2(probability);
			product = 1;
		}
	}
	bits -= log2(product) + log2(walker_step(examiner->walker, BOUNDARY).probability);
	PG_RETURN_FLOAT8(bits / steps);
}

/* The cursor is NULL for the end of the trace. */
static void
put_step(Rows *rows, const Examiner *examiner, const Replay *replayed, const ReplayedStep *step,
		 const TextCursor *cursor)
{
	MemoryContext caller = MemoryContextSwitchTo(rows->row_context);

	put_text(rows, cursor ? pnstrdup(cursor->bytes, cursor->length) : NULL);
	if (step->state < 0)
		put_null(rows);
	else
		put_int32(rows, step->state);
	put_text(rows, step->state < 0 ? NULL : examiner->state_names[step->state]);
	put_float(rows, step->probability);
	put_bool(rows, step->allowed);
	if (step->allowed)
		put_null(rows);
	else
	{
		EventList expected = replay_expected(replayed, &examiner->state_events, step);

		put_datum(rows, PointerGetDatum(event_array(&replayed->model->events, expected.events,
													expected.count)));
	}
	MemoryContextSwitchTo(caller);
	rows_end(rows);
}

static Datum
replay_rows(FunctionCallInfo fcinfo, Examiner *examiner)
{
	TextCursor cursor = text_cursor(PG_GETARG_ARRAYTYPE_P(1));
	int32 *events = alloc_array(int32, cursor.count);
	int32 length = 0;

	if (!examiner->state_names)
	{
		MemoryContext caller = MemoryContextSwitchTo(examiner->walker->context);

		examiner->state_events = model_state_events(examiner->walker->model);
		examiner->state_names = state_names(examiner->walker->model);
		MemoryContextSwitchTo(caller);
	}
	for (TextCursor ahead = cursor; text_cursor_next(&ahead);)
		events[length++] = event_at(examiner, &ahead);

	Replay replayed = replay(examiner->walker, events, length);
	const ReplayedStep *step = replayed.steps;
	Rows *rows = rows_begin(fcinfo);

	for (; text_cursor_next(&cursor); step++)
	{
		put_int32(rows, cursor.position);
		put_step(rows, examiner, &replayed, step, &cursor);
	}
	if (!step->allowed)
	{
		put_int32(rows, cursor.count + 1);
		put_step(rows, examiner, &replayed, step, NULL);
	}
	return (Datum) 0;
}

#define EXAMINING_FUNCTIONS(name, body)                                                            \
	SQL_FUNCTION(masm_##name)                                                                      \
	{                                                                                              \
		return body(fcinfo, cached_argument(fcinfo, 0, &model_type, examiner_of_model));           \
	}                                                                                              \
	SQL_FUNCTION(masm_matrix_##name)                                                               \
	{                                                                                              \
		return body(fcinfo, cached_argument(fcinfo, 0, &matrix_type, examiner_of_matrix));         \
	}                                                                                              \
	extern const ValueType model_type

EXAMINING_FUNCTIONS(accepts, accepts);
EXAMINING_FUNCTIONS(surprisal, surprisal);
EXAMINING_FUNCTIONS(replay, replay_rows);
