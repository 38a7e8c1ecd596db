/* Turns the cells of a log into a column for each field, and columns into a rule's values. */
#include "base/base.h"

#include "base/memory.h"
#include "base/progress.h"
#include "conversation/occurrences.h"

#define MAX_OCCURRENCES 1000000000
#define MEMORY_CHECK_INTERVAL 4096
#define PREFETCH_DISTANCE 8

void
keys_add_paths(const Keys *keys, Interner *paths)
{
	for (const Rule *rule = keys->rules; rule < keys->rules + keys->count; rule++)
		for (int32 i = 0; i < rule->path_count; i++)
			intern(paths, rule->paths[i], strlen(rule->paths[i]));
}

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

static bool *
wanted_fields(const Log *log, const Keys *keys)
{
	bool *wanted = alloc_array(bool, log->fields->count);
	Interner *paths = interner_create();

	if (keys)
		keys_add_paths(keys, paths);
	for (int32 field = 0; field < log->fields->count; field++)
	{
		Interned path = log->fields->strings[field];

		CHECK_FOR_INTERRUPTS();
		wanted[field] = !keys || interner_find(paths, path.bytes, path.length) >= 0;
	}
	return wanted;
}

Columns *
columns_create(const Log *log, const Keys *keys)
{
	Columns *columns = alloc_zeroed(Columns, 1);
	bool *wanted = wanted_fields(log, keys);

	columns->log = log;
	columns->values = interner_create();
	columns->by_field = alloc_zeroed(FieldColumn, log->fields->count);
	for (int32 event = 0; event < log->count; event++)
	{
		const char *cells = log->events[event].cells;
		Cell cell;

		tick_progress("gathering values", event, log->count);

		/* Cells lie in the order in which the rows came. */
		if (event + PREFETCH_DISTANCE < log->count)
			__builtin_prefetch(log->events[event + PREFETCH_DISTANCE].cells);
		while (next_cell(&cells, &cell))
			if (wanted[cell.field])
				column_append(log, &columns->by_field[cell.field],
							  pair_key(event, intern(columns->values, cell.bytes, cell.length)));
	}
	pfree(wanted);
	return columns;
}

FieldColumn
columns_find(const Columns *columns, const char *path)
{
	int32 field = interner_find(columns->log->fields, path, strlen(path));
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

static int32
composite_value(Columns *columns, int32 first, int32 second)
{
	Interned a = columns->values->strings[first];
	Interned b = columns->values->strings[second];
	Size length = a.length + 1 + b.length;
	char *bytes = alloc_array(char, length);

	log_check_memory(columns->log, length);
	memcpy(bytes, a.bytes, a.length + 1);
	memcpy(bytes + a.length + 1, b.bytes, b.length);

	int32 value = intern(columns->values, bytes, length);

	pfree(bytes);
	return value;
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
				composite_value(columns, pair_second(a.cells[i]), pair_second(b.cells[j]));

			CHECK_FOR_INTERRUPTS();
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
	if (columns->values->count > columns->scratch_capacity)
	{
		MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(columns));

		grow_array(columns->scratch, columns->scratch_capacity, columns->values->count);
		MemoryContextSwitchTo(caller);
	}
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
