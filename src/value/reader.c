#include "base/base.h"

#include "libpq/pqformat.h"
#include "mb/pg_wchar.h"

#include "base/memory.h"
#include "base/varint.h"
#include "value/reader.h"

static void
open_node(Reader *reader, JsonNode *first)
{
	grow_array(reader->open, reader->capacity, reader->depth + 1);
	reader->open[reader->depth++] = first;
}

Reader
reader_of_text(const char *type_name, char *json)
{
	Reader reader = {.form = FORM_TEXT, .type_name = type_name};

	open_node(&reader, json_tree_parse(json));
	return reader;
}

Reader
reader_of_bytes(const char *type_name, Form form, const char *bytes, Size length)
{
	return (Reader){.form = form, .type_name = type_name, .next = bytes, .end = bytes + length};
}

void
read_fail(const Reader *reader, const char *format, ...)
{
	static const int codes[] = {[FORM_TEXT] = ERRCODE_INVALID_TEXT_REPRESENTATION,
								[FORM_BINARY] = ERRCODE_INVALID_BINARY_REPRESENTATION,
								[FORM_STORED] = ERRCODE_DATA_CORRUPTED};
	char cause[1024];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(cause, sizeof(cause), format, arguments);
	va_end(arguments);

	int whole = pg_encoding_verifymbstr(GetDatabaseEncoding(), cause, (int) strlen(cause));

	ereport(ERROR, errcode(codes[reader->form]),
			errmsg("invalid masm.%s value: %.*s", reader->type_name, whole, cause),
			errhint("The manual's page on formats describes masm.%s.", reader->type_name));
}

static const char *
describe(const char *key)
{
	return key ? psprintf("\"%s\"", key) : "an item";
}

static JsonNode *
find_field(const Reader *reader, const char *key)
{
	JsonNode *field = reader->open[reader->depth - 1];

	while (field && strcmp(field->key, key) != 0)
		field = field->next;
	return field;
}

static JsonNode *
take_node(Reader *reader, const char *key, JsonTokenType kind, const char *kind_name)
{
	JsonNode *node = key ? find_field(reader, key) : reader->open[reader->depth - 1];

	CHECK_FOR_INTERRUPTS();
	if (!node)
		read_fail(reader, "%s is missing", describe(key));
	if (node->kind != kind && !(kind == JSON_TOKEN_TRUE && node->kind == JSON_TOKEN_FALSE))
		read_fail(reader, "%s is not %s", describe(key), kind_name);
	if (!key)
		reader->open[reader->depth - 1] = node->next;
	node->was_read = true;
	return node;
}

static const char *
take_bytes(Reader *reader, uint64 length)
{
	if (length > (uint64) (reader->end - reader->next))
		read_fail(reader, "it ends too early");
	reader->next += length;
	return reader->next - length;
}

/* Nine bytes hold any int64 that is not negative. */
static inline int64
take_varint(Reader *reader)
{
	int64 room = Min(reader->end - reader->next, VARINT_MAX_SIZE - 1);

	CHECK_FOR_INTERRUPTS();
	for (int i = 0; i < room; i++)
		if (!IS_HIGHBIT_SET(reader->next[i]))
			return (int64) varint_take(&reader->next);
	read_fail(reader, "a number is cut short or too long");
}

static int64
take_json_int(Reader *reader, const char *key)
{
	const char *digits = take_node(reader, key, JSON_TOKEN_NUMBER, "a number")->text;
	char *end;

	errno = 0;
	int64 value = strtoll(digits, &end, 10);

	if (errno != 0 || *end != '\0')
		read_fail(reader, "%s is not a 64-bit integer: %s", describe(key), digits);
	return value;
}

int64
read_any_int(Reader *reader, const char *key, int64 min, int64 max)
{
	int64 value = reader->form == FORM_TEXT ? take_json_int(reader, key) : take_varint(reader);

	if (value < min || value > max)
		read_fail(reader, "%s is %lld, outside %lld to %lld", describe(key), (long long) value,
				  (long long) min, (long long) max);
	return value;
}

double
read_float(Reader *reader, const char *key, double min, double max)
{
	double value;

	if (reader->form == FORM_TEXT)
		value = strtod(take_node(reader, key, JSON_TOKEN_NUMBER, "a number")->text, NULL);
	else
		value =
			pq_getmsgfloat8(&(StringInfoData){.data = (char *) take_bytes(reader, 8), .len = 8});
	if (!(value >= min && value <= max))
		read_fail(reader, "%s is %g, outside %g to %g", describe(key), value, min, max);
	return value;
}

bool
read_bool(Reader *reader, const char *key)
{
	if (reader->form == FORM_TEXT)
		return take_node(reader, key, JSON_TOKEN_TRUE, "true or false")->kind == JSON_TOKEN_TRUE;
	return read_int(reader, key, 0, 1);
}

char *
read_string(Reader *reader, const char *key)
{
	if (reader->form == FORM_TEXT)
		return take_node(reader, key, JSON_TOKEN_STRING, "a string")->text;

	int64 length = take_varint(reader);
	const char *bytes = take_bytes(reader, length);

	if (reader->form == FORM_BINARY)
	{
		/* This also checks the encoding, and refuses a zero byte. */
		char *converted = pg_client_to_server(bytes, (int) length);

		if (converted != bytes)
			return converted;
	}
	return pnstrdup(bytes, length);
}

bool
read_has(Reader *reader, const char *key)
{
	if (reader->form != FORM_TEXT)
		return read_bool(reader, key);

	JsonNode *field = find_field(reader, key);

	if (field)
		field->was_read = true;
	return field && field->kind != JSON_TOKEN_NULL;
}

int32
read_list_begin(Reader *reader, const char *key, int32 max_count)
{
	int64 count = 0;

	if (reader->form == FORM_TEXT)
	{
		open_node(reader, take_node(reader, key, JSON_TOKEN_ARRAY_START, "an array")->first_child);
		for (const JsonNode *item = reader->open[reader->depth - 1]; item; item = item->next)
			count++;
	}
	else
	{
		count = take_varint(reader);
		if (count > reader->end - reader->next)
			read_fail(reader, "it ends too early");
	}
	if (count > max_count)
		read_fail(reader, "%s has %lld items, past the limit of %d", describe(key),
				  (long long) count, max_count);
	return (int32) count;
}

void
read_list_end(Reader *reader)
{
	if (reader->form == FORM_TEXT)
		reader->depth--;
}

void
read_record_begin(Reader *reader, const char *key)
{
	if (reader->form == FORM_TEXT)
		open_node(reader,
				  take_node(reader, key, JSON_TOKEN_OBJECT_START, "an object")->first_child);
}

void
read_record_end(Reader *reader)
{
	if (reader->form != FORM_TEXT)
		return;
	for (const JsonNode *field = reader->open[--reader->depth]; field; field = field->next)
		if (!field->was_read)
			read_fail(reader, "the key \"%s\" is unknown or repeated", field->key);
}
