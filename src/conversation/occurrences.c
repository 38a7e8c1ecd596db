/* Turns the cells of a log into a column for each field, and columns into a rule's values. */
#include "base/base.h"

#include "base/memory.h"
#include "base/progress.h"
#include "conversation/occurrences.h"

#define MAX_OCCURRENCES 1000000000
#define MEMORY_CHECK_INTERVAL 4096
#define PREFETCH_DISTANCE 16

static inline void
column_append(const Log *log, FieldColumn *column, uint64 cell)
{
	if (unlikely(column->count % MEMORY_CHECK_INTERVAL == 0))
		log_check_memory(log, column->count * sizeof(Occurrence));
	if (unlikely(column->count == MAX_OCCURRENCES))
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("the values of one key occur more than %d times", MAX_OCCURRENCES),
				errhint("Work on a part of the log at a time."));
	grow_array(column->cells, column->capacity, column->count + 1);
	column->cells[column->count++] = cell;
}

static int32
find_field(const Log *log, const char *path)
{
	return interner_find(log->fields, path, strlen(path));
}

static bool *
wanted_fields(const Log *log, const Rule *rule)
{
	bool *wanted = memset(alloc_array(bool, log->fields->count), !rule, log->fields->count);

	for (int32 i = 0; rule && i < rule->path_count; i++)
		if (find_field(log, rule->paths[i]) >= 0)
			wanted[find_field(log, rule->paths[i])] = true;
	return wanted;
}

/* Cells whose values have yet to be numbered. */
typedef struct Batch
{
	int32 count;
	int32 events[VALUE_BATCH];
	int32 fields[VALUE_BATCH];
	const char *stored[VALUE_BATCH];
} Batch;

static void
flush_batch(Columns *columns, Batch *batch)
{
	int32 numbers[VALUE_BATCH];

	CHECK_FOR_INTERRUPTS();
	values_number(columns->values, batch->stored, batch->count, numbers);
	for (int32 i = 0; i < batch->count; i++)
		column_append(columns->log, &columns->by_field[batch->fields[i]],
					  pair_key(batch->events[i], numbers[i]));
	batch->count = 0;
}

Columns *
columns_create(const Log *log, const Rule *rule)
{
	Columns *columns = alloc_zeroed(Columns, 1);
	bool *wanted = wanted_fields(log, rule);
	Batch batch = {0};

	columns->log = log;
	columns->values = values_create();
	columns->by_field = alloc_zeroed(FieldColumn, log->fields->count);
	grow_array(columns->scratch, columns->scratch_capacity, 1);
	for (int32 event = 0; event < log->count; event++)
	{
		const char *cells = log->events[event].cells;
		Cell cell;

		tick_progress("gathering values", event, log->count);

		/* Cells lie in the order in which the rows came. */
		if (event + PREFETCH_DISTANCE < log->count)
			__builtin_prefetch(log->events[event + PREFETCH_DISTANCE].cells);
		while (next_cell(&cells, &cell))
		{
			batch.events[batch.count] = event;
			batch.fields[batch.count] = cell.field;
			batch.stored[batch.count] = cell.stored;
			batch.count += wanted[cell.field];
			if (batch.count == VALUE_BATCH)
				flush_batch(columns, &batch);
		}
	}
	flush_batch(columns, &batch);
	pfree(wanted);
	return columns;
}

/* Empty if no event has the field. */
static FieldColumn
columns_find(const Columns *columns, const char *path)
{
	int32 field = find_field(columns->log, path);
	FieldColumn column = field < 0 ? (FieldColumn){0} : columns->by_field[field];

	column.capacity = 0; /* marks it as borrowed */
	return column;
}

static void
column_release(FieldColumn column)
{
	if (column.capacity > 0)
		pfree(column.cells);
}

/* The pairs of values of the events that have both. Releases its inputs. */
static FieldColumn
join_columns(Columns *columns, FieldColumn a, FieldColumn b)
{
	FieldColumn joined = {0};
	int32 start = 0;

	for (int32 i = 0; i < a.count; i++)
	{
		int32 event = pair_first(a.cells[i]);

		while (start < b.count && pair_first(b.cells[start]) < event)
			start++;
		for (int32 j = start; j < b.count && pair_first(b.cells[j]) == event; j++)
		{
			int32 value =
				values_join(columns->values, pair_second(a.cells[i]), pair_second(b.cells[j]));

			CHECK_FOR_INTERRUPTS();
			log_check_memory(columns->log, 0);
			column_append(columns->log, &joined, pair_key(event, value));
		}
	}
	column_release(a);
	column_release(b);
	return joined;
}

/* The cells of both, in order. Releases its inputs. */
static FieldColumn
merge_columns(const Log *log, FieldColumn a, FieldColumn b)
{
	FieldColumn merged = {0};

	for (int32 i = 0, j = 0; i < a.count || j < b.count;)
	{
		bool from_a = j == b.count || (i < a.count && a.cells[i] < b.cells[j]);

		CHECK_FOR_INTERRUPTS();
		column_append(log, &merged, from_a ? a.cells[i++] : b.cells[j++]);
	}
	column_release(a);
	column_release(b);
	return merged;
}

static FieldColumn
rule_column(Columns *columns, const Rule *rule)
{
	FieldColumn all = {0};

	for (int32 first = 0; first < rule->path_count; first += rule->width)
	{
		FieldColumn side = columns_find(columns, rule->paths[first]);

		for (int32 i = 1; i < rule->width; i++)
			side = join_columns(columns, side, columns_find(columns, rule->paths[first + i]));
		all = first == 0 ? side : merge_columns(columns->log, all, side);
	}
	return all;
}

Occurrences *
occurrences_create(Columns *columns, const Rule *rule)
{
	const Log *log = columns->log;
	FieldColumn column = rule_column(columns, rule);
	int32 most_values = Min(column.count, columns->values->count);
	Occurrences *found = alloc_array(Occurrences, 1);
	int32 *last_event = alloc_array(int32, most_values);
	IntMap *shapes = intmap_create();

	*found = (Occurrences){.items = alloc_array(Occurrence, column.count),
						   .values = alloc_array(int32, most_values),
						   .event_count = log->count};
	grow_array(columns->scratch, columns->scratch_capacity, columns->values->count);
	for (int32 i = 0; i < column.count; i++)
	{
		int32 event = pair_first(column.cells[i]);
		int32 *number = &columns->scratch[pair_second(column.cells[i])];

		CHECK_FOR_INTERRUPTS();
		if (*number == 0)
		{
			found->values[found->value_count] = pair_second(column.cells[i]);
			*number = ++found->value_count;
		}
		else if (last_event[*number - 1] == event)
			continue;
		last_event[*number - 1] = event;
		found->items[found->count++] =
			(Occurrence){event, *number - 1, intmap_id(shapes, log->events[event].shape)};
	}
	for (int32 value = 0; value < found->value_count; value++)
		columns->scratch[found->values[value]] = 0;
	found->shape_count = shapes->count;
	column_release(column);
	pfree(last_event);
	return found;
}

void
occurrences_free(Occurrences *occurrences)
{
	pfree(occurrences->items);
	pfree(occurrences->values);
	pfree(occurrences);
}
