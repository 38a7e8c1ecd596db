/* masm.read_log and masm.records, which return a row a call and so hold one record at a time. */
#include "base/base.h"

#include "access/htup_details.h"
#include "catalog/pg_authid.h"
#include "funcapi.h"
#include "utils/acl.h"
#include "utils/builtins.h"

#include "base/function.h"
#include "log/records.h"

typedef Stream *(*OpenSource)(FunctionCallInfo fcinfo);

static Stream *
open_file(FunctionCallInfo fcinfo)
{
	if (!has_privs_of_role(GetUserId(), ROLE_PG_READ_SERVER_FILES))
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("reading a server file needs the privileges of pg_read_server_files"),
				errhint("Any role can send a file's bytes to masm.records."));
	return stream_from_file(string_argument(fcinfo, 0));
}

static Stream *
open_bytes(FunctionCallInfo fcinfo)
{
	bytea *content = PG_GETARG_BYTEA_PP(0);

	return stream_from_bytes(VARDATA_ANY(content), VARSIZE_ANY_EXHDR(content));
}

static void
start_reading(FunctionCallInfo fcinfo, OpenSource open_source)
{
	FuncCallContext *call = SRF_FIRSTCALL_INIT();
	MemoryContext caller = MemoryContextSwitchTo(call->multi_call_memory_ctx);

	require_argument(fcinfo, 1, "encoding");
	get_call_result_type(fcinfo, NULL, &call->tuple_desc);
	BlessTupleDesc(call->tuple_desc);
	if (!PG_ARGISNULL(0))
		call->user_fctx = records_open(open_source(fcinfo), string_argument(fcinfo, 1),
									   string_argument(fcinfo, 2));
	MemoryContextSwitchTo(caller);
}

static Datum
next_row(FunctionCallInfo fcinfo, OpenSource open_source)
{
	if (SRF_IS_FIRSTCALL())
		start_reading(fcinfo, open_source);

	FuncCallContext *call = SRF_PERCALL_SETUP();
	const LogRecord *record = call->user_fctx ? records_next(call->user_fctx) : NULL;

	if (!record)
		SRF_RETURN_DONE(call);

	Datum values[] = {Int64GetDatum(record->first_line), PointerGetDatum(cstring_to_text_with_len(
															 record->text.data, record->text.len))};
	bool nulls[lengthof(values)] = {false};

	SRF_RETURN_NEXT(call, HeapTupleGetDatum(heap_form_tuple(call->tuple_desc, values, nulls)));
}

SQL_FUNCTION(masm_read_log)
{
	return next_row(fcinfo, open_file);
}

SQL_FUNCTION(masm_records)
{
	return next_row(fcinfo, open_bytes);
}
