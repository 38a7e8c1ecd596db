#include "base/base.h"

#include "catalog/pg_collation.h"
#include "catalog/pg_type.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "base/memory.h"
#include "trace/collect/layout.h"

static bool
sorts_as_integer(Oid type)
{
	return type == INT2OID || type == INT4OID || type == INT8OID || type == DATEOID ||
		   type == TIMEOID || type == TIMESTAMPOID || type == TIMESTAMPTZOID;
}

static void
describe_column(Column *column, Oid type)
{
	column->is_literal = type == UNKNOWNOID;
	column->type = column->is_literal ? TEXTOID : getBaseType(type);
	get_typlenbyval(column->type, &column->length, &column->by_value);
	column->is_integer = sorts_as_integer(column->type);
	column->unused_bits = column->by_value ? 64 - column->length * BITS_PER_BYTE : 0;
}

static bool
prepare_sort(Column *column, Oid collation)
{
	Oid less_than = lookup_type_cache(column->type, TYPECACHE_LT_OPR)->lt_opr;

	if (!OidIsValid(less_than))
		return false;
	column->sort.ssup_cxt = CurrentMemoryContext;
	column->sort.ssup_collation = collation;
	PrepareSortSupportFromOrderingOp(less_than, &column->sort);
	return true;
}

static bool
is_bitwise(const Column *key, Oid collation)
{
	if (key->type == TEXTOID || key->type == VARCHAROID)
		return get_collation_isdeterministic(collation);
	return key->is_integer || key->type == UUIDOID || key->type == BYTEAOID;
}

static void
describe_key(Layout *layout)
{
	Column *key = &layout->key;

	describe_column(key, layout->signature.key_type);
	layout->key_is_bitwise = is_bitwise(key, layout->signature.key_collation);
	if (layout->key_is_bitwise)
		return;

	TypeCacheEntry *type =
		lookup_type_cache(key->type, TYPECACHE_HASH_PROC_FINFO | TYPECACHE_EQ_OPR_FINFO);

	/* The fields of an anonymous row are checked when one is first hashed. */
	Oid hash = key->type == RECORDOID ? F_HASH_RECORD : type->hash_proc;

	if (!OidIsValid(hash) || !OidIsValid(type->eq_opr_finfo.fn_oid))
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("type %s cannot be hashed, so it cannot be a trace's key",
					   format_type_be(key->type)),
				errhint("Cast the trace to text."));
	layout->key_hash = alloc_array(FmgrInfo, 1);
	layout->key_equal = alloc_array(FmgrInfo, 1);
	fmgr_info(hash, layout->key_hash);
	fmgr_info(type->eq_opr_finfo.fn_oid, layout->key_equal);
	prepare_sort(key, layout->signature.key_collation);
}

static void
describe_order(Layout *layout, Oid type)
{
	Column *column = &layout->order[layout->order_count++];

	describe_column(column, type);
	if (!column->is_integer && !prepare_sort(column, C_COLLATION_OID))
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("type %s cannot be sorted, so it cannot order a trace",
					   format_type_be(column->type)),
				errhint("Give a number, a timestamp or text."));
	layout->order_is_integer &= column->is_integer;
	layout->order_by_value &= column->by_value;
}

Layout *
layout_create(Signature signature)
{
	Layout *layout = alloc_zeroed(Layout, 1);

	layout->signature = signature;
	layout->order_is_integer = layout->order_by_value = true;
	describe_key(layout);
	for (int i = 0; i < MAX_ORDER_COLUMNS && OidIsValid(signature.order_types[i]); i++)
		describe_order(layout, signature.order_types[i]);
	layout->timed =
		layout->order[0].type == TIMESTAMPOID || layout->order[0].type == TIMESTAMPTZOID;
	layout->is_plain =
		layout->key.is_integer && layout->order_is_integer && layout->order_count == 1;
	return layout;
}

Datum
column_datum(const Column *column, const char *bytes, Size length)
{
	if (column->by_value)
		return load64(bytes);
	if (column->length == -1)
		return PointerGetDatum(cstring_to_text_with_len(bytes, (int) length));
	return PointerGetDatum(memcpy(palloc(length), bytes, length));
}

char *
column_text(const Column *column, Datum value)
{
	Oid output;
	bool is_varlena;

	getTypeOutputInfo(column->type, &output, &is_varlena);
	return OidOutputFunctionCall(output, value);
}

uint32
hash_key_by_type(const Layout *layout, Datum value)
{
	return DatumGetUInt32(
		FunctionCall1Coll(layout->key_hash, layout->signature.key_collation, value));
}

bool
keys_equal(const Layout *layout, const TraceKey *a, const TraceKey *b)
{
	if (a->length == b->length && bytes_equal(a->bytes, b->bytes, a->length))
		return true;
	if (layout->key_is_bitwise)
		return false;
	return DatumGetBool(FunctionCall2Coll(layout->key_equal, layout->signature.key_collation,
										  column_datum(&layout->key, a->bytes, a->length),
										  column_datum(&layout->key, b->bytes, b->length)));
}

int
compare_keys(Layout *layout, const TraceKey *a, const TraceKey *b)
{
	Column *key = &layout->key;

	if (a->hash != b->hash)
		return COMPARE(a->hash, b->hash);
	if (keys_equal(layout, a, b))
		return 0;
	if (key->sort.comparator)
		return key->sort.comparator(column_datum(key, a->bytes, a->length),
									column_datum(key, b->bytes, b->length), &key->sort);
	if (a->length != b->length)
		return COMPARE(a->length, b->length);
	return memcmp(a->bytes, b->bytes, a->length);
}
