/* Builds a Markov model from a matrix and a grouping of its events. */
#include "base/base.h"

#include "base/memory.h"
#include "base/sort.h"
#include "model/model.h"

static void
number_states(Model *model, const int32 *group_of)
{
	int32 event_count = model->events.count;
	int32 *state_of_group = alloc_zeroed(int32, event_count + 1);

	model->state_of = alloc_zeroed(int32, event_count + 1);
	model->states = alloc_zeroed(State, event_count + 2);
	model->state_count = 1;
	for (int32 event = 1; event <= event_count; event++)
	{
		int32 *state = &state_of_group[group_of ? group_of[event] : event];

		if (*state == INITIAL_STATE)
			*state = model->state_count++;
		model->state_of[event] = *state;
		model->states[*state].visits += model->matrix->visits[event];
	}

	int64 traces = model->matrix->visits[BOUNDARY];

	model->states[INITIAL_STATE].visits = traces;
	model->states[model->state_count++] = (State){.visits = traces, .ends = traces};
	pfree(state_of_group);
}

/* The counts out of one state, gathered from its events. */
typedef struct RowSum
{
	int64 *counts;  /* by target */
	int32 *targets; /* those whose count is not 0 */
	int32 target_count;
} RowSum;

static void
add_event_row(RowSum *sum, const Model *model, int32 event)
{
	const Matrix *matrix = model->matrix;

	CHECK_FOR_INTERRUPTS();
	for (int32 i = matrix->row_start[event]; i < matrix->row_start[event + 1]; i++)
	{
		int32 target = markov_target(model, matrix->transitions[i].target);

		if (sum->counts[target] == 0)
			sum->targets[sum->target_count++] = target;
		sum->counts[target] += matrix->transitions[i].count;
	}
}

static void
move_row_to_edges(RowSum *sum, Model *model, int32 source)
{
	sort_int32(sum->targets, sum->target_count);
	for (int32 i = 0; i < sum->target_count; i++)
	{
		int32 target = sum->targets[i];
		int64 count = sum->counts[target];

		model->edges[model->edge_count++] =
			(Edge){source, target, BOUNDARY, count,
				   (double) count / (double) model->states[source].visits};
		sum->counts[target] = 0;
	}
	sum->target_count = 0;
	model->row_start[source + 1] = model->edge_count;
}

Model *
markov_model(const Matrix *matrix, const int32 *group_of)
{
	Model *model = alloc_array(Model, 1);

	*model = (Model){.kind = MODEL_MARKOV, .events = matrix->events, .matrix = matrix};
	number_states(model, group_of);

	int64 states = model->state_count;
	StateEvents members = model_state_events(model);
	RowSum sum = {alloc_zeroed(int64, states), alloc_array(int32, states), 0};

	model->edges = alloc_array(Edge, Min(matrix->transition_count, states * states));
	model->row_start = alloc_zeroed(int32, states + 1);
	add_event_row(&sum, model, BOUNDARY);
	for (int32 state = 0; state < states; state++)
	{
		for (int32 i = members.start[state]; i < members.start[state + 1]; i++)
			add_event_row(&sum, model, members.events[i]);
		move_row_to_edges(&sum, model, state);
	}
	pfree(sum.counts);
	pfree(sum.targets);
	pfree(members.start);
	pfree(members.events);
	return model;
}

int32 *
markov_first_events(const Model *model)
{
	int32 *first = alloc_zeroed(int32, model->state_count);

	for (int32 event = model->events.count; event >= 1; event--)
		first[model->state_of[event]] = event;
	return first;
}

void
markov_set_probabilities(Model *model, WeighEdge weigh, void *context)
{
	int32 *first = markov_first_events(model);

	for (Edge *edge = model->edges; edge < model->edges + model->edge_count; edge++)
	{
		double probability = weigh(first[edge->source], first[edge->target], context);

		CHECK_FOR_INTERRUPTS();
		edge->probability = Min(probability, 1); /* A sum may round up past 1. */
	}
	model->own_probabilities = true;
	pfree(first);
}

static void
add_durations(Durations **sum, const Durations *more)
{
	Durations *old = *sum;

	*sum = durations_add(old, more);
	if (old)
	{
		pfree(old->buckets);
		pfree(old);
	}
}

Durations **
model_durations(const Model *model)
{
	if (!model->matrix || !model->matrix->timed)
		return NULL;

	Durations **durations = alloc_zeroed(Durations *, model->edge_count);

	for (int32 i = 0; i < model->matrix->transition_count; i++)
	{
		const Transition *transition = &model->matrix->transitions[i];

		CHECK_FOR_INTERRUPTS();
		if (transition->durations)
			add_durations(&durations[markov_edge(model, transition->source, transition->target)],
						  transition->durations);
	}
	return durations;
}

int32
markov_edge(const Model *model, int32 source_event, int32 target_event)
{
	int32 source = model->state_of[source_event];
	int32 target = markov_target(model, target_event);
	int32 edge = model_seek_edge(model, source, BOUNDARY, target);

	return edge < model->row_start[source + 1] && model->edges[edge].target == target ? edge : -1;
}
