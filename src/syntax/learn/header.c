/*
 * A header is a chain of landmarks, columns that look alike in nearly all lines, with a few
 * columns of any kind between them. Words are given to the header only while what is left still
 * tells the events apart. A word after the last landmark joins it if it varies freely while the
 * message stays the same.
 */
#include "base/base.h"

#include "base/memory.h"
#include "syntax/learn/evidence.h"
#include "syntax/learn/field_names.h"
#include "syntax/learn/header.h"

/* Any but the first must leave clearly fewer kinds of message. */
#define DELIMITERS " |\t;,:"

/* How many columns may lie before the clock, and between two landmarks. */
#define CLOCK_REACH 8
#define LANDMARK_REACH 4

/* A component says more than one thing. */
#define MESSAGES_PER_COMPONENT 1.5

/* A plain word that this many messages begin with names a part of the system. */
#define MESSAGES_PER_SECTION 16

/* Two words before the same text may be opposites, like "entering" and "leaving". */
#define FEW_NAMES 3

/* Columns that may follow one that is tested for varying freely, and vary as well. */
#define FREE_NEIGHBOURS 2

typedef struct Landmark
{
	Trait trait;
	int reach;
	bool may_move; /* it can be found without counting columns */
	bool is_sure;  /* no message begins with it */
} Landmark;

static const Landmark landmarks[] = {
	{TRAIT_CLOCK, LANDMARK_REACH, false, true},
	{TRAIT_LEVEL, LANDMARK_REACH, false, true},
	{TRAIT_PROCESS, LANDMARK_REACH, false, true},
	{TRAIT_DELIMITED, 0, false, false},
	{TRAIT_BRACKETS, LANDMARK_REACH, true, false},
	{TRAIT_PARENTHESES, 1, false, false},
	{TRAIT_DASH, LANDMARK_REACH, true, false},
	{TRAIT_TAG, LANDMARK_REACH, true, false},
	{TRAIT_NUMERIC, 0, false, false},
	{TRAIT_KEYED, 0, false, false},
	{TRAIT_JOINED, 1, false, false},
};

static bool
leaves_enough(const RowGroup *group, HeaderStep step, bool is_sure)
{
	Outcome outcome = outcome_of(group, step, 0);

	if (outcome.keeps_words < MOST)
		return false;
	if (is_sure || support_of(group, (HeaderStep){TRAIT_PROCESS | TRAIT_LEVEL, step.nearest,
												  step.farthest}) >= MOST)
		return true;
	if (step.farthest == 0 && (step.trait & (TRAIT_BRACKETS | TRAIT_DASH)))
		return outcome.messages > 1 || outcome.names == 1;
	return outcome.is_informative &&
		   (outcome.is_crossed || outcome.messages >= MESSAGES_PER_COMPONENT * outcome.names);
}

/* Widens a step to the nearest and the farthest column at which any row first has the trait. */
static HeaderStep
moving_step(const RowGroup *group, const Landmark *landmark)
{
	HeaderStep step = {landmark->trait, landmark->reach, 0};

	for (int32 i = 0; i < group->count; i++)
	{
		int at = landing(group->rows[i], (HeaderStep){landmark->trait, 0, landmark->reach});

		if (at >= 0)
		{
			step.nearest = Min(step.nearest, at - group->rows[i]->next);
			step.farthest = Max(step.farthest, at - group->rows[i]->next);
		}
	}
	return step;
}

typedef struct Choice
{
	HeaderStep step;
	double support;
} Choice;

static void
consider(const RowGroup *group, HeaderStep step, const Landmark *landmark, Choice *best)
{
	double support = support_of(group, step);

	if (support >= NEARLY_ALL && support > best->support &&
		leaves_enough(group, step, landmark->is_sure))
		*best = (Choice){step, support};
}

