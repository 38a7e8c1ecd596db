/* Reads, checks and writes a model value. */
#include "base/base.h"

#include <math.h>

#include "base/counts.h"
#include "base/memory.h"
#include "model/automaton.h"

#define PROBABILITY_TOLERANCE 1e-6

const char *const model_kind_names[] = {
	[MODEL_MARKOV] = "markov", [MODEL_PREFIX_TREE] = "prefix_tree", [MODEL_IOLTS] = "iolts"};

/* An edge is known by an event of each of its states, since numbers of states may shift on input.
 */
static void
write_probabilities(Writer *writer, const Model *model)
{
	int32 *first = markov_first_events(model);

	write_list_begin(writer, "probabilities", model->edge_count);
	for (const Edge *edge = model->edges; edge < model->edges + model->edge_count; edge++)
	{
		write_record_begin(writer, NULL);
		write_int(writer, "source", first[edge->source]);
		write_int(writer, "target", first[edge->target]);
		write_float(writer, "probability", edge->probability);
		write_record_end(writer);
	}
	write_list_end(writer);
	pfree(first);
}

static void
read_probabilities(Reader *reader, Model *model)
{
	bool *given = alloc_zeroed(bool, model->edge_count);
	double *sums = alloc_zeroed(double, model->state_count);

	if (read_list_begin(reader, "probabilities", PG_INT32_MAX) != model->edge_count)
		read_fail(reader, "its %d edges need one probability each", model->edge_count);
	for (int32 i = 0; i < model->edge_count; i++)
	{
		read_record_begin(reader, NULL);

		int32 source = read_event(reader, "source", &model->events, BOUNDARY);
		int32 edge =
			markov_edge(model, source, read_event(reader, "target", &model->events, BOUNDARY));

		if (edge < 0 || given[edge])
			read_fail(reader, "probability %d is for no edge, or for one that has another", i + 1);
		given[edge] = true;
		model->edges[edge].probability = read_float(reader, "probability", 0, 1);
		sums[model->edges[edge].source] += model->edges[edge].probability;
		read_record_end(reader);
	}
	read_list_end(reader);
	for (const Edge *edge = model->edges; edge < model->edges + model->edge_count; edge++)
		if (fabs(sums[edge->source] - 1) > PROBABILITY_TOLERANCE)
			read_fail(reader, "the probabilities out of state %d add up to %g", edge->source,
					  sums[edge->source]);
	model->own_probabilities = true;
}

static void
write_markov(Writer *writer, const Model *model)
{
	write_record_begin(writer, "matrix");
	write_matrix(writer, model->matrix);
	write_record_end(writer);
	write_list_begin(writer, "state_of", model->events.count);
	for (int32 event = 1; event <= model->events.count; event++)
		write_int(writer, NULL, model->state_of[event]);
	write_list_end(writer);
	if (write_has(writer, model->own_probabilities))
		write_probabilities(writer, model);
}

static Model *
read_markov(Reader *reader)
{
	read_record_begin(reader, "matrix");

	const Matrix *matrix = read_matrix(reader);
	int32 event_count = matrix->events.count;
	int32 *group_of = alloc_zeroed(int32, event_count + 1);

	read_record_end(reader);
	if (read_list_begin(reader, "state_of", MAX_EVENT_TYPES) != event_count)
		read_fail(reader, "its %d events need one state each", event_count);
	for (int32 listed = 1; listed <= event_count; listed++)
		group_of[matrix->events.renumbered[listed]] =
			(int32) read_int(reader, NULL, 1, event_count);
	read_list_end(reader);

	Model *model = markov_model(matrix, group_of);

	if (read_has(reader, "probabilities"))
		read_probabilities(reader, model);
	return model;
}

static void
write_automaton(Writer *writer, const Model *model)
{
	write_events(writer, "events", &model->events);
	write_int(writer, "traces", model_traces(model));
	write_list_begin(writer, "edges", model->edge_count);
	for (const Edge *edge = model->edges; edge < model->edges + model->edge_count; edge++)
	{
		write_record_begin(writer, NULL);
		write_int(writer, "source", edge->source);
		write_int(writer, "event", edge->event);
		write_int(writer, "target", edge->target);
		write_int(writer, "count", edge->count);
		write_record_end(writer);
	}
	write_list_end(writer);
}

