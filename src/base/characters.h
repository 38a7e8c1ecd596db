/* Classes of bytes, and steps through text by character, in any locale and database encoding. */
#pragma once

#include "mb/pg_wchar.h"

static inline bool
is_space(char byte)
{
	return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static inline bool
is_digit(char byte)
{
	return byte >= '0' && byte <= '9';
}

static inline bool
is_letter(char byte)
{
	return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

/* Counts every byte beyond ASCII as part of a letter. */
static inline bool
may_be_letter(char byte)
{
	return is_letter(byte) || IS_HIGHBIT_SET(byte);
}

/* A SQL_ASCII database mostly holds UTF-8, so a whole UTF-8 sequence counts as one character. */
static inline int
character_size(const char *text)
{
	if (!IS_HIGHBIT_SET(*text))
		return 1;

	int encoding = GetDatabaseEncoding() == PG_SQL_ASCII ? PG_UTF8 : GetDatabaseEncoding();
	int size =
		pg_encoding_verifymbchar(encoding, text, (int) strnlen(text, MAX_MULTIBYTE_CHAR_LEN));

	return Max(size, 1);
}

/* The place after `count` characters, or the end of the text. */
static inline const char *
skip_characters(const char *text, int count)
{
	for (; *text && count > 0; count--)
		text += character_size(text);
	return text;
}
