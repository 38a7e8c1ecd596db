/* Runs the caller's query through a read-only cursor, and turns its rows into a Log. */
#include "base/base.h"

#include "access/xact.h"
#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "tcop/pquery.h"
#include "utils/builtins.h"
#include "utils/jsonb.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"

#include "base/memory.h"
#include "base/progress.h"
#include "conversation/keys.h"
#include "conversation/query_sql.h"

#define ABSENT (-1)
#define COLUMNS_HINT                                                                               \
	"The columns are id bigint, event text and fields jsonb, and where they are needed source "    \
	"text, target text, kind text and at timestamptz."

/* The first type of each list is the one that errors name. */
static const Oid integer_types[] = {INT8OID, INT4OID, INT2OID, InvalidOid};
static const Oid text_types[] = {TEXTOID, VARCHAROID, InvalidOid};
static const Oid json_types[] = {JSONBOID, JSONOID, InvalidOid};
static const Oid time_types[] = {TIMESTAMPTZOID, TIMESTAMPOID, InvalidOid};

typedef struct Column
{
	int number; /* from 0, or ABSENT */
	Oid type;
} Column;

typedef struct RowReader
{
	DestReceiver receiver; /* must come first */
	Column id, event, fields, source, target, kind, host, at, conversation;
	LogBuilder *builder;
	StringInfoData path;
	MemoryContext row_context;
} RowReader;

static Column
find_column(TupleDesc columns, const char *name, const Oid *types, bool required)
{
	Column column = {ABSENT, InvalidOid};

	for (int i = 0; i < columns->natts; i++)
	{
		if (strcmp(NameStr(TupleDescAttr(columns, i)->attname), name) != 0)
			continue;
		if (column.number != ABSENT)
			ereport(ERROR, errcode(ERRCODE_AMBIGUOUS_COLUMN),
					errmsg("the query has more than one column \"%s\"", name),
					errhint("Leave one out, or rename it."));
		column = (Column){i, getBaseType(TupleDescAttr(columns, i)->atttypid)};
	}
	if (column.number == ABSENT)
	{
		if (required)
			ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
					errmsg("the query has no column \"%s\"", name), errhint(COLUMNS_HINT));
		return column;
	}
	for (const Oid *type = types; OidIsValid(*type); type++)
		if (*type == column.type)
			return column;
	ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
			errmsg("column \"%s\" of the query is of type %s", name, format_type_be(column.type)),
			errhint("Cast it to %s.", format_type_be(types[0])));
}

static void
find_columns(RowReader *reader, TupleDesc columns, LogNeeds needs)
{
	const Column unused = {ABSENT, InvalidOid};

	reader->id = find_column(columns, "id", integer_types, true);
	reader->event = find_column(columns, "event", text_types, true);
	reader->conversation =
		needs.conversations ? find_column(columns, "conversation", integer_types, false) : unused;
	reader->fields = needs.fields || (needs.conversations && reader->conversation.number == ABSENT)
						 ? find_column(columns, "fields", json_types, true)
						 : unused;
	reader->source = find_column(columns, "source", text_types, needs.sources);
	reader->target = find_column(columns, "target", text_types, needs.targets);
	reader->kind = find_column(columns, "kind", text_types, needs.hosts);
	reader->host = needs.hosts ? find_column(columns, "host", text_types, false) : unused;
	if (needs.hosts && reader->host.number == ABSENT)
		reader->host = reader->source;
	reader->at = needs.times ? find_column(columns, "at", time_types, true) : unused;
}

static inline bool
has_value(const TupleTableSlot *row, Column column)
{
	return column.number != ABSENT && !row->tts_isnull[column.number];
}

static int64
integer_of(const TupleTableSlot *row, Column column)
{
	Datum value = row->tts_values[column.number];

	if (column.type == INT8OID)
		return DatumGetInt64(value);
	return column.type == INT4OID ? DatumGetInt32(value) : DatumGetInt16(value);
}

/* NULL if it is NULL or empty. */
static text *
text_of(const TupleTableSlot *row, Column column)
{
	text *value = has_value(row, column) ? DatumGetTextPP(row->tts_values[column.number]) : NULL;

	return value && VARSIZE_ANY_EXHDR(value) > 0 ? value : NULL;
}

static int32
name_of(Log *log, const TupleTableSlot *row, Column column)
{
	text *name = text_of(row, column);

	return name ? intern(log->names, VARDATA_ANY(name), VARSIZE_ANY_EXHDR(name)) : NO_NAME;
}

static inline bool
spells(text *value, const char *word)
{
	return VARSIZE_ANY_EXHDR(value) == strlen(word) &&
		   bytes_equal(VARDATA_ANY(value), word, strlen(word));
}

static Kind
kind_of(const TupleTableSlot *row, Column column, int64 id)
{
	text *kind = text_of(row, column);

	if (!kind)
		return KIND_NONE;
	if (spells(kind, kind_names[KIND_REQUEST]))
		return KIND_REQUEST;
	if (spells(kind, kind_names[KIND_RESPONSE]))
		return KIND_RESPONSE;
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("column \"kind\" is \"%s\" at id %lld", text_to_cstring(kind), (long long) id),
			errhint("A kind is 'request', 'response' or NULL."));
}

static int64
time_of(const TupleTableSlot *row, Column column, int64 id)
{
	if (!has_value(row, column) ||
		TIMESTAMP_NOT_FINITE(DatumGetInt64(row->tts_values[column.number])))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("column \"at\" is NULL or infinite at id %lld", (long long) id),
				errhint("Give every event a time, or leave such rows out."));
	return DatumGetInt64(row->tts_values[column.number]);
}

