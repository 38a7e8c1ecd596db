/* Lists the assignments of a log, and spells them as JSON. */
#include "base/base.h"

#include "utils/json.h"

#include "base/memory.h"
#include "base/sort.h"
#include "conversation/sets/assignments.h"

#define MAX_USES 100000000
#define TIME_LABEL "at"

typedef struct Parameter
{
	const char *name;
	Rule rule;
	bool may_correlate;
} Parameter;

/* The assignment that a value stands for now, and the time over which it has occurred. */
typedef struct Run
{
	int32 assignment;
	int64 earliest;
	int64 latest;
} Run;

typedef struct Listing
{
	const Log *log;
	TimeLimits limits;
	Assignments found;
	int64 capacity;
	uint64 *uses; /* pairs of an event and an assignment */
	int64 use_count;
	int64 use_capacity;
} Listing;

static void
add_use(Listing *listing, Run *run, bool is_first, int32 event, Assignment assignment)
{
	int64 at = listing->log->events[event].at;

	CHECK_FOR_INTERRUPTS();
	if (listing->use_count == MAX_USES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("the log has more than %d assignments", MAX_USES),
				errhint("Use masm.conversations for a log of this size."));
	if (listing->use_count == listing->use_capacity)
		log_check_memory(listing->log, listing->use_count * 2 * sizeof(Use));
	if (is_first || !within_time_limits(listing->limits, run->earliest, run->latest, at))
	{
		grow_array(listing->found.items, listing->capacity, listing->found.count + 1);
		listing->found.items[listing->found.count] = assignment;
		*run = (Run){listing->found.count++, at, at};
	}
	run->earliest = Min(run->earliest, at);
	run->latest = Max(run->latest, at);
	grow_array(listing->uses, listing->use_capacity, listing->use_count + 1);
	listing->uses[listing->use_count++] = pair_key(event, run->assignment);
}

static void
add_parameter(Listing *listing, Columns *columns, const Parameter *parameter)
{
	Occurrences *found = occurrences_create(columns, &parameter->rule);
	Run *runs = alloc_array(Run, found->value_count);

	for (int32 i = 0, seen = 0; i < found->count; i++)
	{
		int32 value = found->items[i].value;

		add_use(listing, &runs[value], value == seen, found->items[i].event,
				(Assignment){parameter->name, value_of(columns->values, found->values[value]),
							 parameter->may_correlate});
		seen += value == seen;
	}
	pfree(runs);
	occurrences_free(found);
}

/* A stretch of time is known by the id of its first event. */
static void
add_time_labels(Listing *listing)
{
	Run run = {0};

	for (int32 event = 0; event < listing->log->count; event++)
	{
		int32 count = listing->found.count;

		add_use(listing, &run, event == 0, event, (Assignment){TIME_LABEL, .may_correlate = true});
		if (listing->found.count > count)
		{
			char *id = psprintf(INT64_FORMAT, listing->log->events[event].id);

			listing->found.items[count].value = (Value){id, strlen(id)};
		}
	}
}

static int
compare_names(int32 a, int32 b, void *parameters)
{
	return strcmp(((Parameter *) parameters)[a].name, ((Parameter *) parameters)[b].name);
}

static void
add_parameters(Listing *listing, const Keys *keys)
{
	const Interner *fields = listing->log->fields;
	Columns *columns = columns_create(listing->log, NULL);
	Parameter *parameters = alloc_array(Parameter, fields->count + (keys ? keys->count : 0));
	Interner *in_keys = interner_create();
	int32 count = 0;

	for (; keys && count < keys->count; count++)
		parameters[count] =
			(Parameter){rule_spelling(&keys->rules[count]), keys->rules[count], true};
	if (keys)
		keys_add_paths(keys, in_keys);
	for (Interned *path = fields->strings; path < fields->strings + fields->count; path++)
		if (interner_find(in_keys, path->bytes, path->length) < 0)
			parameters[count++] = (Parameter){path->bytes, {1, 1, .paths = &path->bytes}, !keys};

	int32 *order = sorted_order(count, compare_names, parameters);

	for (int32 i = 0; i < count; i++)
		if (i == 0 || compare_names(order[i - 1], order[i], parameters) != 0)
			add_parameter(listing, columns, &parameters[order[i]]);
}

Assignments
assignments_create(const Log *log, const Keys *keys, TimeLimits limits)
{
	Listing listing = {.log = log, .limits = limits};

	add_parameters(&listing, keys);
	if (keys && keys->count == 0)
		add_time_labels(&listing);
	sort_uint64(listing.uses, listing.use_count);

	Assignments found = listing.found;
	int32 *after_latest = alloc_zeroed(int32, found.count);

	found.uses = alloc_array(Use, listing.use_count);
	found.use_start = alloc_zeroed(int32, log->count + 1);
	for (int32 i = 0; i < listing.use_count; i++)
	{
		Use use = {pair_first(listing.uses[i]), pair_second(listing.uses[i]), .is_last = true};

		CHECK_FOR_INTERRUPTS();
		use.previous = after_latest[use.assignment] - 1;
		if (use.previous != NO_USE)
		{
			use.earlier = found.uses[use.previous].earlier + 1;
			found.uses[use.previous].is_last = false;
		}
		after_latest[use.assignment] = i + 1;
		found.uses[i] = use;
		found.use_start[use.event + 1]++;
	}
	for (int32 event = 0; event < log->count; event++)
		found.use_start[event + 1] += found.use_start[event];
	return found;
}

static void
append_value(StringInfo out, Value value)
{
	char *spelling = memcpy(alloc_zeroed(char, value.length + 1), value.bytes, value.length);

	for (Size i = 0; i < value.length; i++)
		if (spelling[i] == '\0')
			spelling[i] = '+';
	escape_json(out, spelling);
	pfree(spelling);
}

void
append_assignments(StringInfo out, const Assignments *assignments, const int32 *picks, int32 count)
{
	appendStringInfoChar(out, '{');
	for (int32 start = 0, end = 0; start < count; start = end)
	{
		const char *name = assignments->items[picks[start]].name;

		while (end < count && assignments->items[picks[end]].name == name)
			end++;
		appendStringInfoString(out, start > 0 ? "," : "");
		escape_json(out, name);
		appendStringInfoString(out, end - start > 1 ? ":[" : ":");
		for (int32 i = start; i < end; i++)
		{
			CHECK_FOR_INTERRUPTS();
			appendStringInfoString(out, i > start ? "," : "");
			append_value(out, assignments->items[picks[i]].value);
		}
		appendStringInfoString(out, end - start > 1 ? "]" : "");
	}
	appendStringInfoChar(out, '}');
}
