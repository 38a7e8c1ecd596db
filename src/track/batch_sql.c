/* masm._read_batch: takes changed rows from a cursor, as many as fit in memory, and groups them. */
#include "base/base.h"

#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "tcop/pquery.h"
#include "utils/builtins.h"
#include "utils/timestamp.h"

#include "base/memory.h"
#include "base/progress.h"
#include "base/rows.h"
#include "track/steps.h"

#define ROWS_PER_FETCH 1000

enum
{
	COLUMN_TRACE,
	COLUMN_AT,
	COLUMN_ID,
	COLUMN_TEXT_ID,
	COLUMN_EVENT,
	COLUMN_IS_REMOVED,
	COLUMN_WEIGHT /* what the row adds to the count of skipped rows, if it is one */
};

static const Oid column_types[] = {TEXTOID, TIMESTAMPTZOID, INT8OID, TEXTOID,
								   TEXTOID, BOOLOID,        INT4OID};

typedef struct StepList
{
	Step *steps;
	int64 count;
	int64 capacity;
} StepList;

typedef struct KeyChanges
{
	StepList added;
	StepList removed;
} KeyChanges;

typedef struct Batch
{
	DestReceiver receiver;
	MemoryContext context;
	Interner *keys;
	Interner *events;
	KeyChanges *changes; /* by key */
	int64 capacity;
	int64 rows;
	int64 skipped;
} Batch;

/* The number that `number_of` gives a text. */
static inline int32
intern_datum(Interner *interner, Datum datum, int32 (*number_of)(Interner *, const char *, Size))
{
	text *string = DatumGetTextPP(datum);
	int32 number = number_of(interner, VARDATA_ANY(string), VARSIZE_ANY_EXHDR(string));

	if (PointerGetDatum(string) != datum)
		pfree(string);
	return number;
}

static bool
is_usable(const Datum *values, const bool *nulls)
{
	for (int column = 0; column < COLUMN_IS_REMOVED; column++)
		if (nulls[column])
			return false;
	return DatumGetTimestampTz(values[COLUMN_AT]) >= FIRST_STEP_TIME &&
		   DatumGetTimestampTz(values[COLUMN_AT]) <= LAST_STEP_TIME;
}

static void
add_row(Batch *batch, const Datum *values, bool is_removed)
{
	int32 key = intern_datum(batch->keys, values[COLUMN_TRACE], intern);
	const text *text_id = DatumGetTextPP(values[COLUMN_TEXT_ID]);

	grow_array(batch->changes, batch->capacity, key + 1);

	StepList *list = is_removed ? &batch->changes[key].removed : &batch->changes[key].added;

	grow_array(list->steps, list->capacity, list->count + 1);
	list->steps[list->count] =
		(Step){.at = DatumGetTimestampTz(values[COLUMN_AT]),
			   .id = DatumGetInt64(values[COLUMN_ID]),
			   .text_id = VARSIZE_ANY_EXHDR(text_id) > 0 ? text_to_cstring(text_id) : "",
			   .event = intern_datum(batch->events, values[COLUMN_EVENT], intern_event),
			   .origin = (int32) list->count};
	list->count++;
}

static bool
receive_row(TupleTableSlot *slot, DestReceiver *receiver)
{
	Batch *batch = (Batch *) receiver;

	slot_getallattrs(slot);

	MemoryContext caller = MemoryContextSwitchTo(batch->context);
	const Datum *values = slot->tts_values;
	const bool *nulls = slot->tts_isnull;

	if (is_usable(values, nulls))
		add_row(batch, values,
				!nulls[COLUMN_IS_REMOVED] && DatumGetBool(values[COLUMN_IS_REMOVED]));
	else if (!nulls[COLUMN_WEIGHT])
		batch->skipped += DatumGetInt32(values[COLUMN_WEIGHT]);
	batch->rows++;
	MemoryContextSwitchTo(caller);
	return true;
}

