/*
 * A message's outline is its words, with one mark for each run of values between them. A word
 * becomes a value when enough outlines differ in nothing else. Equal outlines form a cluster.
 */
#include "base/base.h"

#include "base/memory.h"
#include "base/progress.h"
#include "syntax/learn/clusters.h"

/* A template ends after this many words, or bytes of them, and matches whatever follows. */
#define TEMPLATE_WORDS 40
#define TEMPLATE_BYTES 600

/* This many different words in one place are values. */
#define MANY_WORDS 5
#define ROUNDS 10

/* A first word is more often the point of a message, so it needs more, and words after it. */
#define MANY_FIRST_WORDS 8

/* Fewer will do after a word that says what kind of name follows, in the middle of a message. */
#define FEW_WORDS 2
static const char *const name_kinds[] = {"user",     "username", "account", "host",
										 "hostname", "database", "table",   "queue",
										 "topic",    "group",    "named",   NULL};

#define VALUES_MARK 1

/* A place in an outline, known by all that comes before and after it. */
typedef struct Place
{
	int32 words;    /* how many outlines have a word here */
	int32 verbs;    /* how many of those words say what happened */
	bool has_value; /* an outline has just a value here */
} Place;

typedef struct Places
{
	IntMap *ids;
	Place *items;
	int64 capacity;
} Places;

Messages
messages_create(void)
{
	return (Messages){.shapes = intmap_create()};
}

static bool
is_word(const Tokens *tokens, int32 number)
{
	return number >= 0 && number < tokens->count && tokens->items[number].kind == TOKEN_WORD;
}

static char
byte_after(const Tokens *tokens, int32 number, int distance)
{
	int32 at = tokens->items[number].end + distance;

	return at < tokens->length ? tokens->text[at] : ' ';
}

/* A dotted name is a word where it says who speaks or what is called, or where it is all. */
static void
settle_names(Tokens *tokens)
{
	int32 words = 0, words_before = 0;

	for (int32 i = 0; i < tokens->count; i++)
		words += is_word(tokens, i) && byte_after(tokens, i, 0) != '=';
	for (int32 i = 0; i < tokens->count; i++)
	{
		Token *token = &tokens->items[i];
		bool is_label = byte_after(tokens, i, 0) == ':' && byte_after(tokens, i, 1) == ' ';
		bool is_call = byte_after(tokens, i, 0) == '(';

		if (token->kind == TOKEN_NAME && i == words_before &&
			(is_call || (is_label && i <= 1) || (words == 0 && i == 0)))
			token->kind = TOKEN_WORD;
		words_before += token->kind == TOKEN_WORD;
	}
}

/* As in "1229 bytes (1.2 KB) sent". */
static void
mark_asides(Tokens *tokens)
{
	for (int32 first = 1; first < tokens->count; first++)
	{
		const char *before = tokens->text + tokens->items[first].start - strlen(" (");

		if (tokens->items[first].start < (int32) strlen(" (") || before[0] != ' ' ||
			before[1] != '(')
			continue;

		int32 last = first;

		while (last < tokens->count - 1 && !is_word(tokens, last) &&
			   byte_after(tokens, last, 0) != ')')
			last++;
		if (!is_word(tokens, last) && byte_after(tokens, last, 0) == ')')
			for (int32 i = first; i <= last; i++)
				tokens->items[i].is_aside = true;
		first = last;
	}
}

static void
cut_long_message(Tokens *tokens)
{
	int32 words = 0, bytes = 0;

	for (int32 i = 0; i < tokens->count - 1; i++)
	{
		if (!is_word(tokens, i))
			continue;
		bytes += token_text(tokens, i).length;
		if (++words == TEMPLATE_WORDS || bytes >= TEMPLATE_BYTES)
		{
			tokens->count = i + 1;
			tokens->length = tokens->items[i].end;
			tokens->is_cut = true;
		}
	}
}

void
messages_add(Messages *messages, Piece text, const Sample *sample)
{
	Token room[TOKENS_READ];
	Tokens tokens = tokenize(text, MASK_ALL, room);

	settle_names(&tokens);
	cut_long_message(&tokens);
	mark_asides(&tokens);

	int32 id = intmap_id(messages->shapes, shape_hash(&tokens));

	grow_array(messages->items, messages->capacity, id + 1);

	Message *message = &messages->items[id];

	if (message->sample.count == 0)
	{
		tokens.items = memcpy(alloc_array(Token, tokens.count), room, tokens.count * sizeof(Token));
		*message = (Message){tokens, {sample->line, 0}};
	}
	message->sample.count += sample->count;
}

/* A hash of an outline, read from either end. */
typedef struct Outline
{
	uint64 hash;
	uint64 up_to_word; /* without the values after its last word */
} Outline;

static void
extend_outline(Outline *outline, const Tokens *tokens, int32 number)
{
	Piece text = token_text(tokens, number);

	if (is_word(tokens, number))
		outline->hash = outline->up_to_word =
			hash_word(outline->hash ^ hash_string(text.bytes, text.length));
	else if (!tokens->items[number].is_aside)
		outline->hash = hash_word(outline->up_to_word ^ VALUES_MARK);
}

static uint64
outline_of(const Tokens *tokens)
{
	Outline outline = {0};

	for (int32 i = 0; i < tokens->count; i++)
		extend_outline(&outline, tokens, i);
	return outline.hash;
}