/* The landmark that most lines have; of equals, the nearest, and a fixed before a moving one. */
static bool
find_landmark(const RowGroup *group, HeaderStep *step)
{
	Choice best = {0};

	for (int distance = 0; distance <= LANDMARK_REACH && best.support < 1; distance++)
		for (const Landmark *landmark = landmarks; landmark < landmarks + lengthof(landmarks);
			 landmark++)
			if (distance <= landmark->reach && (group->delimiter == SPACES || landmark->is_sure ||
												landmark->trait == TRAIT_DELIMITED))
				consider(group, (HeaderStep){landmark->trait, distance, distance}, landmark, &best);
	for (const Landmark *landmark = landmarks; landmark < landmarks + lengthof(landmarks);
		 landmark++)
		if (landmark->may_move && group->delimiter == SPACES && best.support < 1)
			consider(group, moving_step(group, landmark), landmark, &best);
	*step = best.step;
	return best.support > 0;
}

static bool
find_free_column(const RowGroup *group, HeaderStep *step)
{
	*step = (HeaderStep){0};
	if (support_of(group, *step) < NEARLY_ALL)
		return false;
	for (int ignored = 0; ignored <= FREE_NEIGHBOURS; ignored++)
	{
		Outcome outcome = outcome_of(group, *step, ignored);

		if (outcome.keeps_words >= MOST && outcome.is_informative && outcome.is_crossed &&
			outcome.names >= FEW_NAMES)
			return true;
		if (ignored == 0 && outcome.is_informative && !outcome.is_crossed &&
			outcome.messages >= MESSAGES_PER_SECTION * outcome.names)
			return true;
	}
	return false;
}

static Piece
key_of(const Row *row, int at)
{
	Piece text = column_text(row, at);

	text.length = row->columns[at].traits & TRAIT_KEYED
					  ? (int32) ((const char *) memchr(text.bytes, '=', text.length) - text.bytes)
					  : 0;
	return text;
}

static Piece
prefix_in_brackets(const Row *row, int at)
{
	Piece text = column_text(row, at);

	return row->columns[at].traits & TRAIT_BRACKETS
			   ? id_prefix((Piece){text.bytes + 1, text.length - 1})
			   : (Piece){"", 0};
}

/* Describes each row's next column, and steps past it. */
static HeaderColumn
take_column(RowGroup *group)
{
	HeaderColumn column = {.common_traits = ~0,
						   .key = key_of(group->rows[0], group->rows[0]->next),
						   .id_prefix = {"", 0}};
	int32 with_prefix = 0;

	for (Trait trait = TRAIT_CLOCK; trait <= TRAIT_WORDS; trait <<= 1)
		if (support_of(group, (HeaderStep){trait, 0, 0}) >= MOST)
			column.usual_traits |= trait;
	for (int32 i = 0; i < group->count; i++)
	{
		Row *row = group->rows[i];
		Piece prefix = prefix_in_brackets(row, row->next);

		if (!pieces_equal(column.key, key_of(row, row->next)))
			column.key.length = 0;
		if (column.id_prefix.length == 0)
			column.id_prefix = prefix;
		with_prefix += pieces_equal(column.id_prefix, prefix);
		column.common_traits &= row->columns[row->next].traits;
		column.seen_traits |= row->columns[row->next++].traits;
	}
	if (with_prefix * 2 < group->count)
		column.id_prefix.length = 0;
	return column;
}

static void
keep_landing_rows(RowGroup *group, HeaderStep step)
{
	int32 kept = 0;

	for (int32 i = 0; i < group->count; i++)
		if (landing(group->rows[i], step) >= 0)
			group->rows[kept++] = group->rows[i];
	group->count = kept;
}

static void
take_step(Header *header, RowGroup *group, HeaderStep step)
{
	keep_landing_rows(group, step);
	for (int i = 0; i < step.nearest; i++)
		header->columns[header->count++] = take_column(group);

	HeaderStep rest = {step.trait, 0, step.farthest - step.nearest};

	for (int32 i = 0; i < group->count; i++)
		group->rows[i]->next = (int16) landing(group->rows[i], rest);

	HeaderColumn *column = &header->columns[header->count++];

	*column = take_column(group);
	column->landmark = step.trait;
	column->optional_count = rest.farthest;
}

