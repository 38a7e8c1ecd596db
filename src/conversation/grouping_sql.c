/* Reads the arguments that say how to group a log, and groups it. */
#include "base/base.h"

#include "utils/float.h"
#include "utils/timestamp.h"

#include "base/function.h"
#include "base/memory.h"
#include "base/text_array.h"
#include "conversation/discovery/discovery.h"
#include "conversation/grouping_sql.h"

char **
strings_argument(FunctionCallInfo fcinfo, int number, const char *name, int32 *count)
{
	TextCursor cursor = text_cursor(PG_GETARG_ARRAYTYPE_P(number));
	char **strings = alloc_array(char *, cursor.count);

	for (*count = 0; text_cursor_next(&cursor); ++*count)
		strings[*count] = pnstrdup(cursor.bytes, cursor.length);
	if (*count < cursor.count)
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("%s must not hold NULL", name), errhint("Leave that element out."));
	return strings;
}

static Keys *
keys_argument(FunctionCallInfo fcinfo, int number)
{
	if (PG_ARGISNULL(number))
		return NULL;

	Keys *keys = alloc_array(Keys, 1);
	char **spellings = strings_argument(fcinfo, number, "keys", &keys->count);

	if (keys->count > MAX_RULES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("keys holds more than %d rules", MAX_RULES),
				errhint("Give the fields one name in the query."));
	keys->rules = alloc_array(Rule, keys->count);
	for (int32 i = 0; i < keys->count; i++)
		keys->rules[i] = rule_parse(spellings[i]);
	return keys;
}

/* A month counts as 30 days, as it does when intervals are compared. */
static int64
limit_argument(FunctionCallInfo fcinfo, int number, const char *name)
{
	if (PG_ARGISNULL(number))
		return NO_TIME_LIMIT;

	const Interval *interval = PG_GETARG_INTERVAL_P(number);
	int128 limit = ((int128) interval->month * DAYS_PER_MONTH + interval->day) * USECS_PER_DAY +
				   interval->time;

	require_range(name, (double) limit / USECS_PER_SEC, 0, get_float8_infinity());
	return (int64) Min(limit, NO_TIME_LIMIT - 1);
}

Grouping
grouping_arguments(FunctionCallInfo fcinfo, int keys_number, int pause_number)
{
	require_argument(fcinfo, 0, "query");

	Grouping grouping = {string_argument(fcinfo, 0),
						 keys_argument(fcinfo, keys_number),
						 {NO_TIME_LIMIT, NO_TIME_LIMIT}};

	if (pause_number != NO_ARGUMENT)
		grouping.limits = (TimeLimits){limit_argument(fcinfo, pause_number, "max_pause"),
									   limit_argument(fcinfo, pause_number + 1, "max_duration")};
	if (grouping.keys && grouping.keys->count == 0 && !has_time_limits(grouping.limits))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("keys is empty"),
				errhint("Give NULL to have keys found, or max_pause or max_duration to group by "
						"time alone."));
	return grouping;
}

/* A quiet hour may lack some field of a scheduled job's keys, but hardly all of them. */
static void
check_fields(const Log *log, const Keys *keys)
{
	Interner *paths = interner_create();
	int32 missing = 0;

	keys_add_paths(keys, paths);
	for (Interned *path = paths->strings; path < paths->strings + paths->count; path++)
		if (interner_find(log->fields, path->bytes, path->length) < 0)
			ereport(++missing == paths->count ? ERROR : WARNING, errcode(ERRCODE_UNDEFINED_COLUMN),
					errmsg("no event has a value for the field %s of keys", path->bytes),
					errhint("masm.correlations lists keys that fit. A name that holds a dot goes "
							"in double quotes."));
}

Log *
grouping_read_log(const Grouping *grouping, LogNeeds needs)
{
	needs.times |= has_time_limits(grouping->limits);

	Log *log = log_from_query(grouping->query, needs);

	if (log->has_conversations && (grouping->keys || has_time_limits(grouping->limits)))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the query's column \"conversation\" already groups the log"),
				errhint("Leave out that column, or keys, max_pause and max_duration."));
	if (grouping->keys && log->count > 0)
		check_fields(log, grouping->keys);
	return log;
}

static Links *
discovered_links(const Log *log, TimeLimits limits, Keys *keys)
{
	Alternatives found = discover_keys(log, limits);

	if (found.count == 0)
		ereport(ERROR, errcode(ERRCODE_NO_DATA_FOUND),
				errmsg("found no key that groups these events into conversations"),
				errhint("Put the id of a session or a request in column \"fields\", name it in "
						"keys, or group by time with keys => '{}' and max_pause."));
	*keys = found.keys[0];

	Links *links = settle_modes(log, keys, limits);

	ereport(NOTICE, errmsg("using keys => %s", keys_text(*keys)), errhidecontext(true));
	return links;
}

Partition
grouping_partition(const Grouping *grouping, LogNeeds needs)
{
	Keys keys = {0};
	Links *links = NULL;

	if (!grouping->keys)
		needs.wanted_fields = NULL;
	else
	{
		keys = *grouping->keys;
		if (!needs.wanted_fields)
			needs.wanted_fields = interner_create();
		keys_add_paths(&keys, needs.wanted_fields);
	}

	Log *log = grouping_read_log(grouping, needs);

	if (log->has_conversations)
		return partition_as_given(log);
	if (log->count > 0)
		links = grouping->keys ? links_of_keys(log, &keys)
							   : discovered_links(log, grouping->limits, &keys);
	return partition_by_links(log, links, links ? keys.count : 0, grouping->limits);
}
