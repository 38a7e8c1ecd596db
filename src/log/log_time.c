/* Where in a line to look for its time, and which number is a count of seconds since 1970. */
#include "base/base.h"

#include "log/log_time.h"

#define EPOCH_DIGITS 10
#define MAX_EPOCH_DIGITS 19               /* nanoseconds */
#define LAST_EPOCH INT64CONST(4102444800) /* the year 2100 */
#define UNIX_EPOCH ((UNIX_EPOCH_JDATE - POSTGRES_EPOCH_JDATE) * USECS_PER_DAY)

/* The most that stands between a key and its value, as in "time": " */
#define MAX_KEY_PUNCTUATION 5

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

static const char *const time_keys[] = {
	"t",    "ts",       "time",       "timestamp", "@timestamp",
	"date", "datetime", "timeMillis", "audit",     "__REALTIME_TIMESTAMP"};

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
	for (Size i = 0; key < end && i < lengthof(time_keys); i++)
		if (strlen(time_keys[i]) == (Size) (end - key) &&
			pg_strncasecmp(key, time_keys[i], end - key) == 0)
			return true;
	return false;
}

/* Seconds since 1970 with an optional fraction, or whole milli-, micro- or nanoseconds. */
static bool
take_epoch(Cursor *cursor, TimestampTz *instant)
{
	int digits = run_length(cursor, is_digit);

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

/* The first time that starts a word; with `keyed`, the first that follows a time's key. */
static Finding
find_time(const Search *search, Cursor cursor, bool keyed, TimestampTz *instant)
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
		if (!keyed || follows_time_key(search, cursor.next))
		{
			Finding finding = read_word(search, cursor, is_first, instant);

			if (finding != FOUND_NOTHING)
				return finding;
		}
		cursor.next += run_length(&cursor, is_in_word);
		is_first = false;
	}
	return FOUND_NOTHING;
}

bool
log_time(const char *line, Size length, TimestampTz near, FieldOrder order, TimestampTz *instant)
{
	Search search = {line, near, order};
	Cursor cursor = {line, line + length};

	/* JSON has its keys in any order, so a time in its message may come first. */
	Finding finding =
		peek(&cursor) == '{' ? find_time(&search, cursor, true, instant) : FOUND_NOTHING;

	if (finding == FOUND_NOTHING)
		finding = find_time(&search, cursor, false, instant);
	return finding == FOUND_INSTANT;
}
