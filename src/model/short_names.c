/* Shortens the names of events that are long templates. */
#include "base/base.h"

#include "base/characters.h"
#include "base/memory.h"
#include "base/search.h"
#include "model/short_names.h"

#define PLACEHOLDER "<*>"
#define LONG_NAME 32 /* characters; a shorter name with no placeholder is not a template */

/* Names of an IOLTS's events begin with ? or !, which must stay. */
static int
mark_length(const char *name)
{
	return name[0] == '?' || name[0] == '!';
}

static bool
is_template(const char *name)
{
	return strchr(name, ' ') && (strstr(name, PLACEHOLDER) || *skip_characters(name, LONG_NAME));
}

static const char *
next_word(const char *word)
{
	word += strcspn(word, " ");
	return word + strspn(word, " ");
}

static bool
is_lower(char c)
{
	return (c >= 'a' && c <= 'z') || IS_HIGHBIT_SET(c);
}

/* Letters alone, and not all capitals as a level such as INFO is. */
static bool
is_prose(const char *word)
{
	while (may_be_letter(word[0]) && may_be_letter(word[1]))
		word++;
	return is_lower(word[0]) && (word[1] == ' ' || word[1] == '\0');
}

/* Skips words that have no letter, such as a time that has become placeholders. */
static const char *
first_lettered_word(const char *text)
{
	const char *word = text;

	for (; *text && !may_be_letter(*text); text++)
		if (*text == ' ')
			word = text + 1;
	return *text ? word : text;
}

/* A header ends with the first word that ends in a colon, and holds no two words of prose in a row.
 */
static const char *
after_header(const char *text)
{
	for (const char *word = text; *word; word = next_word(word))
	{
		const char *next = next_word(word);
		Size length = strcspn(word, " ");

		CHECK_FOR_INTERRUPTS();
		if (is_prose(word) && is_prose(next))
			break;
		if (length > 0 && word[length - 1] == ':')
			return word > text && *first_lettered_word(next) ? next : NULL;
	}
	return NULL;
}

/* Names are in order: finds where those with a prefix begin (order 0), or end (order 1). */
static int32
first_not_below(const Events *events, const char *prefix, Size length, int order)
{
	return first_where(event, 1, events->count + 1,
					   strncmp(events->names[event], prefix, length) >= order);
}

/*
 * Whether what comes before `rest` can go: most events begin with it, or several do and it looks
 * like a time and a program before a message.
 */
static bool
is_shared_header(const Events *events, const char *name, const char *rest)
{
	const char *text = name + mark_length(name);
	int32 sharing = first_not_below(events, name, rest - name, 1) -
					first_not_below(events, name, rest - name, 0);

	return sharing > 1 && (sharing * 2 > events->count ||
						   (first_lettered_word(text) > text && may_be_letter(*rest)));
}

typedef enum Trim
{
	TRIM_HEADER,
	TRIM_PLACEHOLDERS,
	TRIM_NOTHING,
} Trim;

static char *
trim_name(const Events *events, int32 event, Trim trim)
{
	char *name = events->names[event];

	if (trim == TRIM_NOTHING || !is_template(name))
		return name;

	const char *text = name + mark_length(name);
	const char *rest = trim == TRIM_HEADER ? after_header(text) : NULL;

	if (!rest || !is_shared_header(events, name, rest))
		rest = first_lettered_word(text);
	return *rest ? psprintf("%.*s%s", mark_length(name), name, rest) : name;
}

/* Gives back more of the names that have become equal. Returns whether there were any. */
static bool
lengthen_equal_names(const Events *events, char **names, Trim *trims)
{
	Interner *distinct = interner_create();
	int32 *ids = alloc_array(int32, events->count + 1);
	int32 *uses = alloc_zeroed(int32, events->count);

	for (int32 event = 1; event <= events->count; event++)
	{
		CHECK_FOR_INTERRUPTS();
		ids[event] = intern(distinct, names[event], strlen(names[event]));
		uses[ids[event]]++;
	}
	for (int32 event = 1; event <= events->count; event++)
		if (uses[ids[event]] > 1 && trims[event] < TRIM_NOTHING)
			names[event] = trim_name(events, event, ++trims[event]);
	return distinct->count < events->count;
}

char **
short_event_names(const Events *events)
{
	char **names = alloc_zeroed(char *, events->count + 1);
	Trim *trims = alloc_zeroed(Trim, events->count + 1);

	for (int32 event = 1; event <= events->count; event++)
	{
		CHECK_FOR_INTERRUPTS();
		names[event] = trim_name(events, event, TRIM_HEADER);
	}
	for (Trim round = TRIM_HEADER; round <= TRIM_NOTHING; round++)
		if (!lengthen_equal_names(events, names, trims))
			return names;
	return events->names;
}
