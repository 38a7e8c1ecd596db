/* The aggregate support functions that matrix_agg and traces_agg share. */
#include "base/base.h"

#include "catalog/pg_collation.h"
#include "executor/nodeHash.h"
#include "lib/ilist.h"
#include "nodes/nodeFuncs.h"

#include "base/function.h"
#include "base/memory.h"
#include "trace/collect/handover.h"

/* Offsets in a buffer have 31 bits. */
#define MAX_BUFFER_BYTES ((Size) 1 << 30)

/* Kept in fn_extra. Each grouping set has its own context, and so its own workspace. */
typedef struct Call
{
	Layout *layout;
	dlist_head workspaces;
} Call;

typedef struct WorkspaceLink
{
	dlist_node node;
	Workspace *workspace;
	MemoryContextCallback on_reset;
} WorkspaceLink;

static void
unlink_workspace(void *link)
{
	dlist_delete(&((WorkspaceLink *) link)->node);
}

static void
close_spill(Datum spill)
{
	spill_close((SpillFile *) DatumGetPointer(spill));
}

static Workspace *
add_workspace(FunctionCallInfo fcinfo, Call *call, MemoryContext context)
{
	/* A window is never told when to close a file, so it stays in memory. */
	bool can_spill = AggCheckCallContext(fcinfo, NULL) == AGG_CONTEXT_AGGREGATE;
	Size limit = can_spill ? Min(get_hash_memory_limit(), MAX_BUFFER_BYTES) : MaxAllocHugeSize;
	WorkspaceLink *link = MemoryContextAlloc(context, sizeof(WorkspaceLink));

	link->workspace = workspace_create(context, call->layout, limit);
	link->on_reset = (MemoryContextCallback){.func = unlink_workspace, .arg = link};
	dlist_push_head(&call->workspaces, &link->node);
	MemoryContextRegisterResetCallback(context, &link->on_reset);
	if (can_spill)
		AggRegisterCallback(fcinfo, close_spill, PointerGetDatum(&link->workspace->spill));
	return link->workspace;
}

static Collector *
start_group(FunctionCallInfo fcinfo, Signature (*signature_of)(FunctionCallInfo fcinfo))
{
	MemoryContext context = aggregate_context(fcinfo);
	Call *call = fcinfo->flinfo->fn_extra;
	dlist_iter each;

	if (!call)
	{
		MemoryContext caller = MemoryContextSwitchTo(fcinfo->flinfo->fn_mcxt);

		call = palloc(sizeof(Call));
		call->layout = layout_create(signature_of(fcinfo));
		dlist_init(&call->workspaces);
		fcinfo->flinfo->fn_extra = call;
		MemoryContextSwitchTo(caller);
	}
	dlist_foreach(each, &call->workspaces)
	{
		Workspace *workspace = dlist_container(WorkspaceLink, node, each.cur)->workspace;

		if (workspace->context == context)
			return collector_create(workspace);
	}
	return collector_create(add_workspace(fcinfo, call, context));
}

static Signature
signature_of_arguments(FunctionCallInfo fcinfo)
{
	Signature signature = {.key_type = get_fn_expr_argtype(fcinfo->flinfo, 1)};
	const Aggref *aggregate = AggGetAggref(fcinfo);

	/* The call's own collation may have come from another argument. */
	signature.key_collation =
		aggregate ? exprCollation((Node *) linitial_node(TargetEntry, aggregate->args)->expr)
				  : PG_GET_COLLATION();
	if (!OidIsValid(signature.key_collation))
		signature.key_collation = C_COLLATION_OID;
	for (int i = 0; i < Min(PG_NARGS() - 3, MAX_ORDER_COLUMNS); i++)
		signature.order_types[i] = get_fn_expr_argtype(fcinfo->flinfo, 2 + i);
	return signature;
}

static Signature
signature_of_handover(FunctionCallInfo fcinfo)
{
	return handover_signature((const bytea *) PG_GETARG_POINTER(1));
}

static __attribute__((noreturn)) void
refuse_null_order(const Column *key, Datum trace, bool is_tiebreak)
{
	ereport(
		ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
		errmsg("a row of trace %s has a NULL %s", column_text(key, trace),
			   is_tiebreak ? "tiebreak" : "position"),
		errhint("Its place in the trace is unknown. Give it one, or leave it out with FILTER."));
}

static pg_noinline Datum
collect_any_row(FunctionCallInfo fcinfo)
{
	Collector *collector = PG_ARGISNULL(0) ? start_group(fcinfo, signature_of_arguments)
										   : (Collector *) PG_GETARG_POINTER(0);
	const Layout *layout = collector->workspace->layout;
	int event_argument = PG_NARGS() - 1;
	Step step = {0};

	if (unlikely(PG_ARGISNULL(1) || PG_ARGISNULL(event_argument)))
	{
		collector->skipped++;
		PG_RETURN_POINTER(collector);
	}

	Datum key = column_value(&layout->key, PG_GETARG_DATUM(1));

	/* Without a tiebreak, argument 3 is the event. */
	if (unlikely(PG_ARGISNULL(2) || PG_ARGISNULL(3)))
		refuse_null_order(&layout->key, key, !PG_ARGISNULL(2));
	step.order[0] = column_value(&layout->order[0], PG_GETARG_DATUM(2));
	if (layout->order_count > 1)
		step.order[1] = column_value(&layout->order[1], PG_GETARG_DATUM(3));
	collector_add(collector, layout, key, step, detoast_text(PG_GETARG_DATUM(event_argument)));
	PG_RETURN_POINTER(collector);
}

/* (state, trace, position, [tiebreak,] event) */
SQL_FUNCTION(masm_collect)
{
	if (PG_ARGISNULL(0) || PG_ARGISNULL(1) || PG_ARGISNULL(2) || PG_ARGISNULL(3))
		return collect_any_row(fcinfo);

	Collector *collector = (Collector *) PG_GETARG_POINTER(0);
	const Layout *layout = collector->workspace->layout;
	const text *event = (const text *) PG_GETARG_POINTER(3);

	if (!layout->is_plain || collector->lookahead || is_toasted(PointerGetDatum(event)))
		return collect_any_row(fcinfo);
	collector_add(collector, &plain_layout, extend_sign(&layout->key, PG_GETARG_DATUM(1)),
				  (Step){.order = {extend_sign(&layout->order[0], PG_GETARG_DATUM(2))}}, event);
	PG_RETURN_POINTER(collector);
}

SQL_FUNCTION(masm_collect_serialize)
{
	aggregate_context(fcinfo);
	PG_RETURN_BYTEA_P(handover_write((Collector *) PG_GETARG_POINTER(0)));
}

/* The bytes go on to masm_collect_combine as they are, which saves a copy of up to 1 GB. */
SQL_FUNCTION(masm_collect_deserialize)
{
	aggregate_context(fcinfo);
	PG_RETURN_POINTER(PG_GETARG_BYTEA_PP(0));
}

SQL_FUNCTION(masm_collect_combine)
{
	Collector *collector = PG_ARGISNULL(0) ? NULL : (Collector *) PG_GETARG_POINTER(0);

	aggregate_context(fcinfo);
	if (!PG_ARGISNULL(1))
	{
		if (!collector)
			collector = start_group(fcinfo, signature_of_handover);
		handover_read(collector, (const bytea *) PG_GETARG_POINTER(1));
	}
	if (!collector)
		PG_RETURN_NULL();
	PG_RETURN_POINTER(collector);
}
