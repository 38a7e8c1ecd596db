/*
 * Reads what a Writer wrote, in any form, trusting none of it. A type's one read function is
 * therefore its one validator. Fields are asked for in the order in which they were written.
 */
#pragma once

#include "value/json_tree.h"
#include "value/writer.h"

typedef struct Reader
{
	Form form;
	const char *type_name;
	int version; /* of the value's format */

	/* Binary and stored forms. */
	const char *next;
	const char *end;

	/* Text: for each open record its first field, and for each open list its next item. */
	JsonNode **open;
	int64 depth;
	int64 capacity;
} Reader;

extern Reader reader_of_text(const char *type_name, char *json);
extern Reader reader_of_bytes(const char *type_name, Form form, const char *bytes, Size length);

/* Raises the error for a malformed value. The format is a phrase, like "x has no y". */
extern __attribute__((noreturn)) void read_fail(const Reader *reader, const char *format, ...)
	pg_attribute_printf(2, 3);

extern int64 read_any_int(Reader *reader, const char *key, int64 min, int64 max);
extern double read_float(Reader *reader, const char *key, double min, double max);
extern bool read_bool(Reader *reader, const char *key);
extern char *read_string(Reader *reader, const char *key);

/* Whether an optional field follows. In JSON, null counts as absent. */
extern bool read_has(Reader *reader, const char *key);

/* Returns the number of items, which the input is long enough to hold. */
extern int32 read_list_begin(Reader *reader, const char *key, int32 max_count);
extern void read_list_end(Reader *reader);

/* The end of a record refuses the JSON keys that nobody asked for. */
extern void read_record_begin(Reader *reader, const char *key);
extern void read_record_end(Reader *reader);

/* Most integers take one byte, and need no call. Text has no bytes at hand. */
static inline int64
read_int(Reader *reader, const char *key, int64 min, int64 max)
{
	if (reader->next == reader->end || IS_HIGHBIT_SET(*reader->next) || *reader->next < min ||
		*reader->next > max)
		return read_any_int(reader, key, min, max);
	CHECK_FOR_INTERRUPTS();
	return *reader->next++;
}
