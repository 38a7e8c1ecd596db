#include "base/base.h"

#include "common/shortest_dec.h"
#include "libpq/pqformat.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/json.h"

#include "base/varint.h"
#include "value/writer.h"

/* Whatever can be stored must also fit in one line of a dump. */
#define MAX_TEXT_MB 900

static inline void
begin_item(Writer *writer, const char *key, int64 text_size)
{
	CHECK_FOR_INTERRUPTS();
	writer->text_size += text_size + 1 + (key ? (int64) strlen(key) + 3 : 0);
	if (writer->text_size > (int64) MAX_TEXT_MB << 20)
		ereport(
			ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			errmsg("the masm.%s value would exceed %d MB as text", writer->type_name, MAX_TEXT_MB),
			errhint("Work on a part of the log at a time, or use fewer event types."));
	if (writer->form != FORM_TEXT)
		return;
	if (writer->after_item)
		appendStringInfoChar(&writer->out, ',');
	if (key)
		appendStringInfo(&writer->out, "\"%s\":", key);
	writer->after_item = true;
}

void
write_int(Writer *writer, const char *key, int64 value)
{
	char digits[MAXINT8LEN + 1];

	Assert(value >= 0);
	begin_item(writer, key, 2 * varint_size(value) + 2);
	if (writer->form == FORM_TEXT)
		appendBinaryStringInfo(&writer->out, digits, pg_lltoa(value, digits));
	else
		varint_append(&writer->out, value);
}

void
write_float(Writer *writer, const char *key, double value)
{
	char digits[DOUBLE_SHORTEST_DECIMAL_LEN];

	begin_item(writer, key, sizeof(digits));
	if (writer->form == FORM_TEXT)
		appendBinaryStringInfo(&writer->out, digits,
							   double_to_shortest_decimal_bufn(value, digits));
	else
		pq_sendfloat8(&writer->out, value);
}

void
write_bool(Writer *writer, const char *key, bool value)
{
	begin_item(writer, key, strlen("false"));
	if (writer->form == FORM_TEXT)
		appendStringInfoString(&writer->out, value ? "true" : "false");
	else
		varint_append(&writer->out, value);
}

/* Allows for the escapes of JSON and then those of COPY. */
static int64
quoted_size(const char *string)
{
	int64 size = 2;

	for (const char *c = string; *c; c++)
		size += (uint8) *c < ' ' || *c == '"' || *c == '\\' ? 7 : 1;
	return size;
}

void
write_string(Writer *writer, const char *key, const char *string)
{
	begin_item(writer, key, quoted_size(string));
	if (writer->form == FORM_TEXT)
	{
		escape_json(&writer->out, string);
		return;
	}
	if (writer->form == FORM_BINARY)
		string = pg_server_to_client(string, (int) strlen(string));
	varint_append(&writer->out, strlen(string));
	appendStringInfoString(&writer->out, string);
}

bool
write_has(Writer *writer, bool present)
{
	if (writer->form != FORM_TEXT)
		varint_append(&writer->out, present);
	return present;
}

void
write_again(Writer *writer, const Writer *earlier)
{
	Assert(writer->form == earlier->form && writer->form != FORM_TEXT);
	begin_item(writer, NULL, earlier->text_size);
	appendBinaryStringInfo(&writer->out, earlier->out.data, earlier->out.len);
}

static void
bracket(Writer *writer, char sign, bool closes)
{
	if (writer->form == FORM_TEXT)
		appendStringInfoChar(&writer->out, sign);
	writer->after_item = closes;
}

void
write_list_begin(Writer *writer, const char *key, int64 count)
{
	begin_item(writer, key, 2);
	bracket(writer, '[', false);
	if (writer->form != FORM_TEXT)
		varint_append(&writer->out, count);
}

void
write_list_end(Writer *writer)
{
	bracket(writer, ']', true);
}

void
write_record_begin(Writer *writer, const char *key)
{
	begin_item(writer, key, 2);
	bracket(writer, '{', false);
}

void
write_record_end(Writer *writer)
{
	bracket(writer, '}', true);
}
