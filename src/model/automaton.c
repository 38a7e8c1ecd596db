/* Puts a prefix tree or an IOLTS together from its edges. */
#include "base/base.h"

#include "base/groups.h"
#include "base/memory.h"
#include "model/automaton.h"

static int
compare_in_row(const void *first, const void *second, void *context pg_attribute_unused())
{
	const Edge *a = first;
	const Edge *b = second;

	return COMPARE(pair_key(a->event, a->target), pair_key(b->event, b->target));
}

static void
order_edges(Model *model, const Edge *edges)
{
	Groups rows = group_by_field(edges, model->edge_count, source, model->state_count);

	model->row_start = rows.start;
	model->edges = alloc_array(Edge, model->edge_count);
	for (int32 i = 0; i < model->edge_count; i++)
		model->edges[i] = edges[rows.items[i]];
	for (int32 state = 0; state < model->state_count; state++)
		if (rows.start[state + 1] - rows.start[state] > 1)
			qsort_interruptible(model->edges + rows.start[state],
								rows.start[state + 1] - rows.start[state], sizeof(Edge),
								compare_in_row, NULL);
	pfree(rows.items);
}

/* What enters a state and does not leave it ends there. */
static void
count_visits(Model *model, int64 traces)
{
	State *states = alloc_zeroed(State, model->state_count);

	for (const Edge *edge = model->edges; edge < model->edges + model->edge_count; edge++)
	{
		CHECK_FOR_INTERRUPTS();
		states[edge->target].visits += edge->count;
		states[edge->target].ends += edge->count;
		states[edge->source].ends -= edge->count;
	}
	if (model->kind == MODEL_PREFIX_TREE)
		states[INITIAL_STATE] = (State){.visits = traces, .ends = 0};
	else
		states[INITIAL_STATE].ends = traces;
	model->states = states;
}

Model *
automaton_create(ModelKind kind, Events events, int32 state_count, Edge *edges, int32 edge_count,
				 int64 traces)
{
	Model *model = alloc_array(Model, 1);

	*model = (Model){
		.kind = kind, .events = events, .state_count = state_count, .edge_count = edge_count};
	order_edges(model, edges);
	if (edges)
		pfree(edges);
	count_visits(model, traces);
	for (Edge *edge = model->edges; edge < model->edges + edge_count; edge++)
		edge->probability = (double) edge->count / (double) model->states[edge->source].visits;
	return model;
}

void
require_model_size(int64 states, int64 edges)
{
	if (states > MAX_STATES || edges > MAX_EDGES)
		ereport(
			ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			errmsg("the model would have more than %d states or %d edges", MAX_STATES, MAX_EDGES),
			errhint("Use fewer traces, or masm.ktails with a small k."));
}
