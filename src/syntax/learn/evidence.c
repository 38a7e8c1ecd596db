/* Counting over the rows of a group. */
#include "base/base.h"

#include "base/intmap.h"
#include "base/memory.h"
#include "syntax/learn/evidence.h"

/* Messages are informative if there are this many kinds, with this many words on average. */
#define FEW_MESSAGES 3
#define FEW_WORDS 2

int
landing(const Row *row, HeaderStep step)
{
	for (int at = row->next + step.nearest;
		 at <= row->next + step.farthest && at < row->column_count; at++)
		if (step.trait == 0 || (row->columns[at].traits & step.trait))
			return at;
	return -1;
}

double
support_of(const RowGroup *group, HeaderStep step)
{
	int64 lines = 0, lines_landed = 0, rows_landed = 0;

	CHECK_FOR_INTERRUPTS();
	for (int32 i = 0; i < group->count; i++)
	{
		bool lands = landing(group->rows[i], step) >= 0;

		lines += group->rows[i]->count;
		lines_landed += lands ? group->rows[i]->count : 0;
		rows_landed += lands;
	}
	return Min((double) lines_landed / lines, (double) rows_landed / group->count);
}

typedef struct MessageTally
{
	uint64 first_name;
	int64 lines;
	bool has_other_name;
} MessageTally;

static bool
is_crossed(const MessageTally *tallies, int32 count, int64 lines)
{
	int64 crossed_lines = 0, crossed = 0, repeated = 0;

	for (int32 i = 0; i < count; i++)
	{
		crossed_lines += tallies[i].has_other_name ? tallies[i].lines : 0;
		crossed += tallies[i].has_other_name;
		repeated += tallies[i].lines > 1;
	}
	return crossed_lines * 2 > lines && crossed >= MOST * repeated;
}

Outcome
outcome_of(const RowGroup *group, HeaderStep step, int ignored)
{
	MemoryContext scratch = new_context("masm header");
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	IntMap *names = intmap_create(), *messages = intmap_create();
	MessageTally *tallies = alloc_zeroed(MessageTally, group->count);
	int64 lines = 0, lines_with_words = 0, words = 0;

	for (int32 i = 0; i < group->count; i++)
	{
		const Row *row = group->rows[i];
		int at = landing(row, step);
		uint64 name = 0;

		CHECK_FOR_INTERRUPTS();
		if (at < 0)
			continue;
		for (int taken = row->next; taken <= at; taken++)
			name = hash_word(name ^ row->columns[taken].words);
		intmap_id(names, name);
		for (int left = ignored; left > 0 && at + 1 < row->column_count &&
								 row->columns[at + 1].words_after >= FEW_WORDS;
			 left--)
			at++;

		MessageTally *tally = &tallies[intmap_id(messages, row->columns[at].rest)];

		if (tally->lines == 0)
		{
			tally->first_name = name;
			words += row->columns[at].words_after;
		}
		tally->has_other_name |= tally->first_name != name;
		tally->lines += row->count;
		lines += row->count;
		lines_with_words += row->columns[at].words_after > 0 ? row->count : 0;
	}

	Outcome outcome = {.keeps_words = (double) lines_with_words / Max(lines, 1),
					   .names = names->count,
					   .messages = messages->count,
					   .is_informative =
						   messages->count >= FEW_MESSAGES && words >= FEW_WORDS * messages->count,
					   .is_crossed = is_crossed(tallies, messages->count, lines)};

	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	return outcome;
}
