/* Recognises times and counters, by their spelling and by the way they change. */
#include "base/base.h"

#include <math.h>

#include "base/characters.h"
#include "base/memory.h"
#include "conversation/discovery/clocks.h"

#define MAX_TIME_LENGTH 120
#define SAMPLED_VALUES 200

/* The share of links between neighbours, from which a field moves in steps, or only in steps. */
#define STEPWISE_SHARE 0.5
#define UNBROKEN_SHARE 0.99

/* How much of those steps the events must explain, for the field to be an id. */
#define MIN_EXPLAINED 0.5
#define MIN_EXPLAINED_UNBROKEN 0.7
#define MIN_EXPLAINED_DOUBTFUL 0.9

/* Values that come back in bursts, with less gain than this, may be threads that take turns. */
#define MIN_GAIN_IN_BURSTS 2

/* Digits as 9 and letters as a. A time holds one of these, with no digit on either side. */
static const char *const time_patterns[] = {
	"9:99:99",     "99:99:99",    "99:99",          "9999-99-99", "9999/99/99",
	"9999.99.99",  "99/99/99",    "99/99/9999",     "99-99-9999", "99.99.9999",
	"99/aaa/9999", "99-aaa-9999", "99999999a999999"};

static const char *const time_words[] = {
	"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec", "mon",
	"tue", "wed", "thu", "fri", "sat", "sun", "t",   "z",   "am",  "pm",  "utc", "gmt"};

static bool
is_time_word(const char *word, Size length)
{
	for (Size i = 0; i < lengthof(time_words); i++)
		if (strlen(time_words[i]) == length && pg_strncasecmp(word, time_words[i], length) == 0)
			return true;
	return false;
}

static bool
holds_time(Value value)
{
	char outline[MAX_TIME_LENGTH + 1] = {0};

	for (Size i = 0; i < Min(value.length, MAX_TIME_LENGTH); i++)
		outline[i] = is_digit(value.bytes[i])        ? '9'
					 : may_be_letter(value.bytes[i]) ? 'a'
													 : value.bytes[i];
	for (Size i = 0; i < lengthof(time_patterns); i++)
		for (const char *at = outline; (at = strstr(at, time_patterns[i])) != NULL; at++)
			if ((at == outline || at[-1] != '9') && at[strlen(time_patterns[i])] != '9')
				return true;
	return false;
}

/* Whether the value is a date or a time, and nothing else. */
static bool
is_time(Value value)
{
	bool names_date = false;
	Size word_length = 0;

	if (value.length > MAX_TIME_LENGTH)
		return false;
	for (Size i = 0; i <= value.length; i++)
	{
		if (i < value.length && may_be_letter(value.bytes[i]))
		{
			word_length++;
			continue;
		}
		if (word_length > 0 && !is_time_word(value.bytes + i - word_length, word_length))
			return false;
		names_date |= word_length == strlen("jan");
		word_length = 0;
	}
	return names_date || holds_time(value);
}

/* How many bytes at the start are among these characters. */
static Size
leading(Value value, const char *characters)
{
	Size count = 0;

	while (count < value.length && strchr(characters, value.bytes[count]))
		count++;
	return count;
}

static bool
is_number(Value value)
{
	return leading(value, "0123456789+-.,:/ ") == value.length;
}

/* Seconds since 1970, or thousandths of them and so on, for the years 2001 to 2033. */
static bool
is_epoch(Value value)
{
	Size digits = leading(value, "0123456789");

	return is_number(value) && value.bytes[0] == '1' &&
		   (digits == 10 || digits == 13 || digits == 16 || digits == 19);
}

static bool
most_values(const Columns *columns, const Occurrences *occurrences, bool (*test)(Value))
{
	int32 lead = 0;

	for (int32 i = 0; i < occurrences->count; i += 1 + occurrences->count / SAMPLED_VALUES)
		lead += test(value_of(columns->values, occurrences->values[occurrences->items[i].value]))
					? 1
					: -1;
	return lead > 0;
}

bool
spelled_as_times(const Columns *columns, const Occurrences *occurrences)
{
	return most_values(columns, occurrences, is_time);
}

/* The bits to say which of `count` events are the `marked` ones. */
static double
marking_bits(double marked, double count)
{
	double others = count - marked;

	return marked > 0 && others > 0 ? marked * log2(count / marked) + others * log2(count / others)
									: 0;
}

/* How well an event's shape tells whether a new value starts there, from 0 to 1. */
static double
steps_explained(const Links *links)
{
	const Occurrences *occurrences = links->occurrences;
	int32 *counts = alloc_zeroed(int32, occurrences->shape_count);
	int32 *starts = alloc_zeroed(int32, occurrences->shape_count);
	int32 total = 0;
	double bits = 0;

	for (int32 i = 0; i < occurrences->count; i++)
	{
		if (links->is_hub && links->is_hub[occurrences->items[i].value])
			continue;
		total++;
		counts[occurrences->items[i].shape]++;
		starts[occurrences->items[i].shape] += links->previous[i] == NO_LINK;
	}
	for (int32 shape = 0; shape < occurrences->shape_count; shape++)
		bits += marking_bits(starts[shape], counts[shape]);
	pfree(counts);
	pfree(starts);
	return 1 - bits / Max(marking_bits(total - links->count, total), 1);
}

/* The share of the links that no other occurrence interrupts. */
static double
neighbour_share(const Links *links)
{
	int32 neighbours = 0;

	for (int32 i = 1; i < links->occurrences->count; i++)
		neighbours += links->previous[i] == i - 1;
	return (double) neighbours / Max(links->count, 1);
}

bool
coincide_like_counters(const Columns *columns, const Links *links)
{
	return most_values(columns, links->occurrences, is_number) &&
		   steps_explained(links) < MIN_EXPLAINED;
}

bool
ticks_like_clock(const Columns *columns, const Links *links)
{
	const Occurrences *occurrences = links->occurrences;
	double share = neighbour_share(links);

	if (share < STEPWISE_SHARE)
		return false;
	if (most_values(columns, occurrences, is_epoch))
		return true;
	if (most_values(columns, occurrences, holds_time))
		return steps_explained(links) < MIN_EXPLAINED_DOUBTFUL;
	return most_values(columns, occurrences, is_number) &&
		   steps_explained(links) <
			   (share >= UNBROKEN_SHARE ? MIN_EXPLAINED_UNBROKEN : MIN_EXPLAINED);
}

bool
take_turns_like_threads(const Links *links, double gain)
{
	return neighbour_share(links) >= STEPWISE_SHARE &&
		   steps_explained(links) <
			   (gain < MIN_GAIN_IN_BURSTS ? MIN_EXPLAINED_DOUBTFUL : MIN_EXPLAINED);
}
