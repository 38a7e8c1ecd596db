/*
 * The trigger that copies a tracked table's new rows to its queue. It runs none of the model
 * owner's code, and a writer needs no rights on the queue.
 *
 * Its declaration names the columns in UPDATE OF, and the queue in WHEN. So the catalog knows both
 * by number, through renames, new partitions and a restore. Anybody can declare such a trigger,
 * so the queue must consent: a trigger of its own, which never fires, names the source in FROM.
 *
 * UPDATE OF misses what a BEFORE trigger changes, so updates are left to a second trigger, which
 * names the queue alone.
 */
#include "base/base.h"

#include "access/heapam.h"
#include "access/table.h"
#include "catalog/partition.h"
#include "catalog/pg_type.h"
#include "commands/trigger.h"
#include "utils/builtins.h"
#include "utils/datum.h"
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

/* Where a trigger's rows go. It is looked up once in each statement. */
typedef struct Route
{
	Oid queue; /* invalid if they go nowhere */
	int column_count;
	int16 *columns;
} Route;

/* The table in WHEN ('queue'::regclass IS NOT NULL), if the trigger has that form. */
static Oid
named_queue(const Trigger *trigger)
{
	const NullTest *test = trigger->tgqual ? stringToNode(trigger->tgqual) : NULL;

	if (!test || !IsA(test, NullTest) || !IsA(test->arg, Const) ||
		((Const *) test->arg)->consttype != REGCLASSOID)
		return InvalidOid;
	return DatumGetObjectId(((Const *) test->arg)->constvalue);
}

/* The trigger that names the queue's columns, or NULL if that was dropped. */
static const Trigger *
trigger_with_columns(const TriggerData *call, Oid queue)
{
	const TriggerDesc *triggers = call->tg_relation->trigdesc;

	for (int i = 0; triggers && i < triggers->numtriggers; i++)
	{
		const Trigger *trigger = &triggers->triggers[i];

		if (trigger->tgfoid == call->tg_trigger->tgfoid && trigger->tgnattr > 0 &&
			named_queue(trigger) == queue)
			return trigger;
	}
	return NULL;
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
check_shape(Relation queue, const Route *route, TupleDesc source)
{
	TupleDesc columns = RelationGetDescr(queue);
	bool fits =
		queue->rd_tableam == GetHeapamTableAmRoutine() &&
		queue->rd_rel->relkind == RELKIND_RELATION && RelationGetIndexList(queue) == NIL &&
		columns->natts == FIRST_COPIED_COLUMN + route->column_count &&
		has_type(columns, COLUMN_QUEUED_AT, TIMESTAMPTZOID) &&
		has_type(columns, COLUMN_CHANGE, INT4OID) &&
		namestrcmp(&TupleDescAttr(columns, COLUMN_CHANGE)->attname, CHANGE_COLUMN_NAME) == 0;

	for (int i = 0; fits && i < route->column_count; i++)
		fits = has_type(columns, FIRST_COPIED_COLUMN + i,
						TupleDescAttr(source, route->columns[i] - 1)->atttypid);
	if (!fits)
		ereport(
			ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("\"%s\" is not a queue as masm.track creates it",
				   RelationGetRelationName(queue)),
			errhint("Drop the indexes and columns that were added to it, or call masm.untrack."));
}

static Route *
find_route(const TriggerData *call, MemoryContext context)
{
	Route *route = MemoryContextAllocZero(context, sizeof(Route));
	Oid named = named_queue(call->tg_trigger);

	if (!OidIsValid(named) || !TRIGGER_FIRED_FOR_ROW(call->tg_event) ||
		!TRIGGER_FIRED_AFTER(call->tg_event))
		ereport(ERROR, errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
				errmsg("masm._enqueue works only in the trigger that masm.track creates"),
				errhint("Call masm.track instead."));

	Relation queue = table_open(named, RowExclusiveLock);
	const Trigger *trigger = trigger_with_columns(call, named);

	if (trigger)
	{
		Size size = trigger->tgnattr * sizeof(int16);

		route->column_count = trigger->tgnattr;
		route->columns = memcpy(MemoryContextAlloc(context, size), trigger->tgattr, size);
		route->queue = consents(queue, call) ? named : InvalidOid;
	}
	table_close(queue, RowExclusiveLock);
	return route;
}

/* `change` is 1 for a row that comes, and -1 for one that goes. */
static void
enqueue(Relation queue, const Route *route, TupleTableSlot *row, int32 change)
{
	TupleDesc columns = RelationGetDescr(queue);
	Datum *values = alloc_array(Datum, columns->natts);
	bool *nulls = alloc_zeroed(bool, columns->natts);

	values[COLUMN_QUEUED_AT] = TimestampTzGetDatum(GetCurrentTimestamp());
	values[COLUMN_CHANGE] = Int32GetDatum(change);
	for (int i = 0; i < route->column_count; i++)
		values[FIRST_COPIED_COLUMN + i] =
			slot_getattr(row, route->columns[i], &nulls[FIRST_COPIED_COLUMN + i]);
	simple_heap_insert(queue, heap_form_tuple(columns, values, nulls));
}

static bool
changes_columns(const TriggerData *call, const Route *route)
{
	for (int i = 0; i < route->column_count; i++)
	{
		AttrNumber number = route->columns[i];
		Form_pg_attribute column = TupleDescAttr(RelationGetDescr(call->tg_relation), number - 1);
		bool was_null, is_null;
		Datum old = slot_getattr(call->tg_trigslot, number, &was_null);
		Datum new = slot_getattr(call->tg_newslot, number, &is_null);

		if (was_null != is_null ||
			(!is_null && !datumIsEqual(old, new, column->attbyval, column->attlen)))
			return true;
	}
	return false;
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

	bool is_update = TRIGGER_FIRED_BY_UPDATE(call->tg_event);

	if ((TRIGGER_FIRED_BY_DELETE(call->tg_event) && !is_replaced(call)) ||
		(is_update && call->tg_trigger->tgnattr > 0))
		return PointerGetDatum(NULL);
	if (!fcinfo->flinfo->fn_extra)
		fcinfo->flinfo->fn_extra = find_route(call, fcinfo->flinfo->fn_mcxt);

	const Route *route = fcinfo->flinfo->fn_extra;

	if (!OidIsValid(route->queue) || (is_update && !changes_columns(call, route)))
		return PointerGetDatum(NULL);

	Relation queue = table_open(route->queue, RowExclusiveLock);

	check_shape(queue, route, RelationGetDescr(call->tg_relation));
	enqueue(queue, route, call->tg_trigslot, is_replaced(call) ? -1 : 1);
	if (is_update)
		enqueue(queue, route, call->tg_newslot, 1);
	table_close(queue, NoLock);
	return PointerGetDatum(NULL);
}
