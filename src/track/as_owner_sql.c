/*
 * The way in to every tracked model. masm.f(name, ...) checks the caller's rights, and then calls
 * masm._tracked_f(the model's view, ...) as the model's owner, as REFRESH MATERIALIZED VIEW would.
 * So nothing that an owner controls ever runs with the rights of whoever reads or refreshes.
 */
#include "base/base.h"

#include "access/htup_details.h"
#include "access/xact.h"
#include "catalog/pg_class.h"
#include "catalog/pg_type.h"
#include "nodes/value.h"
#include "parser/parse_func.h"
#include "utils/acl.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "base/function.h"

static Oid
masm_function(char *name, int argument_count, const Oid *types)
{
	return LookupFuncName(list_make2(makeString("masm"), makeString(name)), argument_count, types,
						  false);
}

static Oid
find_view(FunctionCallInfo fcinfo)
{
	require_argument(fcinfo, 0, "name");
	return DatumGetObjectId(
		OidFunctionCall1Coll(masm_function("_find_tracked", 1, (Oid[]){TEXTOID}),
							 PG_GET_COLLATION(), PG_GETARG_DATUM(0)));
}

static Oid
owner_of(Oid view)
{
	HeapTuple row = SearchSysCache1(RELOID, ObjectIdGetDatum(view));

	if (!HeapTupleIsValid(row))
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT), errmsg("the model was just untracked"));

	Oid owner = ((Form_pg_class) GETSTRUCT(row))->relowner;

	ReleaseSysCache(row);
	return owner;
}

static Datum
call_tracked(FunctionCallInfo fcinfo, Oid view)
{
	LOCAL_FCINFO(call, FUNC_MAX_ARGS);
	Oid public_function = fcinfo->flinfo->fn_oid;
	FmgrInfo function;
	Oid *types;
	int count;

	get_func_signature(public_function, &types, &count);
	types[0] = REGCLASSOID;
	fmgr_info(masm_function(psprintf("_tracked_%s", get_func_name(public_function)), count, types),
			  &function);
	InitFunctionCallInfoData(*call, &function, count, PG_GET_COLLATION(), NULL, fcinfo->resultinfo);
	memcpy(call->args, fcinfo->args, count * sizeof(NullableDatum));
	call->args[0].value = ObjectIdGetDatum(view);

	Datum result = FunctionCallInvoke(call);

	fcinfo->isnull = call->isnull;
	return result;
}

/* After an error, the transaction's abort restores the role and the settings. */
static Datum
call_as_owner(FunctionCallInfo fcinfo, Oid view, Oid owner)
{
	int settings_level = NewGUCNestLevel();
	Oid caller;
	int security;

	GetUserIdAndSecContext(&caller, &security);
	SetUserIdAndSecContext(owner,
						   security | SECURITY_LOCAL_USERID_CHANGE | SECURITY_RESTRICTED_OPERATION);

	Datum result = call_tracked(fcinfo, view);

	AtEOXact_GUC(false, settings_level);
	SetUserIdAndSecContext(caller, security);
	return result;
}

SQL_FUNCTION(masm_read_as_owner)
{
	Oid view = find_view(fcinfo);

	if (pg_class_aclcheck(view, GetUserId(), ACL_SELECT) != ACLCHECK_OK)
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("permission denied for tracked model \"%s\"", string_argument(fcinfo, 0)),
				errhint("Its owner can grant SELECT on the view \"%s\".", get_rel_name(view)));
	return call_as_owner(fcinfo, view, owner_of(view));
}

SQL_FUNCTION(masm_change_as_owner)
{
	/* Like any volatile function, this sees what its own statement has done, such as track. */
	CommandCounterIncrement();
	PushActiveSnapshot(GetTransactionSnapshot());

	Oid view = find_view(fcinfo);
	Oid owner = owner_of(view);

	PopActiveSnapshot();
	if (!has_privs_of_role(GetUserId(), owner))
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("must be owner of tracked model \"%s\"", string_argument(fcinfo, 0)),
				errhint("Ask for membership in the role \"%s\".", GetUserNameFromId(owner, false)));
	return call_as_owner(fcinfo, view, owner);
}