/* Whether a row begins with its time, and not with words that might be a message. */
static bool
begins_with_time(const Row *row, int clock)
{
	for (int at = 0; at < clock; at++)
		if (!(row->columns[at].traits & (TRAIT_DATE | TRAIT_LEVEL | TRAIT_NUMERIC | TRAIT_DASH)))
			return false;
	return true;
}

/* The column at which most lines have their first clock, and how many lines have any. */
static int
usual_clock(const RowGroup *group, bool must_begin, int64 *timed_lines)
{
	int64 lines[CLOCK_REACH] = {0};
	int best = 0;

	*timed_lines = 0;
	for (int32 i = 0; i < group->count; i++)
	{
		const Row *row = group->rows[i];
		int at = landing(row, (HeaderStep){TRAIT_CLOCK, 0, CLOCK_REACH - 1});

		if (at < 0 || row->columns[at].words_after == 0 ||
			(must_begin && !begins_with_time(row, at)))
			continue;
		*timed_lines += row->count;
		lines[at] += row->count;
		best = lines[at] > lines[best] ? at : best;
	}
	return best;
}

/* A header begins with the columns up to the time, or else with a level or brackets. */
static bool
find_first_step(const RowGroup *group, int64 all_lines, HeaderStep *step)
{
	int64 timed_lines, marked_lines = 0;
	int clock = usual_clock(group, false, &timed_lines);

	if (timed_lines < MOST * all_lines)
		clock = usual_clock(group, true, &timed_lines);
	*step = (HeaderStep){TRAIT_CLOCK, clock, clock};
	if (timed_lines > 0)
		return true;

	*step = (HeaderStep){TRAIT_LEVEL | TRAIT_BRACKETS, 0, 0};
	for (int32 i = 0; i < group->count; i++)
		marked_lines += landing(group->rows[i], *step) < 0 ? 0 : group->rows[i]->count;
	return marked_lines >= MOST * all_lines && leaves_enough(group, *step, false);
}

static Header
header_with(char delimiter, const Sample *samples, int32 count, int64 all_lines)
{
	RowGroup group = {alloc_array(Row *, count), count, delimiter};
	Row *rows = alloc_array(Row, count);
	Header header = {.delimiter = delimiter, .messages = PG_INT32_MAX};
	HeaderStep step;

	for (int32 i = 0; i < count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		rows[i] = row_of(samples[i].line, samples[i].count, delimiter);
		group.rows[i] = &rows[i];
	}
	if (!find_first_step(&group, all_lines, &step))
		return header;
	do
		take_step(&header, &group, step);
	while (find_landmark(&group, &step) || find_free_column(&group, &step));
	header.messages = outcome_of(&group, (HeaderStep){0, -1, -1}, 0).messages + count - group.count;
	return header;
}

static bool
is_in_nearly_all(char delimiter, const Sample *samples, int32 count)
{
	int32 found = 0;

	for (int32 i = 0; i < count; i++)
		found += memchr(samples[i].line.bytes, delimiter, samples[i].line.length) != NULL;
	return found >= NEARLY_ALL * count;
}

Header
find_header(const Sample *samples, int32 count, int64 all_lines)
{
	Header best = {.messages = PG_INT32_MAX};

	for (const char *delimiter = DELIMITERS; *delimiter; delimiter++)
	{
		if (*delimiter != SPACES && !is_in_nearly_all(*delimiter, samples, count))
			continue;

		MemoryContext scratch = new_context("masm rows");
		MemoryContext caller = MemoryContextSwitchTo(scratch);
		Header header = header_with(*delimiter, samples, count, all_lines);

		MemoryContextSwitchTo(caller);
		MemoryContextDelete(scratch);
		if (header.messages < (*delimiter == SPACES ? 1 : MOST) * best.messages)
			best = header;
	}
	return best;
}
