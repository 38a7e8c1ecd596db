/* Aligning the messages of a cluster on their words. */
#include "base/base.h"

#include "base/memory.h"
#include "syntax/learn/field_names.h"
#include "syntax/learn/gaps.h"

/* Longer punctuation is a ruler, whose length means nothing. */
#define LONGEST_PUNCTUATION 12

static Piece
text_between(const Tokens *tokens, int32 start, int32 end)
{
	return (Piece){tokens->text + start, end - start};
}

static Punctuation
punctuation_of(Piece text)
{
	Punctuation punctuation = {.text = text, .may_be_empty = text.length == 0};
	int32 signs = 0;

	for (int32 i = 0; i < text.length; i++)
	{
		bool continues_space = i > 0 && is_space(text.bytes[i - 1]) && is_space(text.bytes[i]);

		signs += !continues_space;
		punctuation.has_odd_space |=
			continues_space || (is_space(text.bytes[i]) && text.bytes[i] != ' ');
	}
	punctuation.varies = signs > LONGEST_PUNCTUATION;
	return punctuation;
}

static bool
equal_but_for_spacing(Piece a, Piece b)
{
	int32 i = 0, j = 0;

	while (i < a.length && j < b.length)
	{
		if (!is_space(a.bytes[i]) || !is_space(b.bytes[j]))
		{
			if (a.bytes[i++] != b.bytes[j++])
				return false;
			continue;
		}
		while (i < a.length && is_space(a.bytes[i]))
			i++;
		while (j < b.length && is_space(b.bytes[j]))
			j++;
	}
	return i == a.length && j == b.length;
}

static void
merge_punctuation(Punctuation *into, const Punctuation *other)
{
	into->varies |= other->varies || !equal_but_for_spacing(into->text, other->text);
	into->may_be_empty |= other->may_be_empty;
	into->has_odd_space |= other->has_odd_space;
}

/* An address and its port are one value, and so are the parts of a time. */
static bool
continues_value(const Tokens *tokens, int32 number)
{
	const Token *token = &tokens->items[number], *previous = token - 1;

	if (previous->kind == TOKEN_QUOTED || token->kind == TOKEN_QUOTED ||
		previous->start == previous->end || token->start == token->end)
		return false;
	for (int32 at = previous->end; at < token->start; at++)
		if (tokens->text[at] != ':')
			return false;
	return true;
}

static void
add_value(Gap *gap, const Tokens *tokens, int32 number, Piece before)
{
	const Token *token = &tokens->items[number];
	int32 place = gap->value_count++;

	gap->has_words |= token->kind == TOKEN_QUOTED;
	if (place >= VALUES_PER_GAP)
	{
		gap->is_regular = false;
		return;
	}
	*(place == 0 ? &gap->leading : &gap->between[place - 1]) = punctuation_of(before);
	gap->is_regular &= place == 0 || !gap->between[place - 1].varies;
	gap->values[place] = (GapValue){.id_prefix = id_prefix(token_text(tokens, number)),
									.is_keyed = token->is_keyed,
									.is_quoted = token->kind == TOKEN_QUOTED,
									.may_be_empty = token->start == token->end,
									.is_numeric = token->kind == TOKEN_NUMBER};
}

/* The gap of one message that begins at token `*next`, which then moves past the word after it. */
static Gap
read_gap(const Tokens *tokens, int32 *next)
{
	int32 i = *next;
	int32 at = i > 0 ? tokens->items[i - 1].end : 0;
	Gap gap = {.word_before = i > 0 ? token_text(tokens, i - 1) : (Piece){"", 0},
			   .is_regular = true};

	for (; i < tokens->count && tokens->items[i].kind != TOKEN_WORD; i++)
	{
		const Token *token = &tokens->items[i];

		if (gap.value_count == 0 || !continues_value(tokens, i))
			add_value(&gap, tokens, i, text_between(tokens, at, token->start));
		gap.has_words |= gap.value_count > 1 && token->start < token->end &&
						 (token->kind == TOKEN_VALUE || token->kind == TOKEN_CALENDAR);
		at = token->end;
	}
	gap.is_open = i == tokens->count && tokens->is_cut;
	*(gap.value_count == 0 ? &gap.leading : &gap.trailing) = punctuation_of(
		text_between(tokens, at, i < tokens->count ? tokens->items[i].start : tokens->length));
	*next = i + 1;
	return gap;
}

static void
merge_gap(Gap *into, const Gap *other)
{
	if ((into->value_count == 0) != (other->value_count == 0))
	{
		into->has_aside = true;
		into->trailing.varies = into->trailing.may_be_empty = true;
	}
	into->is_regular &= other->is_regular && into->value_count == other->value_count;
	into->has_words |= other->has_words;
	into->is_open |= other->is_open;
	merge_punctuation(&into->leading, &other->leading);
	merge_punctuation(&into->trailing, &other->trailing);
	for (int32 i = 0; i < Min(Min(into->value_count, other->value_count), VALUES_PER_GAP); i++)
	{
		GapValue *value = &into->values[i];

		if (!pieces_equal(value->id_prefix, other->values[i].id_prefix))
			value->id_prefix.length = 0;
		value->is_quoted |= other->values[i].is_quoted;
		value->may_be_empty |= other->values[i].may_be_empty;
		value->is_numeric &= other->values[i].is_numeric;
		if (i > 0)
		{
			merge_punctuation(&into->between[i - 1], &other->between[i - 1]);
			into->is_regular &= !into->between[i - 1].varies;
		}
	}
}

Gap *
find_gaps(const Cluster *cluster, int32 *count)
{
	const Tokens *commonest = &cluster->members[0]->tokens;

	*count = 1;
	for (int32 i = 0; i < commonest->count; i++)
		*count += commonest->items[i].kind == TOKEN_WORD;

	Gap *gaps = alloc_array(Gap, *count);

	for (int32 member = 0; member < cluster->count; member++)
	{
		const Tokens *tokens = &cluster->members[member]->tokens;
		int32 next = 0;

		CHECK_FOR_INTERRUPTS();
		for (int32 i = 0; i < *count && next <= tokens->count; i++)
		{
			Gap gap = read_gap(tokens, &next);

			if (member == 0)
				gaps[i] = gap;
			else
				merge_gap(&gaps[i], &gap);
		}
	}
	return gaps;
}
