/*
 * The trigger that copies a tracked table's new rows to its queue. It runs none of the model
 * owner's code, and a writer needs no rights on the queue.
 *
 * Its declaration names the columns in UPDATE OF, and the queue in WHEN. So the catalog knows both
 * by number, through renames, new partitions and a restore. Anybody can declare such a trigger,
 * so the queue must consent: a trigger of its own, which never fires, names the source in FROM.
 */
#include "base/base.h"

#include "access/heapam.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/partition.h"
#include "catalog/pg_type.h"
#include "commands/trigger.h"
#include "utils/builtins.h"
#include "utils/rel.h"
#include "utils/timestamp.h"

#include "base/function.h"
#include "base/memory.h"

/* A queue's columns. The trigger's own follow, in its order. */
enum
{
	COLUMN_QUEUED_AT,
	COLUMN_CHANGE,
	FIRST_COPIED_COLUMN
};

#define CHANGE_COLUMN_NAME "masm$change"

/* The table in WHEN ('queue'::regclass IS NOT NULL). */
static Oid
named_queue(const TriggerData *call)
{
	const NullTest *test = call->tg_trigger->tgqual ? stringToNode(call->tg_trigger->tgqual) : NULL;

	if (!test || !IsA(test, NullTest) || !IsA(test->arg, Const) ||
		((Const *) test->arg)->consttype != REGCLASSOID || !TRIGGER_FIRED_FOR_ROW(call->tg_event) ||
		!TRIGGER_FIRED_AFTER(call->tg_event))
		ereport(ERROR, errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
				errmsg("masm._enqueue works only in the trigger that masm.track creates"),
				errhint("Call masm.track instead."));
	return DatumGetObjectId(((Const *) test->arg)->constvalue);
}

static bool
consents(Relation queue, const TriggerData *call)
{
	Oid table = RelationGetRelid(call->tg_relation);

	for (int i = 0; queue->trigdesc && i < queue->trigdesc->numtriggers; i++)
	{
		const Trigger *consent = &queue->trigdesc->triggers[i];

		if (consent->tgfoid == call->tg_trigger->tgfoid &&
			(consent->tgconstrrelid == table ||
			 (call->tg_trigger->tgisclone &&
			  list_member_oid(get_partition_ancestors(table), consent->tgconstrrelid))))
			return true;
	}
	return false;
}

static bool
has_type(TupleDesc columns, int column, Oid type)
{
	return TupleDescAttr(columns, column)->atttypid == type;
}

/* Rows go in with no index entries and no checks, so the table must be just what track made. */
static void
check_shape(Relation queue, const TriggerData *call)
{
	const Trigger *trigger = call->tg_trigger;
	TupleDesc columns = RelationGetDescr(queue), source = RelationGetDescr(call->tg_relation);
	bool fits =
		queue->rd_tableam == GetHeapamTableAmRoutine() &&
		queue->rd_rel->relkind == RELKIND_RELATION && RelationGetIndexList(queue) == NIL &&
		columns->natts == FIRST_COPIED_COLUMN + trigger->tgnattr &&
		has_type(columns, COLUMN_QUEUED_AT, TIMESTAMPTZOID) &&
		has_type(columns, COLUMN_CHANGE, INT4OID) &&
		namestrcmp(&TupleDescAttr(columns, COLUMN_CHANGE)->attname, CHANGE_COLUMN_NAME) == 0;

	for (int i = 0; fits && i < trigger->tgnattr; i++)
		fits = has_type(columns, FIRST_COPIED_COLUMN + i,
						TupleDescAttr(source, trigger->tgattr[i] - 1)->atttypid);
	if (!fits)
		ereport(
			ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("\"%s\" is not a queue as masm.track creates it",
				   RelationGetRelationName(queue)),
			errhint("Drop the indexes and columns that were added to it, or call masm.untrack."));
}

/* NULL if the queue does not consent. It is looked up once in each statement. */
static Relation
open_queue(FmgrInfo *function, const TriggerData *call)
{
	const Oid *known = function->fn_extra;
	Relation queue = table_open(known ? *known : named_queue(call), RowExclusiveLock);

	if (!known && !consents(queue, call))
	{
		table_close(queue, RowExclusiveLock);
		return NULL;
	}
	check_shape(queue, call);
	if (!known)
		function->fn_extra =
			memcpy(MemoryContextAlloc(function->fn_mcxt, sizeof(Oid)), &queue->rd_id, sizeof(Oid));
	return queue;
}

/* `change` is 1 for a row that comes, and -1 for one that goes. */
static void
enqueue(Relation queue, const Trigger *trigger, TupleTableSlot *row, int32 change)
{
	TupleDesc columns = RelationGetDescr(queue);
	Datum *values = alloc_array(Datum, columns->natts);
	bool *nulls = alloc_zeroed(bool, columns->natts);

	values[COLUMN_QUEUED_AT] = TimestampTzGetDatum(GetCurrentStatementStartTimestamp());
	values[COLUMN_CHANGE] = Int32GetDatum(change);
	for (int i = 0; i < trigger->tgnattr; i++)
		values[FIRST_COPIED_COLUMN + i] =
			slot_getattr(row, trigger->tgattr[i], &nulls[FIRST_COPIED_COLUMN + i]);
	simple_heap_insert(queue, heap_form_tuple(columns, values, nulls));
}

/* An update that moves a row to another partition fires as a delete and an insert. */
static bool
is_replaced(const TriggerData *call)
{
	return TRIGGER_FIRED_BY_UPDATE(call->tg_event) ||
		   (TRIGGER_FIRED_BY_DELETE(call->tg_event) && call->tg_trigtuple &&
			ItemPointerIndicatesMovedPartitions(&call->tg_trigtuple->t_data->t_ctid));
}

SQL_FUNCTION(masm_enqueue)
{
	const TriggerData *call = (TriggerData *) fcinfo->context;

	if (!CALLED_AS_TRIGGER(fcinfo))
		ereport(ERROR, errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
				errmsg("masm._enqueue is a trigger function"));
	if (TRIGGER_FIRED_BY_DELETE(call->tg_event) && !is_replaced(call))
		return PointerGetDatum(NULL);

	Relation queue = open_queue(fcinfo->flinfo, call);

	if (!queue)
		return PointerGetDatum(NULL);
	enqueue(queue, call->tg_trigger, call->tg_trigslot, is_replaced(call) ? -1 : 1);
	if (TRIGGER_FIRED_BY_UPDATE(call->tg_event))
		enqueue(queue, call->tg_trigger, call->tg_newslot, 1);
	table_close(queue, NoLock);
	return PointerGetDatum(NULL);
}
