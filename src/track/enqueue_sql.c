/*
 * The trigger that copies a tracked table's new rows to its queue. It runs none of the model
 * owner's code, and a writer needs no rights on the queue.
 *
 * It is declared as a constraint trigger with UPDATE OF columns FROM queue. So the catalog knows
 * both by number, through renames, new partitions and a restore, and only a role with the TRIGGER
 * privilege on a queue can aim the trigger at it.
 */
#include "base/base.h"

#include "access/heapam.h"
#include "access/table.h"
#include "access/xact.h"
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

static bool
has_type(TupleDesc columns, int column, Oid type)
{
	return TupleDescAttr(columns, column)->atttypid == type;
}

/* Rows go in with no index entries and no checks, so the table must be just what track made. */
static bool
is_queue_for(Relation queue, const TriggerData *call)
{
	const Trigger *trigger = call->tg_trigger;
	TupleDesc columns = RelationGetDescr(queue), source = RelationGetDescr(call->tg_relation);
	bool fits =
		queue->rd_tableam == GetHeapamTableAmRoutine() &&
		queue->rd_rel->relkind == RELKIND_RELATION &&
		(!queue->rd_rel->relhasindex || RelationGetIndexList(queue) == NIL) &&
		columns->natts == FIRST_COPIED_COLUMN + trigger->tgnattr &&
		has_type(columns, COLUMN_QUEUED_AT, TIMESTAMPTZOID) &&
		has_type(columns, COLUMN_CHANGE, INT4OID) &&
		namestrcmp(&TupleDescAttr(columns, COLUMN_CHANGE)->attname, CHANGE_COLUMN_NAME) == 0;

	for (int i = 0; fits && i < trigger->tgnattr; i++)
		fits = has_type(columns, FIRST_COPIED_COLUMN + i,
						TupleDescAttr(source, trigger->tgattr[i] - 1)->atttypid);
	return fits;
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
		   (TRIGGER_FIRED_BY_DELETE(call->tg_event) &&
			ItemPointerIndicatesMovedPartitions(&call->tg_trigtuple->t_data->t_ctid));
}

SQL_FUNCTION(masm_enqueue)
{
	const TriggerData *call = (TriggerData *) fcinfo->context;

	if (!CALLED_AS_TRIGGER(fcinfo) || !OidIsValid(call->tg_trigger->tgconstrrelid))
		ereport(ERROR, errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
				errmsg("masm.enqueue works only in the trigger that masm.track creates"),
				errhint("Call masm.track instead."));
	if (TRIGGER_FIRED_BY_DELETE(call->tg_event) && !is_replaced(call))
		return PointerGetDatum(NULL);

	const Trigger *trigger = call->tg_trigger;
	Relation queue = table_open(trigger->tgconstrrelid, RowExclusiveLock);

	if (!is_queue_for(queue, call))
		ereport(
			ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("\"%s\" is not a queue as masm.track creates it",
				   RelationGetRelationName(queue)),
			errhint("Drop the indexes and columns that were added to it, or call masm.untrack."));
	enqueue(queue, trigger, call->tg_trigslot, is_replaced(call) ? -1 : 1);
	if (TRIGGER_FIRED_BY_UPDATE(call->tg_event))
		enqueue(queue, trigger, call->tg_newslot, 1);
	table_close(queue, NoLock);
	return PointerGetDatum(NULL);
}

/* Unlike a query on pg_trigger, this sees a trigger that is newer than the snapshot. */
SQL_FUNCTION(masm_has_triggers)
{
	Relation table = table_open(PG_GETARG_OID(0), AccessShareLock);
	bool has_triggers = table->trigdesc != NULL;

	table_close(table, AccessShareLock);
	PG_RETURN_BOOL(has_triggers);
}
