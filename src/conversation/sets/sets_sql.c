/* masm.conversation_sets. */
#include "base/base.h"

#include <math.h>

#include "catalog/pg_type.h"
#include "utils/array.h"

#include "base/function.h"
#include "base/memory.h"
#include "base/rows.h"
#include "conversation/grouping_sql.h"
#include "conversation/sets/judges_sql.h"

#define MAX_SEARCH_STEPS 1000000000
#define MAX_WEIGHT 1e15

enum
{
	ARG_QUERY,
	ARG_WEIGHTS,
	ARG_MIN_QUALITY,
	ARG_STOP_QUALITY,
	ARG_KEYS,
	ARG_MAX_PAUSE,
	ARG_MAX_DURATION,
	ARG_PATTERN,
	ARG_REQUEST_FIRST,
	ARG_METRICS,
	ARG_INVARIANTS,
	ARG_MAX_STEPS,
};

/* Scaled so that they add up to 1. */
static double *
weights_argument(FunctionCallInfo fcinfo, int metric_count)
{
	double *weights = alloc_array(double, metric_count);
	Datum *given = NULL;
	int count = metric_count;
	double total = 0;

	if (!PG_ARGISNULL(ARG_WEIGHTS))
		deconstruct_array(PG_GETARG_ARRAYTYPE_P(ARG_WEIGHTS), FLOAT8OID, sizeof(float8), true,
						  TYPALIGN_DOUBLE, &given, NULL, &count);
	if (count != metric_count)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("weights has %d elements, and there are %d metrics", count, metric_count),
				errhint("Give one for each of m1 to m4, then one for each of your own metrics."));
	for (int i = 0; i < count; i++)
	{
		weights[i] = given ? DatumGetFloat8(given[i]) : 1;
		require_range("a weight", weights[i], 0, MAX_WEIGHT);
		total += weights[i];
	}
	if (total == 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("all weights are zero"),
				errhint("Give some metric a weight above zero."));
	for (int i = 0; i < count; i++)
		weights[i] /= total;
	return weights;
}

static double
quality_argument(FunctionCallInfo fcinfo, int number, const char *name, double if_null)
{
	if (PG_ARGISNULL(number))
		return if_null;
	require_range(name, PG_GETARG_FLOAT8(number), 0, 1);
	return PG_GETARG_FLOAT8(number);
}

static bool
is_key_based(FunctionCallInfo fcinfo)
{
	require_argument(fcinfo, ARG_PATTERN, "pattern");

	char *pattern = string_argument(fcinfo, ARG_PATTERN);

	if (strcmp(pattern, "key") != 0 && strcmp(pattern, "chained") != 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("unknown pattern \"%s\"", pattern),
				errhint("The patterns are 'chained' and 'key'."));
	return strcmp(pattern, "key") == 0;
}

static void
refuse_modes(const Keys *keys)
{
	for (int32 i = 0; keys && i < keys->count; i++)
		if (keys->rules[i].cut != CUT_NEVER || keys->rules[i].skips_hubs)
			ereport(
				ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("the paper's search has no modes, as in %s", rule_spelling(&keys->rules[i])),
				errhint("Part recycled ids with max_pause, or use masm.conversations."));
}

static SetOptions
read_options(FunctionCallInfo fcinfo, const Grouping *grouping, Judges *judges)
{
	judges->metrics = functions_argument(fcinfo, ARG_METRICS, "metrics", FLOAT8OID);
	judges->invariants = functions_argument(fcinfo, ARG_INVARIANTS, "invariants", BOOLOID);
	require_argument(fcinfo, ARG_MAX_STEPS, "max_steps");
	require_range("max_steps", (double) PG_GETARG_INT64(ARG_MAX_STEPS), 1, MAX_SEARCH_STEPS);
	refuse_modes(grouping->keys);

	double *weights = weights_argument(fcinfo, PAPER_METRICS + judges->metrics.count);
	SetOptions options = {
		.min_quality = quality_argument(fcinfo, ARG_MIN_QUALITY, "min_quality", 0),
		.stop_quality = quality_argument(fcinfo, ARG_STOP_QUALITY, "stop_quality", INFINITY),
		.key_based = is_key_based(fcinfo),
		.limits = grouping->limits,
		.max_steps = PG_GETARG_INT64(ARG_MAX_STEPS),
		.judge = judges->metrics.count + judges->invariants.count > 0 ? call_judges : NULL,
		.judge_context = judges};

	memcpy(options.weights, weights, sizeof(options.weights));
	judges->weights = weights + PAPER_METRICS;
	return options;
}

static void
put_set(Rows *rows, const Log *log, const Assignments *assignments, int32 rank, ConversationSet set)
{
	for (int32 event = 0; event < log->count; event++)
	{
		int32 count = set.chosen_start[event + 1] - set.chosen_start[event];
		MemoryContext caller = MemoryContextSwitchTo(rows->row_context);

		put_int32(rows, rank);
		put_float(rows, set.quality);
		put_int64(rows, log->events[event].id);
		put_int64(rows, log->events[set.first[event]].id);
		put_datum(rows,
				  assignments_jsonb(assignments, set.chosen + set.chosen_start[event], count));
		MemoryContextSwitchTo(caller);
		rows_end(rows);
	}
}

SQL_FUNCTION(masm_conversation_sets)
{
	Grouping grouping = grouping_arguments(fcinfo, ARG_KEYS, ARG_MAX_PAUSE);
	Judges judges = {.scratch = new_context("masm judges")};
	SetOptions options = read_options(fcinfo, &grouping, &judges);
	Rows *rows = rows_begin(fcinfo);
	Log *log = grouping_read_log(&grouping, (LogNeeds){.fields = true});
	Assignments assignments = assignments_create(log, grouping.keys, grouping.limits);
	ConversationSet *sets = NULL;
	int32 count = 0;

	judges.log = log;
	judges.assignments = &assignments;
	options.request_first =
		PG_ARGISNULL(ARG_REQUEST_FIRST) ? log->has_kinds : PG_GETARG_BOOL(ARG_REQUEST_FIRST);
	if (log->count > 0)
		sets = find_conversation_sets(log, &assignments, &options, &count);
	for (int32 i = 0; i < count; i++)
		put_set(rows, log, &assignments, i + 1, sets[i]);
	log_release(log);
	return (Datum) 0;
}