static void
check_columns(DestReceiver *receiver pg_attribute_unused(), int operation pg_attribute_unused(),
			  TupleDesc columns)
{
	bool fits = columns->natts == lengthof(column_types);

	for (int i = 0; fits && i < columns->natts; i++)
		fits = TupleDescAttr(columns, i)->atttypid == column_types[i];
	if (!fits)
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("the cursor does not hold the changes of a tracked table"),
				errhint("Call masm.refresh instead."));
}

static void
do_nothing(DestReceiver *receiver pg_attribute_unused())
{
}

static Batch *
fetch_batch(Portal cursor)
{
	Batch *batch = alloc_zeroed(Batch, 1);
	MemoryContext caller;

	batch->receiver =
		(DestReceiver){receive_row, check_columns, do_nothing, do_nothing, DestTuplestore};
	batch->context = new_context("masm batch");
	caller = MemoryContextSwitchTo(batch->context);
	batch->keys = interner_create();
	batch->events = event_interner_create();
	MemoryContextSwitchTo(caller);

	while (PortalRunFetch(cursor, FETCH_FORWARD, ROWS_PER_FETCH, &batch->receiver) > 0 &&
		   MemoryContextMemAllocated(batch->context, true) < (Size) maintenance_work_mem * 1024 &&
		   batch->rows <= MAX_TRACE_EVENTS - ROWS_PER_FETCH)
		report_progress("reading tracked rows", (int64) cursor->portalPos, 0);
	return batch;
}

/* A row that was deleted and inserted again comes twice, and the later version counts. */
static void
keep_last_versions(Steps *steps)
{
	int64 kept = 0;

	for (int64 i = 0; i < steps->count; i++)
		if (i + 1 == steps->count || compare_rows(&steps->steps[i], &steps->steps[i + 1]) != 0)
			steps->steps[kept++] = steps->steps[i];
	steps->count = kept;
}

/* Puts the list in order, and widens the span to hold it. */
static void
put_steps(Rows *rows, const StepList *list, bool are_added, char **names, TimestampTz span[2])
{
	Steps steps = {.names = names, .count = list->count, .steps = list->steps};

	if (steps.count == 0)
	{
		put_null(rows);
		return;
	}
	steps_put_in_order(&steps);
	if (are_added)
		keep_last_versions(&steps);
	span[0] = Min(span[0], steps.steps[0].at);
	span[1] = Max(span[1], steps.steps[steps.count - 1].at);
	put_datum(rows, value_pack(&steps_type, &steps));
}

static void
put_key(Rows *rows, const char *key, const KeyChanges *changes, char **names, int64 skipped)
{
	MemoryContext caller = MemoryContextSwitchTo(rows->row_context);
	TimestampTz span[] = {LAST_STEP_TIME, FIRST_STEP_TIME};

	put_text(rows, key);
	put_steps(rows, &changes->added, true, names, span);
	put_steps(rows, &changes->removed, false, names, span);
	put_datum(rows, TimestampTzGetDatum(span[0]));
	put_datum(rows, TimestampTzGetDatum(span[1]));
	put_int64(rows, skipped);
	MemoryContextSwitchTo(caller);
	rows_end(rows);
}

SQL_FUNCTION(masm_read_batch)
{
	const char *name = string_argument(fcinfo, 0);
	Portal cursor = SPI_cursor_find(name);
	Rows *rows = rows_begin(fcinfo);

	if (!cursor || cursor->strategy != PORTAL_ONE_SELECT)
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_CURSOR),
				errmsg("cursor \"%s\" does not exist", name),
				errhint("Call masm.refresh instead."));

	Batch *batch = fetch_batch(cursor);
	char **names = interned_names(batch->events);

	for (int32 key = 0; key < batch->keys->count; key++)
		put_key(rows, batch->keys->strings[key].bytes, &batch->changes[key], names, 0);
	if (batch->rows > 0)
		put_key(rows, NULL, &(KeyChanges){0}, names, batch->skipped);
	MemoryContextDelete(batch->context);
	return (Datum) 0;
}
