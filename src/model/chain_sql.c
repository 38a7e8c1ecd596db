/* SQL functions that answer questions about a model's chain. */
#include "base/base.h"

#include <math.h>

#include "catalog/pg_type.h"

#include "base/memory.h"
#include "base/progress.h"
#include "base/rows.h"
#include "base/text_array.h"
#include "model/names.h"
#include "model/paths.h"

#define MAX_PATHS 100000

static Datum
rows_by_state(FunctionCallInfo fcinfo, const Model *model, const double *values)
{
	char **names = state_names(model);
	Rows *rows = rows_begin(fcinfo);

	for (int32 state = 0; state < model->state_count; state++)
	{
		put_int32(rows, state);
		put_text(rows, names[state]);
		put_float(rows, values[state]);
		rows_end(rows);
	}
	return (Datum) 0;
}

SQL_FUNCTION(masm_reach)
{
	const Model *model = value_unpack(&model_type, PG_GETARG_DATUM(0));
	Interner *index = events_index(&model->events);
	bool *wanted = alloc_zeroed(bool, model->events.count + 1);

	for (TextCursor cursor = text_cursor(PG_GETARG_ARRAYTYPE_P(1)); text_cursor_next(&cursor);)
	{
		int32 event = interner_find(index, cursor.bytes, cursor.length);

		CHECK_FOR_INTERRUPTS();
		if (event >= 0)
			wanted[event] = true;
	}
	return rows_by_state(fcinfo, model, reach_probabilities(model, wanted));
}

SQL_FUNCTION(masm_steps_to_end)
{
	const Model *model = value_unpack(&model_type, PG_GETARG_DATUM(0));

	return rows_by_state(fcinfo, model, expected_steps(model));
}

/* By state of a Markov model: its event in full if it has only one, or else its name. */
static char **
step_names(const Model *model)
{
	char **names = state_names(model);
	StateEvents members = model_state_events(model);

	for (int32 state = 0; state < model->state_count; state++)
		if (events_of_state(&members, state).count == 1)
			names[state] = model->events.names[events_of_state(&members, state).events[0]];
	return names;
}

/* `names` is by state for a Markov model, and by event for an automaton. */
static void
put_path(Rows *rows, const Model *model, char **names, ModelPath path)
{
	MemoryContext caller = MemoryContextSwitchTo(rows->row_context);
	bool is_markov = model->kind == MODEL_MARKOV;
	Datum *states = alloc_array(Datum, path.length + 1);
	int32 *steps = alloc_array(int32, path.length);

	states[0] = Int32GetDatum(INITIAL_STATE);
	for (int64 i = 0; i < path.length; i++)
	{
		states[i + 1] = Int32GetDatum(path.edges[i]->target);
		steps[i] = is_markov ? path.edges[i]->target : path.edges[i]->event;
	}
	put_float(rows, exp2(-path.bits));
	put_float(rows, path.bits);
	put_texts(rows, names, steps, is_markov ? path.length - 1 : path.length);
	put_datum(rows, PointerGetDatum(construct_array(states, (int) path.length + 1, INT4OID,
													sizeof(int32), true, TYPALIGN_INT)));
	MemoryContextSwitchTo(caller);
}

SQL_FUNCTION(masm_likeliest_paths)
{
	int32 count = PG_GETARG_INT32(1);

	require_range("count", count, 0, MAX_PATHS);

	const Model *model = value_unpack(&model_type, PG_GETARG_DATUM(0));
	char **names = model->kind == MODEL_MARKOV ? step_names(model) : model->events.names;
	PathFinder *finder = path_finder_create(model, count);
	Rows *rows = rows_begin(fcinfo);
	ModelPath path;

	for (int32 rank = 1; path_finder_next(finder, &path); rank++)
	{
		report_progress("listing paths", rank, count);
		put_int32(rows, rank);
		put_path(rows, model, names, path);
		rows_end(rows);
	}
	return (Datum) 0;
}
