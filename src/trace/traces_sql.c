/* The traces type in SQL: its input and output, traces_agg and variants. */
#include "base/base.h"

#include "base/counts.h"
#include "base/memory.h"
#include "base/rows.h"
#include "base/text_array.h"
#include "trace/collect/finish.h"
#include "trace/traces.h"

VALUE_IO_FUNCTIONS(traces);

SQL_FUNCTION(masm_variants)
{
	const Traces *traces = value_unpack(&traces_type, PG_GETARG_DATUM(0));
	Rows *rows = rows_begin(fcinfo);

	for (int32 i = 0; i < traces->variant_count; i++)
	{
		const Variant *variant = &traces->variants[i];

		put_texts(rows, traces->events.names, variant->events, variant->length);
		put_int64(rows, variant->count);
		rows_end(rows);
	}
	return (Datum) 0;
}

static Datum
pack_traces(const TracesBuilder *builder, char *const *names, int64 skipped)
{
	Traces *traces = traces_builder_finish(builder, names);

	traces->skipped = skipped;
	return value_pack(&traces_type, traces);
}

static void
build_from_steps(void *builder, const Step *steps, int64 count, bool ends_trace)
{
	for (int64 i = 0; i < count; i++)
		traces_builder_append(builder, steps[i].event);
	if (ends_trace)
		traces_builder_end(builder, 1);
}

SQL_FUNCTION(masm_collected_traces)
{
	Collector *collector = (Collector *) PG_GETARG_POINTER(0);
	TracesBuilder *builder = traces_builder_create();

	aggregate_context(fcinfo);
	collector_finish(collector, build_from_steps, builder);
	return pack_traces(builder, collector_names(collector), collector->skipped);
}

/* The state of traces_agg over whole traces. */
typedef struct Gathered
{
	Interner *events;
	TracesBuilder *builder;
	int64 skipped;
} Gathered;

static Gathered *
gathered_state(FunctionCallInfo fcinfo)
{
	if (!PG_ARGISNULL(0))
		return (Gathered *) PG_GETARG_POINTER(0);

	MemoryContext caller = MemoryContextSwitchTo(aggregate_context(fcinfo));
	Gathered *state = alloc_array(Gathered, 1);

	*state = (Gathered){event_interner_create(), traces_builder_create(), 0};
	MemoryContextSwitchTo(caller);
	return state;
}

SQL_FUNCTION(masm_gather_trace)
{
	Gathered *state = gathered_state(fcinfo);
	TextCursor cursor = PG_ARGISNULL(1) ? (TextCursor){0} : text_cursor(PG_GETARG_ARRAYTYPE_P(1));
	int32 length = 0;

	for (; text_cursor_next(&cursor); length++)
		traces_builder_append(state->builder,
							  intern_event(state->events, cursor.bytes, cursor.length));
	traces_builder_end(state->builder, 1);
	state->skipped += skipped_in_array(cursor.count, length);
	PG_RETURN_POINTER(state);
}

/* It serves as the serial function too. */
SQL_FUNCTION(masm_gathered_traces)
{
	const Gathered *state = (Gathered *) PG_GETARG_POINTER(0);

	aggregate_context(fcinfo);
	return pack_traces(state->builder, interned_names(state->events), state->skipped);
}

SQL_FUNCTION(masm_gather_deserialize)
{
	aggregate_context(fcinfo);
	PG_RETURN_POINTER(value_unpack(&traces_type, PG_GETARG_DATUM(0)));
}

SQL_FUNCTION(masm_gather_combine)
{
	if (PG_ARGISNULL(1))
	{
		fcinfo->isnull = PG_ARGISNULL(0);
		return PG_GETARG_DATUM(0);
	}

	Gathered *state = gathered_state(fcinfo);
	const Traces *traces = (Traces *) PG_GETARG_POINTER(1);
	const int32 *numbers = intern_events(state->events, &traces->events);

	for (int32 i = 0; i < traces->variant_count; i++)
	{
		const Variant *variant = &traces->variants[i];

		for (int32 at = 0; at < variant->length; at++)
			traces_builder_append(state->builder, numbers[variant->events[at]]);
		traces_builder_end(state->builder, variant->count);
	}
	state->skipped = count_add(state->skipped, traces->skipped);
	PG_RETURN_POINTER(state);
}
