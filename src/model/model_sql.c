/* SQL functions that make a model, and that list its states and edges. */
#include "base/base.h"

#include <math.h>

#include "utils/datum.h"

#include "base/rows.h"
#include "model/names.h"
#include "value/cache.h"

VALUE_IO_FUNCTIONS(model);

static void *
pack_as_model(void *matrix)
{
	return DatumGetPointer(value_pack(&model_type, markov_model(matrix, NULL)));
}

SQL_FUNCTION(masm_matrix_to_model)
{
	return datumCopy(PointerGetDatum(cached_argument(fcinfo, 0, &matrix_type, pack_as_model)),
					 false, -1);
}

SQL_FUNCTION(masm_prefix_tree)
{
	return value_pack(&model_type, prefix_tree(value_unpack(&traces_type, PG_GETARG_DATUM(0))));
}

SQL_FUNCTION(masm_ktails)
{
	int32 k = PG_GETARG_INT32(1);

	require_range("k", k, 0, INFINITY);
	return value_pack(&model_type, ktails(value_unpack(&traces_type, PG_GETARG_DATUM(0)), k));
}

SQL_FUNCTION(masm_states)
{
	const Model *model = value_unpack(&model_type, PG_GETARG_DATUM(0));
	StateEvents state_events = model_state_events(model);
	char **names = state_names(model);
	Rows *rows = rows_begin(fcinfo);

	for (int32 state = 0; state < model->state_count; state++)
	{
		EventList list = events_of_state(&state_events, state);

		put_int32(rows, state);
		put_text(rows, names[state]);
		put_texts(rows, model->events.names, list.events, list.count);
		put_bool(rows, state == INITIAL_STATE);
		put_bool(rows, state_is_accepting(model, state));
		put_int64(rows, model->states[state].visits);
		put_int64(rows, model->states[state].ends);
		rows_end(rows);
	}
	return (Datum) 0;
}

SQL_FUNCTION(masm_edges)
{
	const Model *model = value_unpack(&model_type, PG_GETARG_DATUM(0));
	StateEvents state_events = model_state_events(model);
	Durations **durations = model_durations(model);
	Rows *rows = rows_begin(fcinfo);

	for (int32 i = 0; i < model->edge_count; i++)
	{
		const Edge *edge = &model->edges[i];
		const Durations *taken = durations ? durations[i] : NULL;
		EventList list = edge_events(&state_events, edge);

		put_int32(rows, edge->source);
		put_int32(rows, edge->target);
		put_texts(rows, model->events.names, list.events, list.count);
		put_int64(rows, edge->count);
		put_float(rows, edge->probability);
		put_interval(rows, durations_mean(taken));
		put_interval(rows, durations_quantile(taken, 0.5));
		put_interval(rows, durations_quantile(taken, 0.95));
		rows_end(rows);
	}
	return (Datum) 0;
}
