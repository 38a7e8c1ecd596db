/* Stepping through a line. Each take_ function moves past what it names, or else not at all. */
#pragma once

#include "base/characters.h"

typedef struct Cursor
{
	const char *next;
	const char *end;
} Cursor;

static inline bool
is_one_of(char c, const char *choices)
{
	for (; *choices; choices++)
		if (c == *choices)
			return true;
	return false;
}

/* Zero at the end. */
static inline char
peek(const Cursor *cursor)
{
	return cursor->next < cursor->end ? *cursor->next : '\0';
}

/* Whether a word ends here. In a name such as pm-2.example or 2001:db8::1, it goes on. */
static inline bool
ends_name(Cursor cursor)
{
	if (is_one_of(peek(&cursor), "-_.:"))
		cursor.next++;
	return !is_letter(peek(&cursor)) && !is_digit(peek(&cursor));
}

/* Returns the character taken, or zero. */
static inline char
take_one_of(Cursor *cursor, const char *choices)
{
	return is_one_of(peek(cursor), choices) ? *cursor->next++ : '\0';
}

/* In UTF-8, or in the Latin encodings. Locales print these, as before AM and PM. */
static inline bool
take_no_break_space(Cursor *cursor)
{
	static const char *const spaces[] = {"\xc2\xa0", "\xe2\x80\xaf", "\xa0"};

	for (Size i = 0; IS_HIGHBIT_SET(peek(cursor)) && i < lengthof(spaces); i++)
	{
		Size length = strlen(spaces[i]);

		if ((Size) (cursor->end - cursor->next) >= length &&
			memcmp(cursor->next, spaces[i], length) == 0)
		{
			cursor->next += length;
			return true;
		}
	}
	return false;
}

static inline bool
take_spaces(Cursor *cursor)
{
	const char *start = cursor->next;

	while (take_one_of(cursor, " \t") || take_no_break_space(cursor))
		;
	return cursor->next > start;
}

/* The length of the run of such characters that comes next. */
static inline int
run_length(const Cursor *cursor, bool (*belongs)(char c))
{
	const char *end = cursor->next;

	while (end < cursor->end && belongs(*end))
		end++;
	return (int) (end - cursor->next);
}

/* The value of the next `count` characters, which are known to be digits. */
static inline int64
take_digits(Cursor *cursor, int count)
{
	int64 value = 0;

	while (count-- > 0)
		value = value * 10 + (*cursor->next++ - '0');
	return value;
}

/* A whole run of digits. Returns its length, or 0 if that is outside the bounds. */
static inline int
take_number(Cursor *cursor, int min_digits, int max_digits, int *value)
{
	int digits = run_length(cursor, is_digit);

	if (digits < min_digits || digits > max_digits)
		return 0;
	*value = (int) take_digits(cursor, digits);
	return digits;
}

/* A whole word, in any case. */
static inline bool
take_word(Cursor *cursor, const char *word)
{
	Size length = strlen(word);

	if ((Size) run_length(cursor, is_letter) != length ||
		pg_strncasecmp(cursor->next, word, length) != 0)
		return false;
	cursor->next += length;
	return true;
}
