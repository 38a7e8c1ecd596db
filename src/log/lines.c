/* Line ends, byte order marks, and bytes that text cannot hold. */
#include "base/base.h"

#include "catalog/namespace.h"
#include "mb/pg_wchar.h"

#include "base/progress.h"
#include "log/lines.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define BYTE_ORDER_MARK_SIZE 3

/* How far to look for a line end at once, so that a file with only one kind is not rescanned. */
#define SEARCH_SIZE 512

/* The server's check reads all that it is given, even past a bad byte, and there may be many. */
#define REPAIR_SIZE 32

LineReader *
lines_open(Stream *stream)
{
	LineReader *reader = palloc0(sizeof(LineReader));
	int encoding = GetDatabaseEncoding();

	reader->stream = stream;
	initStringInfo(&reader->line);
	initStringInfo(&reader->spare);
	if (encoding == PG_UTF8 || encoding == PG_SQL_ASCII)
		return reader;

	reader->conversion = FindDefaultConversionProc(PG_UTF8, encoding);
	if (!OidIsValid(reader->conversion))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("cannot read logs into a database in %s", GetDatabaseEncodingName()),
				errhint("Use a database in UTF8."));
	return reader;
}

static void
append_to_line(const LineReader *reader, StringInfo line, const char *bytes, int length)
{
	if (length > MAX_RECORD_SIZE - line->len)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("line %lld is longer than the limit of %d bytes", (long long) reader->number,
					   MAX_RECORD_SIZE),
				errhint("Check that the file is a text log."));
	appendBinaryStringInfo(line, bytes, length);
}

/* The number of bytes before the first CR or LF. */
static Size
length_to_line_end(const char *bytes, Size length)
{
	const char *feed = memchr(bytes, '\n', length);
	Size before_feed = feed ? (Size) (feed - bytes) : length;
	const char *carriage = memchr(bytes, '\r', before_feed);

	return carriage ? (Size) (carriage - bytes) : before_feed;
}

static void
read_raw_line(LineReader *reader)
{
	Stream *stream = reader->stream;

	resetStringInfo(&reader->line);
	while (stream_peek(stream, 1))
	{
		Size searched = Min(stream_available(stream), SEARCH_SIZE);
		Size length = length_to_line_end(stream->next, searched);

		append_to_line(reader, &reader->line, stream->next, length);
		stream->next += length;
		if (length == searched)
			continue;
		if (*stream->next++ == '\r' && stream_peek(stream, 1) && *stream->next == '\n')
			stream->next++;
		return;
	}
}

/* Each of these appends as much of `bytes` to the spare line as it can, and says how much. */
typedef int (*CopyText)(LineReader *reader, char *bytes, int length);

static int
copy_valid(LineReader *reader, char *bytes, int length)
{
	int valid = pg_encoding_verifymbstr(PG_UTF8, bytes, Min(length, REPAIR_SIZE));

	append_to_line(reader, &reader->spare, bytes, valid);
	return valid;
}

static int
copy_converted(LineReader *reader, char *bytes, int length)
{
	char converted[SEARCH_SIZE * MAX_CONVERSION_GROWTH + 1];
	int used = pg_do_encoding_conversion_buf(reader->conversion, PG_UTF8, GetDatabaseEncoding(),
											 (uint8 *) bytes, length, (uint8 *) converted,
											 sizeof(converted), true);

	append_to_line(reader, &reader->spare, converted, strlen(converted));
	return used;
}

/* Rewrites the line through `copy`, and escapes each byte that it cannot take. */
static void
rewrite_line(LineReader *reader, CopyText copy)
{
	StringInfoData original = reader->line;

	resetStringInfo(&reader->spare);
	for (int done = 0; done < original.len;)
	{
		int copied = copy(reader, original.data + done, original.len - done);
		char escaped[ESCAPED_BYTE_SIZE];

		CHECK_FOR_INTERRUPTS();
		done += copied;
		if (copied > 0)
			continue;
		escape_byte(escaped, original.data[done++]);
		append_to_line(reader, &reader->spare, escaped, sizeof(escaped));
	}
	reader->line = reader->spare;
	reader->spare = original;
}

/* Any line may have one, since logs are often several files joined. */
static void
skip_byte_order_mark(Stream *stream)
{
	if (stream_peek(stream, BYTE_ORDER_MARK_SIZE) &&
		memcmp(stream->next, BYTE_ORDER_MARK, BYTE_ORDER_MARK_SIZE) == 0)
		stream->next += BYTE_ORDER_MARK_SIZE;
}

bool
lines_next(LineReader *reader)
{
	StringInfo line = &reader->line;

	skip_byte_order_mark(reader->stream);
	if (!stream_peek(reader->stream, 1))
		return false;
	tick_progress("reading lines", reader->number++, 0);
	read_raw_line(reader);
	if (pg_encoding_verifymbstr(PG_UTF8, line->data, line->len) < line->len)
		rewrite_line(reader, copy_valid);
	if (OidIsValid(reader->conversion))
		rewrite_line(reader, copy_converted);
	return true;
}