/* Values are kept as text, so that a number and a string that spell one id are equal. */
static void
add_scalar(RowReader *reader, const JsonbValue *value)
{
	const char *spelling;

	if (value->type == jbvString && value->val.string.len > 0)
	{
		log_add_cell(reader->builder, &reader->path, value->val.string.val, value->val.string.len);
		return;
	}
	if (value->type == jbvNumeric)
		spelling =
			DatumGetCString(DirectFunctionCall1(numeric_out, NumericGetDatum(value->val.numeric)));
	else if (value->type == jbvBool)
		spelling = value->val.boolean ? "true" : "false";
	else
		return;
	log_add_cell(reader->builder, &reader->path, spelling, (int32) strlen(spelling));
}

static void
add_container(RowReader *reader, JsonbContainer *container)
{
	JsonbIterator *iterator = JsonbIteratorInit(container);
	JsonbIteratorToken token;
	JsonbValue value;
	int parent_length = reader->path.len;

	check_stack_depth();
	while ((token = JsonbIteratorNext(&iterator, &value, true)) != WJB_DONE)
	{
		CHECK_FOR_INTERRUPTS();
		if (token == WJB_KEY)
		{
			reader->path.len = parent_length;
			path_append(&reader->path, value.val.string.val, value.val.string.len);
		}
		else if (token != WJB_VALUE && token != WJB_ELEM)
			continue;
		else if (value.type == jbvBinary)
			add_container(reader, value.val.binary.data);
		else
			add_scalar(reader, &value);
	}
	reader->path.len = parent_length;
}

static void
add_fields(RowReader *reader, Datum value, int64 id)
{
	if (reader->fields.type == JSONOID)
		value = DirectFunctionCall1(jsonb_in, CStringGetDatum(TextDatumGetCString(value)));

	Jsonb *fields = DatumGetJsonbP(value);

	if (!JB_ROOT_IS_OBJECT(fields))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("column \"fields\" is not a JSON object at id %lld", (long long) id),
				errhint("Build it with jsonb_build_object, or take it from masm.parse."));
	add_container(reader, &fields->root);
}

static void
add_row(RowReader *reader, const TupleTableSlot *row)
{
	Log *log = reader->builder->log;

	if (!has_value(row, reader->id))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("column \"id\" of the query is NULL"),
				errhint("Every event needs an id, which gives its place in the log."));

	LogEvent event = {.id = integer_of(row, reader->id)};

	if (log->has_conversations)
	{
		if (!has_value(row, reader->conversation))
			return;
		event.conversation = integer_of(row, reader->conversation);
	}
	if (reader->at.number != ABSENT)
		event.at = time_of(row, reader->at, event.id);
	if (has_value(row, reader->fields))
		add_fields(reader, row->tts_values[reader->fields.number], event.id);
	log_add_event(reader->builder, event,
				  (Symbol){.event = name_of(log, row, reader->event),
						   .source = name_of(log, row, reader->source),
						   .target = name_of(log, row, reader->target),
						   .host = name_of(log, row, reader->host),
						   .kind = kind_of(row, reader->kind, event.id)});
	tick_progress("reading events", log->count - 1, 0);
}

static bool
receive_row(TupleTableSlot *row, DestReceiver *receiver)
{
	RowReader *reader = (RowReader *) receiver;

	slot_getallattrs(row);

	MemoryContext executor = MemoryContextSwitchTo(reader->row_context);

	add_row(reader, row);
	MemoryContextSwitchTo(executor);
	MemoryContextReset(reader->row_context);
	return true;
}

/* Rows go from the cursor straight to the reader, where SPI_cursor_fetch would copy each. */
static void
run_query(RowReader *reader, const char *query, LogNeeds needs)
{
	SPI_connect();

	Portal cursor =
		SPI_cursor_open_with_args(NULL, query, 0, NULL, NULL, NULL, true, CURSOR_OPT_NO_SCROLL);

	find_columns(reader, cursor->tupDesc, needs);
	reader->builder->log->has_conversations = reader->conversation.number != ABSENT;
	PortalRunFetch(cursor, FETCH_FORWARD, FETCH_ALL, &reader->receiver);
	SPI_cursor_close(cursor);
	SPI_finish();
}

Log *
log_from_query(const char *query, LogNeeds needs)
{
	RowReader *reader = alloc_zeroed(RowReader, 1);
	bool was_read_only = XactReadOnly;

	reader->receiver = *None_Receiver;
	reader->receiver.receiveSlot = receive_row;
	reader->row_context =
		AllocSetContextCreate(CurrentMemoryContext, "masm log row", ALLOCSET_DEFAULT_SIZES);
	initStringInfo(&reader->path);
	MemoryContextSwitchTo(new_context("masm log"));
	reader->builder = log_builder_create(needs.wanted_fields);

	/* A read-only cursor alone would let the functions that the query calls write. */
	XactReadOnly = true;
	PG_TRY();
	{
		run_query(reader, query, needs);
	}
	PG_FINALLY();
	{
		XactReadOnly = was_read_only;
	}
	PG_END_TRY();
	return log_builder_finish(reader->builder);
}

void
log_release(const Log *log)
{
	MemoryContext context = log->context;

	MemoryContextSwitchTo(MemoryContextGetParent(context));
	MemoryContextDelete(context);
}
