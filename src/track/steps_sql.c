/* What SQL can read from stored steps: their rows, their events, and their matrix. */
#include "base/base.h"

#include "utils/timestamp.h"

#include "base/memory.h"
#include "base/rows.h"
#include "base/text_array.h"
#include "matrix/tally.h"
#include "track/steps.h"

typedef struct Counting
{
	Interner *events;
	Tally *tally;
} Counting;

VALUE_IO_FUNCTIONS(steps);

SQL_FUNCTION(masm_steps_rows)
{
	const Steps *steps = value_unpack(&steps_type, PG_GETARG_DATUM(0));
	Rows *rows = rows_begin(fcinfo);

	for (const Step *step = steps->steps; step < steps->steps + steps->count; step++)
	{
		put_datum(rows, TimestampTzGetDatum(step->at));
		put_int64(rows, step->id);
		put_text(rows, step->text_id);
		put_text(rows, steps->names[step->event]);
		rows_end(rows);
	}
	return (Datum) 0;
}

SQL_FUNCTION(masm_steps_events)
{
	const Steps *steps = value_unpack(&steps_type, PG_GETARG_DATUM(0));
	int32 *events = alloc_array(int32, steps->count);

	for (int64 i = 0; i < steps->count; i++)
		events[i] = steps->steps[i].event;
	PG_RETURN_ARRAYTYPE_P(text_array_build(steps->names, events, steps->count));
}

static Counting *
counting_create(MemoryContext context)
{
	MemoryContext caller = MemoryContextSwitchTo(context);
	Counting *counting = alloc_array(Counting, 1);

	*counting = (Counting){event_interner_create(), tally_create()};
	MemoryContextSwitchTo(caller);
	return counting;
}

static void
count_trace(Counting *counting, const Steps *steps)
{
	const int32 *numbers = intern_events(
		counting->events, &(Events){.count = steps->event_count, .names = steps->names});

	for (const Step *step = steps->steps; step < steps->steps + steps->count; step++)
	{
		CHECK_FOR_INTERRUPTS();
		tally_timed_event(counting->tally, numbers[step->event], step->at);
	}
	tally_end_trace(counting->tally, 1);
}

SQL_FUNCTION(masm_count_steps)
{
	MemoryContext context = aggregate_context(fcinfo);
	Counting *counting =
		PG_ARGISNULL(0) ? counting_create(context) : (Counting *) PG_GETARG_POINTER(0);

	if (!PG_ARGISNULL(1))
		count_trace(counting, value_unpack(&steps_type, PG_GETARG_DATUM(1)));
	PG_RETURN_POINTER(counting);
}

SQL_FUNCTION(masm_counted_steps)
{
	const Counting *counting = (Counting *) PG_GETARG_POINTER(0);

	aggregate_context(fcinfo);
	return value_pack(&matrix_type,
					  tally_finish(counting->tally, interned_names(counting->events)));
}
