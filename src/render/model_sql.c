/* SQL functions that draw a model, or write it as JSON. */
#include "base/base.h"

#include <math.h>

#include "utils/builtins.h"

#include "render/model_graph.h"
#include "render/model_json.h"

enum
{
	ARGUMENT_MODEL,
	ARGUMENT_MAX_STATES,
	ARGUMENT_MAX_EDGES,
	ARGUMENT_INSIDE,
	ARGUMENT_DURATIONS,
	ARGUMENT_PRUNE,
};

/* The start, the end, and an arrow between them. */
#define LEAST_STATES 2
#define LEAST_EDGES 1

static int32
limit_argument(FunctionCallInfo fcinfo, int number, const char *name, int32 least, int32 usual)
{
	if (PG_ARGISNULL(number))
		return usual;
	require_range(name, PG_GETARG_INT32(number), least, INFINITY);
	return PG_GETARG_INT32(number);
}

static int32
inside_argument(FunctionCallInfo fcinfo, const Model *model)
{
	if (PG_ARGISNULL(ARGUMENT_INSIDE))
		return WHOLE_MODEL;

	int32 state = PG_GETARG_INT32(ARGUMENT_INSIDE);

	if (model->kind != MODEL_MARKOV)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("only the states of a Markov model have an inside"),
				errhint("Leave \"inside\" out, or draw a model from masm.fit."));
	if (state <= INITIAL_STATE || state >= markov_end(model))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the model has no state %d with events inside", state),
				errhint("masm.states lists the states and their events."));
	return state;
}

static Datum
draw(FunctionCallInfo fcinfo, char *(*write_graph)(const Graph *graph))
{
	if (PG_ARGISNULL(ARGUMENT_MODEL))
		PG_RETURN_NULL();
	require_argument(fcinfo, ARGUMENT_DURATIONS, "durations");
	require_argument(fcinfo, ARGUMENT_PRUNE, "prune");

	const Model *model = value_unpack(&model_type, PG_GETARG_DATUM(ARGUMENT_MODEL));
	PictureOptions options = {.inside = inside_argument(fcinfo, model),
							  .durations = PG_GETARG_BOOL(ARGUMENT_DURATIONS)};
	bool prune = PG_GETARG_BOOL(ARGUMENT_PRUNE);

	options.max_states = limit_argument(fcinfo, ARGUMENT_MAX_STATES, "max_states", LEAST_STATES,
										prune ? DEFAULT_MAX_NODES : MAX_STATES);
	options.max_edges = limit_argument(fcinfo, ARGUMENT_MAX_EDGES, "max_edges", LEAST_EDGES,
									   prune ? Min(options.max_states, MAX_STATES) *
												   (DEFAULT_MAX_ARROWS / DEFAULT_MAX_NODES)
											 : PG_INT32_MAX);

	Graph graph = model_graph(model, options);

	PG_RETURN_TEXT_P(cstring_to_text(write_graph(&graph)));
}

SQL_FUNCTION(masm_to_dot)
{
	return draw(fcinfo, graph_to_dot);
}

SQL_FUNCTION(masm_to_mermaid)
{
	return draw(fcinfo, graph_to_mermaid);
}

SQL_FUNCTION(masm_to_json)
{
	const Model *model = value_unpack(&model_type, PG_GETARG_DATUM(0));

	return DirectFunctionCall1(jsonb_in, CStringGetDatum(model_to_json(model)));
}
