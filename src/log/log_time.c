/* Where in a line to look for its time, and which number is a count of seconds since 1970. */
#include "base/base.h"

#include "log/log_time.h"

#define EPOCH_DIGITS 10
#define MAX_EPOCH_DIGITS 19                /* nanoseconds */
#define FIRST_EPOCH INT64CONST(1000000000) /* the year 2001 */
#define LAST_EPOCH INT64CONST(4102444800)  /* the year 2100 */
#define UNIX_EPOCH ((UNIX_EPOCH_JDATE - POSTGRES_EPOCH_JDATE) * USECS_PER_DAY)

/* The most that stands between a key and its value, as in "time": " */
#define MAX_KEY_PUNCTUATION 5

/* How much of a JSON value is searched, and the length of an escape such as \u002B. */
#define MAX_VALUE_SIZE 80
#define UNICODE_ESCAPE_SIZE 6

typedef struct Search
{
	const char *line;
	TimestampTz near;
	FieldOrder order;
} Search;

typedef enum Finding
{
	FOUND_NOTHING,
	FOUND_AMBIGUOUS,
	FOUND_INSTANT
} Finding;

static const char *const time_keys[] = {"t",
										"@t",
										"ts",
										"time",
										"_time",
										"timestamp",
										"@timestamp",
										"timestamp_ms",
										"date",
										"datetime",
										"asctime",
										"eventTime",
										"timeMillis",
										"timeUnixNano",
										"time_local",
										"time_iso8601",
										"msec",
										"audit",
										"__REALTIME_TIMESTAMP"};

static bool
is_time_key(const char *key, const char *end)
{
	for (Size i = 0; key < end && i < lengthof(time_keys); i++)
		if (strlen(time_keys[i]) == (Size) (end - key) &&
			pg_strncasecmp(key, time_keys[i], end - key) == 0)
			return true;
	return false;
}

static bool
is_in_word(char c)
{
	return is_letter(c) || is_digit(c) || c == '.' || c == '_' || c == '-' || c == '/' || c == '@';
}

/* Whether a key that names a line's time, as in ts= or "time":, comes just before `value`. */
static bool
follows_time_key(const Search *search, const char *value)
{
	const char *end = value;
	bool assigns = false;

	while (end > search->line && value - end < MAX_KEY_PUNCTUATION && is_one_of(end[-1], "\"' =:("))
		assigns |= is_one_of(*--end, "=:(");

	const char *key = end;

	while (assigns && key > search->line && is_in_word(key[-1]))
		key--;
	return is_time_key(key, end);
}

/* 1.61483436725e+09, as Go prints seconds. */
static bool
take_scientific_epoch(Cursor *cursor, TimestampTz *instant)
{
	Cursor ahead = *cursor;
	int64 weight = FIRST_EPOCH * USECS_PER_SEC, microseconds = weight;
	int exponent;

	if (!take_one_of(&ahead, "1") || !take_one_of(&ahead, "."))
		return false;
	while (is_digit(peek(&ahead)))
		microseconds += (weight /= 10) * take_digits(&ahead, 1);
	if (!take_one_of(&ahead, "eE"))
		return false;
	take_one_of(&ahead, "+");
	if (!take_number(&ahead, 1, 2, &exponent) || exponent != EPOCH_DIGITS - 1)
		return false;
	*instant = UNIX_EPOCH + microseconds;
	*cursor = ahead;
	return true;
}

/* Seconds since 1970 with an optional fraction, or whole milli-, micro- or nanoseconds. */
static bool
take_epoch(Cursor *cursor, TimestampTz *instant)
{
	int digits = run_length(cursor, is_digit);

	if (digits == 1)
		return take_scientific_epoch(cursor, instant);
	if (digits < EPOCH_DIGITS || digits > MAX_EPOCH_DIGITS || (digits - EPOCH_DIGITS) % 3 != 0 ||
		peek(cursor) == '0')
		return false;

	int64 seconds = take_digits(cursor, EPOCH_DIGITS);

	if (digits == EPOCH_DIGITS)
		take_one_of(cursor, ".");
	*instant = UNIX_EPOCH + seconds * USECS_PER_SEC + take_fraction(cursor);
	return seconds < LAST_EPOCH && !is_in_word(peek(cursor));
}

/* Whether a date with no time, such as 2005.06.03, comes next and spells the number out. */
static bool
precedes_date(Cursor cursor)
{
	int part;

	return take_spaces(&cursor) && take_number(&cursor, 4, 4, &part) &&
		   take_one_of(&cursor, "-/.") && take_number(&cursor, 2, 2, &part) &&
		   take_one_of(&cursor, "-/.") && take_number(&cursor, 2, 2, &part) &&
		   take_spaces(&cursor) && !is_digit(peek(&cursor));
}

