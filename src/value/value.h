/*
 * What masm's types share. A type supplies a struct, a read function and a write function, and
 * gets its text, binary and stored forms from here.
 *
 * Stored form: the varlena header, an 8-byte fingerprint of the rest, then the binary form.
 */
#pragma once

#include "base/function.h"
#include "value/reader.h"

typedef struct ValueType
{
	const char *name;
	int version; /* written now; `read` must accept every version up to it */

	/* Both are called inside the value's outermost record, after its "version". */
	void *(*read)(Reader *reader);
	void (*write)(Writer *writer, const void *value);
} ValueType;

#define FINGERPRINT_SIZE 8

extern Datum value_pack(const ValueType *type, const void *value);

/* The result points into nothing that the caller holds. */
extern void *value_unpack(const ValueType *type, Datum datum);

extern Datum value_in(const ValueType *type, FunctionCallInfo fcinfo);
extern Datum value_out(const ValueType *type, FunctionCallInfo fcinfo);
extern Datum value_recv(const ValueType *type, FunctionCallInfo fcinfo);
extern Datum value_send(const ValueType *type, FunctionCallInfo fcinfo);

/* Defines masm_NAME_in, _out, _recv and _send for the ValueType NAME_type. */
#define VALUE_IO_FUNCTIONS(name)                                                                   \
	VALUE_IO_FUNCTION(name, in)                                                                    \
	VALUE_IO_FUNCTION(name, out)                                                                   \
	VALUE_IO_FUNCTION(name, recv)                                                                  \
	VALUE_IO_FUNCTION(name, send)                                                                  \
	extern const ValueType name##_type

#define VALUE_IO_FUNCTION(name, direction)                                                         \
	SQL_FUNCTION(masm_##name##_##direction)                                                        \
	{                                                                                              \
		return value_##direction(&name##_type, fcinfo);                                            \
	}
