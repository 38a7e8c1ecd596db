/*
 * Writes a value as fields, records and lists. One function per type gives all three forms:
 * JSON shows each field's key, and the other two keep only the order. Inside a list, the key is
 * NULL.
 */
#pragma once

#include "lib/stringinfo.h"

typedef enum Form
{
	FORM_TEXT,   /* JSON */
	FORM_BINARY, /* send and recv: strings are in the client's encoding */
	FORM_STORED, /* on disk: strings are in the database's encoding */
} Form;

typedef struct Writer
{
	Form form;
	const char *type_name;
	StringInfoData out;
	bool after_item;
	int64 text_size; /* an upper bound on the JSON, whatever the form */
} Writer;

extern void write_int(Writer *writer, const char *key, int64 value);    /* not negative */
extern void write_float(Writer *writer, const char *key, double value); /* finite */
extern void write_bool(Writer *writer, const char *key, bool value);
extern void write_string(Writer *writer, const char *key, const char *string);

/* Says whether an optional field follows, and returns `present`. It pairs with read_has. */
extern bool write_has(Writer *writer, bool present);

/* Repeats all that another writer wrote. Both are of one form, which is not text. */
extern void write_again(Writer *writer, const Writer *earlier);

extern void write_list_begin(Writer *writer, const char *key, int64 count);
extern void write_list_end(Writer *writer);
extern void write_record_begin(Writer *writer, const char *key);
extern void write_record_end(Writer *writer);
