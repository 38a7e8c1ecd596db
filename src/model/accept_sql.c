/*
 * SQL functions that hold a trace against a model. They run once a row, so each has a twin that
 * takes a matrix as it is: a cast would copy the whole value for every trace.
 */
#include "base/base.h"

#include <math.h>

#include "catalog/pg_type.h"
#include "utils/builtins.h"

#include "base/memory.h"
#include "base/rows.h"
#include "base/text_array.h"
#include "model/names.h"
#include "model/replay.h"
#include "value/cache.h"

/* A product of probabilities is turned into bits once it is this small. */
#define SMALL_PRODUCT 1e-100

typedef struct Judge
{
	Walker *walker;
	Interner *events;

	/* Made when replay first needs them. */
	char **state_names;
	StateEvents state_events;
} Judge;

static void *
judge_of_model(void *value)
{
	const Model *model = value;
	Judge *judge = alloc_zeroed(Judge, 1);

	judge->walker = walker_create(model);
	judge->events = events_index(&model->events);
	return judge;
}

static void *
judge_of_matrix(void *matrix)
{
	return judge_of_model(markov_model(matrix, NULL));
}

static inline int32
event_at(const Judge *judge, const TextCursor *cursor)
{
	CHECK_FOR_INTERRUPTS();
	return interner_find(judge->events, cursor->bytes, cursor->length);
}

static Datum
accepts(FunctionCallInfo fcinfo, Judge *judge)
{
	TextCursor cursor = text_cursor(PG_GETARG_ARRAYTYPE_P(1));

	walker_restart(judge->walker);
	while (text_cursor_next(&cursor))
		if (!walker_step(judge->walker, event_at(judge, &cursor)).allowed)
			PG_RETURN_BOOL(false);
	PG_RETURN_BOOL(walker_step(judge->walker, BOUNDARY).allowed);
}

static Datum
surprisal(FunctionCallInfo fcinfo, Judge *judge)
{
	TextCursor cursor = text_cursor(PG_GETARG_ARRAYTYPE_P(1));
	double bits = 0;
	double product = 1;
	int32 steps = 1;

	walker_restart(judge->walker);
	for (; text_cursor_next(&cursor); steps++)
	{
		double probability = walker_step(judge->walker, event_at(judge, &cursor)).probability;

		if (likely(product * probability > SMALL_PRODUCT))
			product *= probability;
		else
		{
			bits -= log2(product) + log2(probability);
			product = 1;
		}
	}
	bits -= log2(product) + log2(walker_step(judge->walker, BOUNDARY).probability);
	PG_RETURN_FLOAT8(bits / steps);
}

/* A text[] in which NULL stands for the end. */
static Datum
expected_array(const Model *model, EventList list)
{
	Datum *values = alloc_zeroed(Datum, list.count);
	bool *nulls = alloc_array(bool, list.count);
	int lower_bound = 1;

	for (int32 i = 0; i < list.count; i++)
	{
		nulls[i] = list.events[i] == BOUNDARY;
		if (!nulls[i])
			values[i] = CStringGetTextDatum(model->events.names[list.events[i]]);
	}
	return PointerGetDatum(construct_md_array(values, nulls, 1, &list.count, &lower_bound, TEXTOID,
											  -1, false, TYPALIGN_INT));
}

/* The cursor is NULL for the end of the trace. */
static void
put_step(Rows *rows, const Judge *judge, const Replay *replayed, const ReplayedStep *step,
		 const TextCursor *cursor)
{
	MemoryContext caller = MemoryContextSwitchTo(rows->row_context);

	put_text(rows, cursor ? pnstrdup(cursor->bytes, cursor->length) : NULL);
	if (step->state < 0)
		put_null(rows);
	else
		put_int32(rows, step->state);
	put_text(rows, step->state < 0 ? NULL : judge->state_names[step->state]);
	put_float(rows, step->probability);
	put_bool(rows, step->allowed);
	if (step->allowed)
		put_null(rows);
	else
		put_datum(rows, expected_array(replayed->model,
									   replay_expected(replayed, &judge->state_events, step)));
	MemoryContextSwitchTo(caller);
	rows_end(rows);
}

static Datum
replay_rows(FunctionCallInfo fcinfo, Judge *judge)
{
	TextCursor cursor = text_cursor(PG_GETARG_ARRAYTYPE_P(1));
	int32 *events = alloc_array(int32, cursor.count);
	int32 length = 0;

	if (!judge->state_names)
	{
		MemoryContext caller = MemoryContextSwitchTo(judge->walker->context);

		judge->state_events = model_state_events(judge->walker->model);
		judge->state_names = state_names(judge->walker->model);
		MemoryContextSwitchTo(caller);
	}
	for (TextCursor ahead = cursor; text_cursor_next(&ahead);)
		events[length++] = event_at(judge, &ahead);

	Replay replayed = replay(judge->walker, events, length);
	const ReplayedStep *step = replayed.steps;
	Rows *rows = rows_begin(fcinfo);

	for (; text_cursor_next(&cursor); step++)
	{
		put_int32(rows, cursor.position);
		put_step(rows, judge, &replayed, step, &cursor);
	}
	if (!step->allowed)
	{
		put_int32(rows, cursor.count + 1);
		put_step(rows, judge, &replayed, step, NULL);
	}
	return (Datum) 0;
}

#define JUDGING_FUNCTIONS(name, body)                                                              \
	SQL_FUNCTION(masm_##name)                                                                      \
	{                                                                                              \
		return body(fcinfo, cached_argument(fcinfo, 0, &model_type, judge_of_model));              \
	}                                                                                              \
	SQL_FUNCTION(masm_matrix_##name)                                                               \
	{                                                                                              \
		return body(fcinfo, cached_argument(fcinfo, 0, &matrix_type, judge_of_matrix));            \
	}                                                                                              \
	extern const ValueType model_type

JUDGING_FUNCTIONS(accepts, accepts);
JUDGING_FUNCTIONS(surprisal, surprisal);
JUDGING_FUNCTIONS(replay, replay_rows);
