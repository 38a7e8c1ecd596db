/* The aggregate findings_agg: a diff's changes, grouped and illustrated by the traces in its rows.
 */
#include "base/base.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"
#include "utils/typcache.h"

#include "base/memory.h"
#include "incident/diff_sql.h"
#include "incident/findings.h"
#include "incident/change_sentences.h"

enum
{
	ARGUMENT_STATE,
	ARGUMENT_BEFORE,
	ARGUMENT_AFTER,
	ARGUMENT_MAX_Q,
	ARGUMENT_EXAMPLES,
	ARGUMENT_IS_AFTER,
	ARGUMENT_TRACE,
	ARGUMENT_DURATION,
	ARGUMENT_EVENTS,
};

static Survey *
begin_survey(FunctionCallInfo fcinfo, MemoryContext context)
{
	require_argument(fcinfo, ARGUMENT_BEFORE, "before");
	require_argument(fcinfo, ARGUMENT_AFTER, "after");
	require_argument(fcinfo, ARGUMENT_MAX_Q, "max_q");
	require_argument(fcinfo, ARGUMENT_EXAMPLES, "examples");
	require_range("examples", PG_GETARG_INT32(ARGUMENT_EXAMPLES), 0, MAX_EXAMPLES);

	MemoryContext caller = MemoryContextSwitchTo(context);
	Survey *survey = survey_create(diff_of_arguments(fcinfo, ARGUMENT_BEFORE),
								   PG_GETARG_INT32(ARGUMENT_EXAMPLES));

	MemoryContextSwitchTo(caller);
	return survey;
}

static double
duration_argument(FunctionCallInfo fcinfo)
{
	if (PG_ARGISNULL(ARGUMENT_DURATION))
		return 0;

	const Interval *interval = PG_GETARG_INTERVAL_P(ARGUMENT_DURATION);
	double days = (double) interval->month * DAYS_PER_MONTH + interval->day;

	return days * SECS_PER_DAY + (double) interval->time / USECS_PER_SEC;
}

SQL_FUNCTION(masm_findings_step)
{
	MemoryContext context = aggregate_context(fcinfo);
	Survey *survey = PG_ARGISNULL(ARGUMENT_STATE) ? begin_survey(fcinfo, context)
												  : (Survey *) PG_GETARG_POINTER(ARGUMENT_STATE);

	if (!PG_ARGISNULL(ARGUMENT_IS_AFTER) && !PG_ARGISNULL(ARGUMENT_TRACE) &&
		!PG_ARGISNULL(ARGUMENT_EVENTS))
		survey_add(survey, PG_GETARG_BOOL(ARGUMENT_IS_AFTER) ? AFTER : BEFORE,
				   string_argument(fcinfo, ARGUMENT_TRACE), duration_argument(fcinfo),
				   PG_GETARG_ARRAYTYPE_P(ARGUMENT_EVENTS));
	PG_RETURN_POINTER(survey);
}

static void
put_examples(Rows *row, const Witnesses *witnesses)
{
	char *keys[MAX_EXAMPLES];

	for (int32 i = 0; i < witnesses->example_count; i++)
		keys[i] = witnesses->examples[i].key;
	put_texts(row, keys, NULL, witnesses->example_count);
}

static void
put_related(Rows *row, const Diff *diff, const int32 *leaders, int32 leader, int32 end)
{
	char **sentences = alloc_array(char *, end);
	int32 count = 0;

	for (int32 i = 0; i < end; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (leaders[i] == leader && i != leader)
			sentences[count++] = explain_change(diff, &diff->changes[i]);
	}
	put_texts(row, sentences, NULL, count);
	pfree(sentences);
}

static Datum
finding_row(Rows *row, const Survey *survey, const int32 *leaders, int32 leader, int32 rank)
{
	const Diff *diff = survey->diff;
	const Change *change = &diff->changes[leader];
	bool leads_the_rest = leaders[diff->change_count - 1] == leader;

	put_int32(row, rank);
	put_change(row, diff, change);
	if (leader < survey->change_count)
	{
		put_int64(row, survey->witnesses[leader].traces);
		put_examples(row, &survey->witnesses[leader]);
		put_text(row, diff_has_empty_side(diff) ? explain_empty_period(diff)
												: explain_change(diff, change));
	}
	else
	{
		put_null(row);
		put_null(row);
		put_text(row, explain_remaining_changes(diff, leader));
	}
	put_related(row, diff, leaders, leader,
				leads_the_rest ? diff->change_count : survey->change_count);
	return row_result(row);
}

SQL_FUNCTION(masm_findings_final)
{
	aggregate_context(fcinfo);

	const Survey *survey = (Survey *) PG_GETARG_POINTER(0);
	const int32 *leaders = find_leaders(survey);
	Oid finding_type = get_element_type(get_func_rettype(fcinfo->flinfo->fn_oid));
	TupleDesc columns = lookup_rowtype_tupdesc_copy(finding_type, -1);
	Rows row = {.columns = columns,
				.values = alloc_array(Datum, columns->natts),
				.nulls = alloc_array(bool, columns->natts),
				.row_context = CurrentMemoryContext};
	ArrayBuildState *findings = initArrayResult(finding_type, CurrentMemoryContext, false);

	for (int32 i = 0; i < survey->diff->change_count; i++)
		if (leaders[i] == i)
			accumArrayResult(findings, finding_row(&row, survey, leaders, i, findings->nelems + 1),
							 false, finding_type, CurrentMemoryContext);
	return makeArrayResult(findings, CurrentMemoryContext);
}