/* The place of each token. It reaches over the values on either side. */
static void
find_places(const Tokens *tokens, uint64 *places)
{
	Outline before = {0}, after = {0};

	for (int32 i = 0; i < tokens->count; i++)
	{
		places[i] = hash_word(before.up_to_word);
		extend_outline(&before, tokens, i);
	}
	for (int32 i = tokens->count - 1; i >= 0; i--)
	{
		places[i] += after.up_to_word;
		extend_outline(&after, tokens, i);
	}
}

static bool
ends_with(Piece word, const char *ending)
{
	int32 length = (int32) strlen(ending);

	return word.length > length + 2 &&
		   pg_strncasecmp(word.bytes + word.length - length, ending, length) == 0;
}

static bool
is_verb(Piece word)
{
	return ends_with(word, "ed") || ends_with(word, "ing");
}

static int32
first_word(const Tokens *tokens)
{
	int32 first = 0;

	while (first < tokens->count && !is_word(tokens, first))
		first++;
	return first;
}

static void
count_places(Places *places, const Tokens *tokens)
{
	uint64 hashes[TOKENS_READ];

	find_places(tokens, hashes);
	for (int32 i = first_word(tokens); i < tokens->count; i++)
	{
		int32 id = intmap_id(places->ids, hashes[i]);

		grow_array(places->items, places->capacity, id + 1);
		places->items[id].has_value |= !is_word(tokens, i) && !tokens->items[i].is_aside;
		places->items[id].words += is_word(tokens, i);
		places->items[id].verbs += is_word(tokens, i) && is_verb(token_text(tokens, i));
	}
}

static bool
touches_value(const Tokens *tokens, int32 number)
{
	return !is_word(tokens, number - 1) ||
		   (number + 1 < tokens->count && !is_word(tokens, number + 1));
}

static bool
introduces_name(const Tokens *tokens, int32 number)
{
	return number - 1 > first_word(tokens) && is_word(tokens, number - 1) &&
		   is_one_of(token_text(tokens, number - 1), name_kinds);
}

/* How many outlines agree that the word is a value, or 0 if they are too few. */
static int32
evidence(const Place *place, const Tokens *tokens, int32 number)
{
	int32 outlines = place->words + place->has_value;

	if (place->verbs * 2 > place->words || tokens->items[number].is_keyed)
		return 0;
	if (number == first_word(tokens))
		return place->words >= MANY_FIRST_WORDS && is_word(tokens, number + 1) &&
					   is_word(tokens, number + 2)
				   ? outlines
				   : 0;
	if (place->words >= FEW_WORDS && introduces_name(tokens, number))
		return outlines;
	if (touches_value(tokens, number) && outlines < MANY_WORDS)
		return 0;
	return outlines >= MANY_WORDS || place->has_value ? outlines : 0;
}

/* Turns the word with the most evidence into a value, if there is one. */
static bool
generalize(const Places *places, Tokens *tokens)
{
	uint64 hashes[TOKENS_READ];
	int32 best = -1, best_evidence = 0;

	find_places(tokens, hashes);
	for (int32 i = first_word(tokens); i < tokens->count; i++)
	{
		if (!is_word(tokens, i))
			continue;

		int32 own = evidence(&places->items[intmap_find(places->ids, hashes[i])], tokens, i);

		if (own > best_evidence)
		{
			best = i;
			best_evidence = own;
		}
	}
	if (best >= 0)
		tokens->items[best].kind = TOKEN_VALUE;
	return best >= 0;
}

static bool
run_round(Messages *messages)
{
	MemoryContext scratch = new_context("masm outlines");
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	Places places = {.ids = intmap_create()};
	IntMap *outlines = intmap_create();
	int32 count = messages->shapes->count;
	bool changed = false;

	grow_array(places.items, places.capacity, 1);
	for (int32 i = 0; i < count; i++)
	{
		int32 known = outlines->count;

		tick_progress("comparing messages", i, count);
		if (intmap_id(outlines, outline_of(&messages->items[i].tokens)) == known)
			count_places(&places, &messages->items[i].tokens);
	}
	for (int32 i = 0; i < count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		changed |= generalize(&places, &messages->items[i].tokens);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	return changed;
}

static void
add_member(Cluster *cluster, Message *message)
{
	int32 place = cluster->count++;

	cluster->members[place] = message;
	cluster->lines += message->sample.count;
	if (message->sample.count > cluster->members[0]->sample.count)
	{
		cluster->members[place] = cluster->members[0];
		cluster->members[0] = message;
	}
}

Cluster *
cluster_messages(Messages *messages, int32 *count)
{
	int32 message_count = messages->shapes->count;
	IntMap *outlines = intmap_create();
	int32 *cluster_of = alloc_array(int32, message_count);
	int32 *sizes = alloc_zeroed(int32, message_count);

	for (int round = 0; round < ROUNDS && run_round(messages); round++)
		;
	for (int32 i = 0; i < message_count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		cluster_of[i] = intmap_id(outlines, outline_of(&messages->items[i].tokens));
		sizes[cluster_of[i]]++;
	}

	Cluster *clusters = alloc_zeroed(Cluster, outlines->count);

	for (int32 i = 0; i < outlines->count; i++)
		clusters[i].members = alloc_array(Message *, sizes[i]);
	for (int32 i = 0; i < message_count; i++)
		add_member(&clusters[cluster_of[i]], &messages->items[i]);
	*count = outlines->count;
	return clusters;
}
