/* The server's JSON parser raises an error on a damaged line, so records are read here. */
#include "base/base.h"

#include "lib/stringinfo.h"
#include "mb/pg_wchar.h"

#include "syntax/pairs.h"

#define UNICODE_ESCAPE_LENGTH 6

static inline bool
is_blank(char byte)
{
	return (uint8) byte <= ' ';
}

static const char *
skip_blanks(const char *from, const char *end)
{
	while (from < end && is_blank(*from))
		from++;
	return from;
}

static Piece
piece_between(const char *start, const char *end)
{
	return (Piece){start, (int32) (end - start)};
}

const char *
closing_quote(const char *from, const char *end)
{
	while (from < end && *from != '"')
		from += *from == '\\' && from + 1 < end ? 2 : 1;
	return from;
}

PairCursor
pair_cursor(const char *line, int32 length)
{
	PairCursor cursor = {.next = skip_blanks(line, line + length), .end = line + length};

	cursor.is_json = cursor.next < cursor.end && *cursor.next == '{';
	cursor.next += cursor.is_json;
	return cursor;
}

static bool
take(PairCursor *cursor, char sign)
{
	bool is_there = cursor->next < cursor->end && *cursor->next == sign;

	cursor->next += is_there;
	return is_there;
}

static bool
take_quoted(PairCursor *cursor, Piece *content)
{
	if (!take(cursor, '"'))
		return false;
	*content = piece_between(cursor->next, closing_quote(cursor->next, cursor->end));
	cursor->next += content->length;
	take(cursor, '"');
	return true;
}

static Piece
take_json_value(PairCursor *cursor)
{
	const char *start = cursor->next;
	int32 depth = 0;
	Piece string;

	while (cursor->next < cursor->end)
	{
		char byte = *cursor->next;

		if (depth == 0 && (byte == ',' || byte == '}' || is_blank(byte)))
			break;
		depth += (byte == '{' || byte == '[') - (byte == '}' || byte == ']');
		if (!take_quoted(cursor, &string))
			cursor->next++;
	}
	return piece_between(start, cursor->next);
}

static bool
next_member(PairCursor *cursor)
{
	take(cursor, ',');
	cursor->next = skip_blanks(cursor->next, cursor->end);
	if (!take_quoted(cursor, &cursor->key))
		return false;
	cursor->next = skip_blanks(cursor->next, cursor->end);
	if (!take(cursor, ':'))
		return false;
	cursor->next = skip_blanks(cursor->next, cursor->end);
	cursor->kind = VALUE_QUOTED;
	if (!take_quoted(cursor, &cursor->value))
	{
		cursor->value = take_json_value(cursor);
		cursor->kind =
			cursor->value.length > 0 && *cursor->value.bytes == '{' ? VALUE_OBJECT : VALUE_BARE;
	}
	return true;
}

static Piece
take_word(PairCursor *cursor, char stop)
{
	const char *start = cursor->next;

	while (cursor->next < cursor->end && !is_blank(*cursor->next) && *cursor->next != stop)
		cursor->next++;
	return piece_between(start, cursor->next);
}

static bool
next_assignment(PairCursor *cursor)
{
	while (cursor->next < cursor->end)
	{
		cursor->key = take_word(cursor, '=');
		if (take(cursor, '=') && cursor->key.length > 0)
		{
			cursor->kind = take_quoted(cursor, &cursor->value) ? VALUE_QUOTED : VALUE_BARE;
			if (cursor->kind == VALUE_BARE)
				cursor->value = take_word(cursor, ' ');
			return true;
		}
		cursor->stray_words++;
		cursor->next = skip_blanks(cursor->next, cursor->end);
	}
	return false;
}

bool
pair_cursor_next(PairCursor *cursor)
{
	CHECK_FOR_INTERRUPTS();
	cursor->next = skip_blanks(cursor->next, cursor->end);
	return cursor->is_json ? next_member(cursor) : next_assignment(cursor);
}

/* The number in a \uXXXX, or 0 if there is none. */
static pg_wchar
unicode_escape(const char *from, const char *end)
{
	char digits[UNICODE_ESCAPE_LENGTH - 1] = "";

	if (end - from < UNICODE_ESCAPE_LENGTH || from[0] != '\\' || from[1] != 'u')
		return 0;
	memcpy(digits, from + 2, sizeof(digits) - 1);
	return strspn(digits, "0123456789abcdefABCDEF") == sizeof(digits) - 1
			   ? (pg_wchar) strtol(digits, NULL, 16)
			   : 0;
}

/* Appends the character of a \uXXXX or of a pair of them, and returns how many bytes it took. */
static int
append_unicode(StringInfo out, const char *from, const char *end)
{
	pg_wchar code = unicode_escape(from, end);
	int taken = UNICODE_ESCAPE_LENGTH;
	uint8 utf8[MAX_MULTIBYTE_CHAR_LEN];

	if (is_utf16_surrogate_first(code) &&
		is_utf16_surrogate_second(unicode_escape(from + taken, end)))
	{
		code = surrogate_pair_to_codepoint(code, unicode_escape(from + taken, end));
		taken *= 2;
	}
	if (code == 0 || is_utf16_surrogate_first(code) || is_utf16_surrogate_second(code) ||
		(code >= HIGHBIT && GetDatabaseEncoding() != PG_UTF8))
		return 0;
	unicode_to_utf8(code, utf8);
	appendBinaryStringInfo(out, (char *) utf8, pg_utf_mblen(utf8));
	return taken;
}

static int
append_escape(StringInfo out, const char *from, const char *end)
{
	static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
	const char *letter = from + 1 < end ? strchr(letters, from[1]) : NULL;

	if (!letter)
		return append_unicode(out, from, end);
	appendStringInfoChar(out, meanings[letter - letters]);
	return 2;
}

Piece
unescape(Piece quoted)
{
	const char *end = quoted.bytes + quoted.length;
	StringInfoData out;

	if (!memchr(quoted.bytes, '\\', quoted.length))
		return quoted;
	initStringInfo(&out);
	for (const char *next = quoted.bytes; next < end;)
	{
		int taken = *next == '\\' ? append_escape(&out, next, end) : 0;

		CHECK_FOR_INTERRUPTS();
		if (taken == 0)
			appendStringInfoChar(&out, *next++);
		next += taken;
	}
	return (Piece){out.data, out.len};
}
