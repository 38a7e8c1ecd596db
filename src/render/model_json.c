/* Writes a model's states and edges as JSON, for other programs. */
#include "base/base.h"

#include "datatype/timestamp.h"

#include "model/names.h"
#include "render/model_json.h"

/* A jsonb holds 256 MB, and parsing one takes many times the size of its text. */
#define MAX_JSON_MB 64

static void
write_event_list(Writer *writer, const Model *model, EventList list)
{
	write_list_begin(writer, "events", list.count);
	for (int32 i = 0; i < list.count; i++)
		write_string(writer, NULL, model->events.names[list.events[i]]);
	write_list_end(writer);
}

static void
end_item(Writer *writer)
{
	write_record_end(writer);
	if (writer->out.len > MAX_JSON_MB << 20)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("the model's JSON would exceed %d MB", MAX_JSON_MB),
				errhint("Read the model through masm.states and masm.edges."));
}

static void
write_states(Writer *writer, const Model *model, const StateEvents *state_events)
{
	char **names = state_names(model);

	write_list_begin(writer, "states", model->state_count);
	for (int32 state = 0; state < model->state_count; state++)
	{
		write_record_begin(writer, NULL);
		write_int(writer, "state", state);
		write_string(writer, "name", names[state]);
		write_event_list(writer, model, events_of_state(state_events, state));
		write_bool(writer, "initial", state == INITIAL_STATE);
		write_bool(writer, "accepting", state_is_accepting(model, state));
		write_int(writer, "visits", model->states[state].visits);
		write_int(writer, "ends", model->states[state].ends);
		end_item(writer);
	}
	write_list_end(writer);
}

static void
write_seconds(Writer *writer, const Durations *durations)
{
	write_record_begin(writer, "seconds");
	write_float(writer, "mean", durations_mean(durations) / USECS_PER_SEC);
	write_float(writer, "p50", durations_quantile(durations, 0.5) / USECS_PER_SEC);
	write_float(writer, "p95", durations_quantile(durations, 0.95) / USECS_PER_SEC);
	write_record_end(writer);
}

static void
write_edges(Writer *writer, const Model *model, const StateEvents *state_events)
{
	Durations **durations = model_durations(model);

	write_list_begin(writer, "edges", model->edge_count);
	for (int32 i = 0; i < model->edge_count; i++)
	{
		const Edge *edge = &model->edges[i];

		write_record_begin(writer, NULL);
		write_int(writer, "source", edge->source);
		write_int(writer, "target", edge->target);
		write_event_list(writer, model, edge_events(state_events, edge));
		write_int(writer, "count", edge->count);
		write_float(writer, "probability", edge->probability);
		if (durations && durations[i])
			write_seconds(writer, durations[i]);
		end_item(writer);
	}
	write_list_end(writer);
}

char *
model_to_json(const Model *model)
{
	Writer writer = {.form = FORM_TEXT, .type_name = model_type.name};
	StateEvents state_events = model_state_events(model);

	initStringInfo(&writer.out);
	write_record_begin(&writer, NULL);
	write_string(&writer, "kind", model_kind_names[model->kind]);
	write_states(&writer, model, &state_events);
	write_edges(&writer, model, &state_events);
	write_record_end(&writer);
	return writer.out.data;
}
