/* Names that PCRE2 accepts, that differ within a line, and that agree across templates. */
#include "base/base.h"

#include "base/memory.h"
#include "syntax/grok.h"
#include "syntax/learn/field_names.h"
#include "syntax/learn/tokens.h"

/* Leaves room for a number that tells it from others. */
#define LONGEST_STEM (MAX_FIELD_NAME - 4)

#define SHORTEST_PREFIX 2

typedef struct Family
{
	char *name;
	int64 lines; /* in which the name stood before an id */
} Family;

struct Families
{
	Interner *prefixes;
	Family *by_prefix;
	int64 capacity;
	Interner *spellings; /* "prefix word" */
	int64 *lines;        /* by spelling */
	int64 lines_capacity;
};

char *
field_name(Piece word, bool is_key)
{
	char *name = palloc0(LONGEST_STEM + 1);
	int length = 0;

	for (int32 i = 0; i < word.length && length < LONGEST_STEM; i++)
	{
		char byte = word.bytes[i];

		if (is_letter(byte) || (length > 0 && is_digit(byte)))
			name[length++] = is_key ? byte : (char) pg_ascii_tolower(byte);
		else if (length > 0 && name[length - 1] != '_')
			name[length++] = '_';
	}
	if (length > 0 && name[length - 1] == '_')
		name[length - 1] = '\0';
	return length > 0 ? name : pstrdup("value");
}

char *
claim_field_name(Interner *taken, const char *name)
{
	const char *claimed = name;

	for (int number = 2; interner_find(taken, claimed, strlen(claimed)) >= 0; number++)
		claimed = psprintf("%s_%d", name, number);

	int32 id = intern(taken, claimed, strlen(claimed));

	return taken->strings[id].bytes;
}

Piece
id_prefix(Piece value)
{
	int32 letters = 0;

	while (letters < value.length && is_letter(value.bytes[letters]))
		letters++;
	if (letters >= SHORTEST_PREFIX && letters <= LONGEST_STEM && letters < value.length &&
		strchr("-_", value.bytes[letters]))
		for (int32 at = letters + 1; at < value.length; at++)
		{
			if (is_digit(value.bytes[at]))
				return (Piece){value.bytes, letters};
			if (!strchr("-abcdefABCDEF", value.bytes[at]))
				break;
		}
	return (Piece){value.bytes, 0};
}

Families *
families_create(void)
{
	Families *families = alloc_zeroed(Families, 1);

	families->prefixes = interner_create();
	families->spellings = interner_create();
	return families;
}

/* Whether the word begins as the prefix does and has its other letters in order. */
static bool
spells_out(const char *word, const char *prefix)
{
	if (*word != *prefix)
		return false;
	for (; *word && *prefix; word++)
		prefix += *word == *prefix;
	return *prefix == '\0';
}

void
families_note(Families *families, Piece prefix, Piece word_before, int64 lines)
{
	char *word = field_name(word_before, false);

	if (!spells_out(word, field_name(prefix, false)))
		return;

	char *spelling = psprintf("%.*s %s", prefix.length, prefix.bytes, word);
	int32 spelling_id = intern(families->spellings, spelling, strlen(spelling));
	int32 id = intern(families->prefixes, prefix.bytes, prefix.length);

	grow_array(families->lines, families->lines_capacity, spelling_id + 1);
	grow_array(families->by_prefix, families->capacity, id + 1);
	families->lines[spelling_id] += lines;
	if (families->lines[spelling_id] > families->by_prefix[id].lines)
		families->by_prefix[id] = (Family){word, families->lines[spelling_id]};
}

char *
family_name(const Families *families, Piece prefix)
{
	int32 id = interner_find(families->prefixes, prefix.bytes, prefix.length);

	return id < 0 ? field_name(prefix, false) : families->by_prefix[id].name;
}