static void
check_reachable(const Reader *reader, const Model *model)
{
	bool *reached = alloc_zeroed(bool, model->state_count);
	int32 *queue = alloc_zeroed(int32, model->state_count);
	int32 queued = 1;

	reached[INITIAL_STATE] = true;
	for (int32 done = 0; done < queued; done++)
		for (int32 i = model->row_start[queue[done]]; i < model->row_start[queue[done] + 1]; i++)
		{
			int32 target = model->edges[i].target;

			CHECK_FOR_INTERRUPTS();
			if (!reached[target])
				queue[queued++] = target;
			reached[target] = true;
		}
	if (queued < model->state_count)
		read_fail(reader, "some state cannot be reached from the initial one");
	pfree(reached);
	pfree(queue);
}

/* Once every state can be reached, counts that balance also give each a way to an end. */
static void
check_counts(const Reader *reader, const Model *model)
{
	bool is_tree = model->kind == MODEL_PREFIX_TREE;
	int64 traces = model_traces(model);
	int64 departures = 0;

	for (int32 i = 0; i < model->row_start[INITIAL_STATE + 1]; i++)
		departures += model->edges[i].count;
	if (is_tree ? traces != departures : traces > departures || (traces == 0 && departures > 0))
		read_fail(reader, "\"traces\" does not fit the counts out of the initial state");
	for (int32 state = 1; state < model->state_count; state++)
		if (is_tree ? model->states[state].ends < 0 : model->states[state].ends != 0)
			read_fail(reader, "the counts into and out of state %d do not balance", state);
}

static void
check_automaton(const Reader *reader, const Model *model)
{
	bool is_tree = model->kind == MODEL_PREFIX_TREE;

	for (const Edge *edge = model->edges + 1; edge < model->edges + model->edge_count; edge++)
		if (edge->source == edge[-1].source && edge->event == edge[-1].event &&
			(is_tree || edge->target == edge[-1].target))
			read_fail(reader, "state %d has the same edge twice", edge->source);
	check_reachable(reader, model);
	if (is_tree && model->edge_count != model->state_count - 1)
		read_fail(reader, "its edges do not form a tree");
	check_counts(reader, model);
}

static Model *
read_automaton(Reader *reader, ModelKind kind)
{
	Events events = read_events(reader, "events");
	int64 traces = read_int(reader, "traces", 0, PG_INT64_MAX);
	int32 edge_count = read_list_begin(reader, "edges", MAX_EDGES);
	Edge *edges = alloc_array(Edge, edge_count);
	int32 highest_allowed = Min(edge_count, MAX_STATES - 1);
	int32 highest = INITIAL_STATE;
	int64 total = 0;

	for (Edge *edge = edges; edge < edges + edge_count; edge++)
	{
		read_record_begin(reader, NULL);
		edge->source = (int32) read_int(reader, "source", 0, highest_allowed);
		edge->event = read_event(reader, "event", &events, 1);
		edge->target = (int32) read_int(reader, "target", 0, highest_allowed);
		edge->count = read_int(reader, "count", 1, PG_INT64_MAX);
		read_record_end(reader);
		total = count_add(total, edge->count);
		highest = Max(highest, Max(edge->source, edge->target));
	}
	read_list_end(reader);

	Model *model = automaton_create(kind, events, highest + 1, edges, edge_count, traces);

	check_automaton(reader, model);
	return model;
}

static void
write_model(Writer *writer, const void *value)
{
	const Model *model = value;

	write_string(writer, "kind", model_kind_names[model->kind]);
	if (model->kind == MODEL_MARKOV)
		write_markov(writer, model);
	else
		write_automaton(writer, model);
}

static void *
read_model(Reader *reader)
{
	const char *name = read_string(reader, "kind");

	for (ModelKind kind = MODEL_MARKOV; kind <= MODEL_IOLTS; kind++)
		if (strcmp(name, model_kind_names[kind]) == 0)
			return kind == MODEL_MARKOV ? read_markov(reader) : read_automaton(reader, kind);
	read_fail(reader, "the kind \"%s\" is not markov, prefix_tree or iolts", name);
}

const ValueType model_type = {"model", 1, read_model, write_model};