static Finding
read_word(const Search *search, Cursor word, bool is_first, TimestampTz *instant)
{
	Cursor after = word;
	Stamp stamp;

	if (read_stamp(word, is_first, search->order, &stamp))
		return stamp_instant(&stamp, search->near, instant) ? FOUND_INSTANT : FOUND_AMBIGUOUS;

	/* Sizes and ids have ten digits too, so a bare number needs a reason to be a time. */
	if (take_epoch(&after, instant) &&
		(is_first || follows_time_key(search, word.next) || precedes_date(after)))
		return FOUND_INSTANT;
	return FOUND_NOTHING;
}

/* Steps over one character, or over a terminal's colour code. */
static void
skip_punctuation(Cursor *cursor)
{
	if (*cursor->next++ != '\033' || !take_one_of(cursor, "["))
		return;
	while (take_one_of(cursor, "0123456789;"))
		;
	take_one_of(cursor, "mK");
}

/* The first time that starts a word. */
static Finding
find_time(const Search *search, Cursor cursor, TimestampTz *instant)
{
	bool is_first = true;

	while (cursor.next < cursor.end)
	{
		char first = *cursor.next;

		CHECK_FOR_INTERRUPTS();
		if (!is_letter(first) && !is_digit(first))
		{
			skip_punctuation(&cursor);
			continue;
		}

		Finding finding = read_word(search, cursor, is_first, instant);

		if (finding != FOUND_NOTHING)
			return finding;
		cursor.next += run_length(&cursor, is_in_word);
		is_first = false;
	}
	return FOUND_NOTHING;
}

/* Steps past the closing quote of a JSON string. */
static void
skip_string(Cursor *cursor)
{
	while (cursor->next < cursor->end && !take_one_of(cursor, "\""))
		if (*cursor->next++ == '\\' && cursor->next < cursor->end)
			cursor->next++;
}

/* Writers of JSON may escape the slash and the plus sign. */
static char
take_unescaped(Cursor *cursor)
{
	if (cursor->end - cursor->next >= UNICODE_ESCAPE_SIZE &&
		pg_strncasecmp(cursor->next, "\\u002B", UNICODE_ESCAPE_SIZE) == 0)
	{
		cursor->next += UNICODE_ESCAPE_SIZE;
		return '+';
	}
	if (cursor->end - cursor->next > 1)
		take_one_of(cursor, "\\");
	return *cursor->next++;
}

/* The time in the JSON string or number that comes next. */
static Finding
read_json_value(Search search, Cursor cursor, TimestampTz *instant)
{
	char value[MAX_VALUE_SIZE];
	int length = 0;

	take_spaces(&cursor);

	const char *ends = take_one_of(&cursor, "\"") ? "\"" : ",}";

	while (length < MAX_VALUE_SIZE && cursor.next < cursor.end && !is_one_of(*cursor.next, ends))
		value[length++] = take_unescaped(&cursor);
	search.line = value;
	return find_time(&search, (Cursor){value, value + length}, instant);
}

/* The time under the outermost of the keys that name one. Strings may quote other times. */
static Finding
find_json_time(const Search *search, Cursor cursor, TimestampTz *instant)
{
	Finding best = FOUND_NOTHING;
	int depth = 0, best_depth = PG_INT32_MAX;

	while (cursor.next < cursor.end && best_depth > 1)
	{
		char c = *cursor.next++;

		CHECK_FOR_INTERRUPTS();
		depth += (c == '{') - (c == '}');
		if (c != '"')
			continue;

		const char *key = cursor.next;

		skip_string(&cursor);

		const char *key_end = cursor.next - 1;

		take_spaces(&cursor);
		if (depth >= best_depth || !take_one_of(&cursor, ":") || !is_time_key(key, key_end))
			continue;

		TimestampTz found = 0;
		Finding finding = read_json_value(*search, cursor, &found);

		if (finding != FOUND_NOTHING)
		{
			best = finding;
			best_depth = depth;
			*instant = found;
		}
	}
	return best;
}

bool
log_time(const char *line, Size length, TimestampTz near, FieldOrder order, TimestampTz *instant)
{
	Search search = {line, near, order};
	Cursor cursor = {line, line + length};

	/* JSON has its keys in any order, so a time in its message may come first. */
	Finding finding =
		peek(&cursor) == '{' ? find_json_time(&search, cursor, instant) : FOUND_NOTHING;

	if (finding == FOUND_NOTHING)
		finding = find_time(&search, cursor, instant);
	return finding == FOUND_INSTANT;
}
