/* Builds a log in memory, within a limit. */
#include "base/base.h"

#include <limits.h>

#include "utils/guc.h"

#include "base/memory.h"
#include "conversation/log.h"

#define MAX_LOG_EVENTS 1000000000
#define MAX_EVENT_BYTES (256 * 1024 * 1024)

#define SAMPLE_EVENTS 200000
#define SAMPLE_CELLS 2000000

#define MEGABYTE ((Size) 1024 * 1024)
#define FIRST_CAPACITY 64

/* What grouping needs for each event, on top of the log. */
#define WORKING_BYTES_PER_EVENT 32

const char *const kind_names[] = {
	[KIND_NONE] = NULL, [KIND_REQUEST] = "request", [KIND_RESPONSE] = "response"};

static int max_memory_mb = 4096;

#define ST_SORT sort_events
#define ST_ELEMENT_TYPE LogEvent
#define ST_COMPARE(a, b) COMPARE((a)->id, (b)->id)
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

void
log_define_setting(void)
{
	DefineCustomIntVariable(
		"masm.max_log_memory", "Memory that one call may use to find the conversations of a log.",
		NULL, &max_memory_mb, max_memory_mb, 1, INT_MAX, PGC_SUSET, GUC_UNIT_MB, NULL, NULL, NULL);
}

void
log_check_memory(const Log *log, Size more)
{
	Size used = MemoryContextMemAllocated(log->context, true);

	if (used + more + (Size) log->count * WORKING_BYTES_PER_EVENT > max_memory_mb * MEGABYTE)
		ereport(ERROR, errcode(ERRCODE_CONFIGURATION_LIMIT_EXCEEDED),
				errmsg("the log needs more than %d MB of memory", max_memory_mb),
				errhint("Select fewer events or fewer fields, give keys, or raise "
						"masm.max_log_memory."));
}

LogBuilder *
log_builder_create(const Interner *wanted_fields)
{
	LogBuilder *builder = alloc_zeroed(LogBuilder, 1);

	builder->log = alloc_array(Log, 1);
	*builder->log = (Log){.events = alloc_array(LogEvent, FIRST_CAPACITY),
						  .names = interner_create(),
						  .fields = interner_create(),
						  .symbols = interner_create(),
						  .context = CurrentMemoryContext};
	builder->capacity = FIRST_CAPACITY;
	builder->wanted_fields = wanted_fields;
	builder->shapes = intmap_create();
	initStringInfo(&builder->cells);
	return builder;
}

void
log_add_cell(LogBuilder *builder, StringInfo path, const char *bytes, int32 length)
{
	int32 field = interner_find(builder->log->fields, path->data, path->len);

	if (unlikely(field < 0))
	{
		log_check_memory(builder->log, path->len);
		field = interner_insert(builder->log->fields, path->data, path->len);
	}
	builder->field_set = hash_word(builder->field_set + field);
	if (builder->wanted_fields && interner_find(builder->wanted_fields, path->data, path->len) < 0)
		return;
	if (length > MAX_EVENT_BYTES - builder->cells.len)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("the fields of one event take more than %d bytes", MAX_EVENT_BYTES),
				errhint("Leave the long values out of column \"fields\"."));
	varint_append(&builder->cells, field + 1);
	varint_append(&builder->cells, length);
	appendBinaryStringInfoNT(&builder->cells, bytes, length);
}

/* Moves the pending cells to where they will stay. */
static const char *
store_cells(LogBuilder *builder)
{
	varint_append(&builder->cells, 0);

	Size size = builder->cells.len;

	if (size > builder->free_size)
	{
		builder->free_size = Max(size, Min(builder->capacity * sizeof(LogEvent), MEGABYTE));
		builder->free_space = MemoryContextAlloc(builder->log->context, builder->free_size);
	}

	const char *stored = memcpy(builder->free_space, builder->cells.data, size);

	builder->free_space += size;
	builder->free_size -= size;
	builder->cells.len = 0;
	return stored;
}

/* Unlike grow_array, this takes small steps and leaves the new pages untouched. */
static void
grow_events(LogBuilder *builder)
{
	if (builder->capacity == MAX_LOG_EVENTS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("the log has more than %d events", MAX_LOG_EVENTS),
				errhint("Work on a part of the log at a time."));
	builder->capacity = Min(builder->capacity + builder->capacity / 4, MAX_LOG_EVENTS);
	builder->log->events =
		repalloc_huge(builder->log->events, builder->capacity * sizeof(LogEvent));
}

void
log_add_event(LogBuilder *builder, LogEvent event, Symbol symbol)
{
	Log *log = builder->log;

	if (log->count == builder->capacity)
		grow_events(builder);
	event.cells = store_cells(builder);
	event.symbol = intern(log->symbols, (const char *) &symbol, sizeof(symbol));
	event.shape = intmap_id(builder->shapes, hash_word(builder->field_set) + event.symbol);
	builder->field_set = 0;
	log->has_kinds |= symbol.kind != KIND_NONE;
	log->events[log->count++] = event;
	log_check_memory(log, 0);
}

Log *
log_builder_finish(LogBuilder *builder)
{
	Log *log = builder->log;

	sort_events(log->events, log->count);
	for (int32 i = 1; i < log->count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (log->events[i].id == log->events[i - 1].id)
			ereport(ERROR, errcode(ERRCODE_UNIQUE_VIOLATION),
					errmsg("duplicate id %lld in the query's rows", (long long) log->events[i].id),
					errhint("Column \"id\" gives the order of the log. Number the rows with "
							"row_number() OVER (ORDER BY ...)."));
	}
	return log;
}

Log
log_sample(const Log *log)
{
	Log sample = *log;
	int64 cell_count = 0;

	for (sample.count = 0;
		 sample.count < Min(log->count, SAMPLE_EVENTS) && cell_count < SAMPLE_CELLS; sample.count++)
	{
		const char *cells = log->events[sample.count].cells;
		Cell cell;

		CHECK_FOR_INTERRUPTS();
		while (next_cell(&cells, &cell))
			cell_count++;
	}
	return sample;
}
