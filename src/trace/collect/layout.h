/* What the collector knows about the types of a call's trace, position and tiebreak. */
#pragma once

#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/sortsupport.h"

#include "base/bytes.h"
#include "base/function.h"

#define MAX_ORDER_COLUMNS 2

/* Enough to rebuild a Layout in another process. */
typedef struct Signature
{
	Oid key_type;
	Oid key_collation;
	Oid order_types[MAX_ORDER_COLUMNS]; /* the second is invalid without a tiebreak */
} Signature;

typedef struct Column
{
	Oid type;
	int16 length;
	bool by_value;
	bool is_literal;      /* a bare literal, which arrives as a C string and is taken as text */
	bool is_integer;      /* it sorts as a signed integer does */
	int unused_bits;      /* of a Datum that holds it by value */
	SortSupportData sort; /* its comparator is NULL for keys that need or have none */
} Column;

typedef struct Layout
{
	Signature signature;
	Column key;
	bool key_is_bitwise; /* keys are equal exactly when their bytes are */
	FmgrInfo *key_hash;  /* otherwise, the type's own functions decide */
	FmgrInfo *key_equal;
	int order_count;
	Column order[MAX_ORDER_COLUMNS];
	bool order_is_integer;
	bool order_by_value;
	bool timed;
	bool is_plain; /* it encodes and compares as plain_layout does */
} Layout;

/* An integer key and an integer position. Code that is inlined on this constant loses its branches.
 */
static const Layout plain_layout = {.key = {.by_value = true},
									.key_is_bitwise = true,
									.order_count = 1,
									.order = {{.by_value = true, .is_integer = true}},
									.order_is_integer = true,
									.order_by_value = true};

/* A trace's key: a whole Datum, or what column_bytes gives. The bytes need not be aligned. */
typedef struct TraceKey
{
	const char *bytes;
	uint32 length;
	uint32 hash;
} TraceKey;

extern Layout *layout_create(Signature signature);

extern uint32 hash_key_by_type(const Layout *layout, Datum value);
extern bool keys_equal(const Layout *layout, const TraceKey *a, const TraceKey *b);

/* Orders keys by hash, and those of one hash in a way that every process agrees on. */
extern int compare_keys(Layout *layout, const TraceKey *a, const TraceKey *b);

/* Rebuilds a value from its bytes, in the current context. */
extern Datum column_datum(const Column *column, const char *bytes, Size length);
extern char *column_text(const Column *column, Datum value);

static inline Datum
extend_sign(const Column *column, Datum argument)
{
	return (Datum) ((int64) (argument << column->unused_bits) >> column->unused_bits);
}

/* An argument as the collector keeps it: detoasted, or with its sign extended. */
static inline Datum
column_value(const Column *column, Datum argument)
{
	if (column->by_value)
		return extend_sign(column, argument);
	if (unlikely(column->is_literal))
		return CStringGetTextDatum(DatumGetCString(argument));
	return column->length == -1 ? PointerGetDatum(detoast_text(argument)) : argument;
}

/* The bytes of a result of column_value that is passed by reference. */
static inline const char *
column_bytes(const Column *column, Datum value, uint32 *length)
{
	*length = column->length == -1 ? VARSIZE_ANY_EXHDR(value) : (uint32) column->length;
	return column->length == -1 ? VARDATA_ANY(value) : DatumGetPointer(value);
}

static inline Datum
column_copy(const Column *column, Datum value)
{
	return column->by_value ? value : datumCopy(value, false, column->length);
}

/* Numbers that are handed out in turn get neighbouring hashes, and so share a cache line. */
static pg_attribute_always_inline uint32
hash_key_bytes(const Layout *layout, Datum key)
{
	uint32 length;

	if (layout->key.by_value)
		return hash_word(key / 8) + key % 8;

	const char *bytes = column_bytes(&layout->key, key, &length);

	return hash_string(bytes, length);
}
