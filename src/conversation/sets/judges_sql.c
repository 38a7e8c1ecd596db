/* Checks and calls the caller's metrics and invariants. */
#include "base/base.h"

#include "catalog/objectaccess.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "utils/acl.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/json.h"
#include "utils/lsyscache.h"
#include "utils/regproc.h"

#include "base/function.h"
#include "base/memory.h"
#include "conversation/sets/judges_sql.h"

#define JUDGE_ARGUMENTS 2

static void
check_function(Oid function, const char *name, Oid result_type)
{
	Oid *types = NULL;
	int count = 0;

	if (!get_func_name(function) || get_func_signature(function, &types, &count) != result_type ||
		count != JUDGE_ARGUMENTS || types[0] != JSONBOID || types[1] != JSONBOID ||
		get_func_prokind(function) != PROKIND_FUNCTION || get_func_retset(function))
		ereport(
			ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
			errmsg("%s cannot be one of the %s", format_procedure(function), name),
			errhint("Give a function that takes (events jsonb, correlated jsonb) and returns %s.",
					format_type_be(result_type)));
	if (!DatumGetBool(DirectFunctionCall2(has_function_privilege_id, ObjectIdGetDatum(function),
										  CStringGetTextDatum("EXECUTE"))))
		aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_FUNCTION, get_func_name(function));
	InvokeFunctionExecuteHook(function);
}

Functions
functions_argument(FunctionCallInfo fcinfo, int number, const char *name, Oid result_type)
{
	Functions functions = {0};
	Datum *oids;

	if (PG_ARGISNULL(number))
		return functions;
	deconstruct_array(PG_GETARG_ARRAYTYPE_P(number), REGPROCOID, sizeof(Oid), true, TYPALIGN_INT,
					  &oids, NULL, &functions.count);
	functions.items = alloc_array(FmgrInfo, functions.count);
	for (int i = 0; i < functions.count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		check_function(DatumGetObjectId(oids[i]), name, result_type);
		fmgr_info(DatumGetObjectId(oids[i]), &functions.items[i]);
	}
	return functions;
}

Datum
assignments_jsonb(const Assignments *assignments, const int32 *picks, int32 count)
{
	StringInfo json = makeStringInfo();

	append_assignments(json, assignments, picks, count);
	return DirectFunctionCall1(jsonb_in, CStringGetDatum(json->data));
}

static void
append_member(StringInfo out, const char *key, const char *value)
{
	appendStringInfo(out, ",\"%s\":", key);
	if (value)
		escape_json(out, value);
	else
		appendStringInfoString(out, "null");
}

static void
append_event(StringInfo out, const Judges *judges, int32 event)
{
	const Log *log = judges->log;
	const Symbol *symbol = log_symbol(log, event);
	const int32 *start = &judges->assignments->use_start[event];
	int32 *picks = alloc_array(int32, start[1] - start[0]);

	for (int32 use = start[0]; use < start[1]; use++)
		picks[use - start[0]] = judges->assignments->uses[use].assignment;
	appendStringInfo(out, "{\"id\":" INT64_FORMAT, log->events[event].id);
	append_member(out, "event", log_name(log, symbol->event));
	append_member(out, "source", log_name(log, symbol->source));
	append_member(out, "target", log_name(log, symbol->target));
	append_member(out, "kind", kind_names[symbol->kind]);
	appendStringInfoString(out, ",\"fields\":");
	append_assignments(out, judges->assignments, picks, start[1] - start[0]);
	appendStringInfoChar(out, '}');
}

static Datum
events_jsonb(const Judges *judges, const Draft *draft)
{
	StringInfo json = makeStringInfo();

	for (int32 i = 0; i < draft->event_count; i++)
	{
		appendStringInfoChar(json, i == 0 ? '[' : ',');
		append_event(json, judges, draft->events[i]);
	}
	appendStringInfoChar(json, ']');
	return DirectFunctionCall1(jsonb_in, CStringGetDatum(json->data));
}

static Datum
call_function(FmgrInfo *function, Datum events, Datum correlated)
{
	LOCAL_FCINFO(call, JUDGE_ARGUMENTS);

	InitFunctionCallInfoData(*call, function, JUDGE_ARGUMENTS, InvalidOid, NULL, NULL);
	call->args[0] = (NullableDatum){events, false};
	call->args[1] = (NullableDatum){correlated, false};

	Datum result = FunctionCallInvoke(call);

	if (call->isnull)
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("%s returned NULL", format_procedure(function->fn_oid)),
				errhint("Metrics and invariants need a value for every conversation, even one of a "
						"single event."));
	return result;
}

bool
call_judges(const Draft *draft, double *score, void *context)
{
	const Judges *judges = context;
	MemoryContext caller = MemoryContextSwitchTo(judges->scratch);
	Datum events = events_jsonb(judges, draft);
	Datum correlated =
		assignments_jsonb(judges->assignments, draft->correlating, draft->correlating_count);
	bool holds = true;

	for (int i = 0; i < judges->invariants.count && holds; i++)
		holds = DatumGetBool(call_function(&judges->invariants.items[i], events, correlated));
	for (int i = 0; i < judges->metrics.count && holds; i++)
	{
		FmgrInfo *metric = &judges->metrics.items[i];
		double value = DatumGetFloat8(call_function(metric, events, correlated));

		require_range(psprintf("the result of %s", get_func_name(metric->fn_oid)), value, 0, 1);
		*score += judges->weights[i] * value;
	}
	MemoryContextSwitchTo(caller);
	MemoryContextReset(judges->scratch);
	return holds;
}
