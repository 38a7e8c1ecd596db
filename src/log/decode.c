/* The stream that converts text to UTF-8. It uses iconv, since PostgreSQL knows no UTF-16. */
#include "base/base.h"

#include <iconv.h>

#include "mb/pg_wchar.h"

#include "log/stream.h"

#define WIDEST_UNIT 4
#define ICONV_FAILED ((size_t) -1)

typedef struct DecodingStream
{
	Stream stream;
	Stream *input;
	iconv_t converter;
	Size unit_size; /* bytes to skip at once where the input is invalid */
	MemoryContextCallback closer;
} DecodingStream;

static iconv_t
open_converter(const char *encoding)
{
	/* iconv spells some of PostgreSQL's names, such as WIN1252, as ICU does. */
	const char *standard_name = get_encoding_name_for_icu(pg_char_to_encoding(encoding));

	/* To iconv, an empty name means the locale's encoding, and a slash starts options. */
	if (isalnum((uint8) encoding[0]) && !strchr(encoding, '/'))
	{
		iconv_t converter = iconv_open("UTF-8", standard_name ? standard_name : encoding);

		if (converter != (iconv_t) -1)
			return converter;
	}
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("unknown encoding \"%s\"", encoding),
			errhint("Give a name that \"iconv -l\" lists, such as UTF-8, UTF-16 or LATIN1."));
}

static void
close_converter(void *converter)
{
	iconv_close(converter);
}

/* The size of a NUL character, which is that of the encoding's code unit. */
static Size
unit_size_of(const char *encoding)
{
	iconv_t converter = open_converter(encoding);
	Size size;

	for (size = 1; size < WIDEST_UNIT; size *= 2)
	{
		char zeros[WIDEST_UNIT] = {0}, converted[WIDEST_UNIT];
		char *from = zeros, *to = converted;
		size_t left = size, room = sizeof(converted);

		if (iconv(converter, &from, &left, &to, &room) != ICONV_FAILED || errno != EINVAL)
			break;
	}
	iconv_close(converter);
	return size;
}

static char *
escape_unit(DecodingStream *decoder, char *to)
{
	Stream *input = decoder->input;

	for (Size i = 0; i < decoder->unit_size && input->next < input->end; i++)
		to = escape_byte(to, *input->next++);
	return to;
}

static Size
decode_chunk(Stream *stream, char *start, Size room)
{
	DecodingStream *decoder = (DecodingStream *) stream;
	Stream *input = decoder->input;
	char *to = start;

	room -= WIDEST_UNIT * ESCAPED_BYTE_SIZE;
	while (to == start && stream_peek(input, 1))
	{
		size_t left = stream_available(input);

		if (iconv(decoder->converter, &input->next, &left, &to, &room) != ICONV_FAILED)
			continue;
		/* EINVAL: the chunk ends inside a character. */
		if (errno == EILSEQ || (errno == EINVAL && !stream_refill(input)))
			to = escape_unit(decoder, to);
	}
	if (to == start) /* Some converters hold a letter back, in case an accent follows. */
		iconv(decoder->converter, NULL, NULL, &to, &room);
	return to - start;
}

/* The encoding's name, if the input starts with UTF-16's byte order mark or its ASCII letters. */
static const char *
utf16_name(Stream *input)
{
	if (!stream_peek(input, 4))
		return NULL;

	const char *head = input->next;

	if (memcmp(head, "\xff\xfe\0\0", 4) == 0 || memcmp(head, "\0\0\xfe\xff", 4) == 0)
		return "UTF-32";
	if (memcmp(head, "\xff\xfe", 2) == 0 || memcmp(head, "\xfe\xff", 2) == 0)
		return "UTF-16";
	if (head[0] && !head[1] && head[2] && !head[3])
		return "UTF-16LE";
	if (!head[0] && head[1] && !head[2] && head[3])
		return "UTF-16BE";
	return NULL;
}

Stream *
stream_decode(Stream *input, const char *encoding)
{
	bool is_utf8 = pg_char_to_encoding(encoding) == PG_UTF8;
	Size unit_size = is_utf8 ? 1 : unit_size_of(encoding);
	const char *wide_name = unit_size == 1 ? utf16_name(input) : NULL;

	if (wide_name)
		ereport(ERROR, errcode(ERRCODE_CHARACTER_NOT_IN_REPERTOIRE),
				errmsg("the log is in %s, not %s", wide_name, encoding),
				errhint("Pass encoding => '%s'.", wide_name));
	if (is_utf8)
		return input;

	DecodingStream *decoder = stream_create(sizeof(DecodingStream), decode_chunk);

	decoder->input = input;
	decoder->unit_size = unit_size;
	decoder->converter = open_converter(encoding);
	decoder->closer = (MemoryContextCallback){.func = close_converter, .arg = decoder->converter};
	MemoryContextRegisterResetCallback(CurrentMemoryContext, &decoder->closer);
	return &decoder->stream;
}
