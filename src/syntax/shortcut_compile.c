/* Turning a pattern's items into the steps of a shortcut. */
#include "base/base.h"

#include "base/memory.h"
#include "syntax/shortcut.h"

/* A longer run of one class is a repeat and not part of a block. */
#define LONGEST_FIXED_RUN 256

typedef struct Ranges
{
	uint8 low[RANGES_PER_BYTE];
	uint8 width[RANGES_PER_BYTE];
} Ranges;

static ShortcutStep *compile_sequence(List *items, bool is_whole_pattern);

static bool
is_single_byte(const PatternItem *item)
{
	return item->kind == ITEM_BYTE || item->kind == ITEM_CLASS;
}

static bool
item_takes(const PatternItem *item, int byte)
{
	return item->kind == ITEM_BYTE ? byte == item->byte : class_has(&item->members, byte);
}

static bool
is_fixed(const PatternItem *item)
{
	return is_single_byte(item) && item->min == item->max && item->min > 0 &&
		   item->min <= LONGEST_FIXED_RUN &&
		   (item->kind == ITEM_BYTE || item->members.ascii[0] || item->members.ascii[1]);
}

/* Returns whether the ranges hold all that the item takes. */
static bool
find_ranges(const PatternItem *item, Ranges *ranges)
{
	int count = 0;

	*ranges = (Ranges){0};
	if (item->kind == ITEM_BYTE)
		ranges->low[count++] = item->byte;
	for (int byte = 0; item->kind == ITEM_CLASS && byte < HIGHBIT; byte++)
	{
		if (!item_takes(item, byte))
			continue;
		if (byte > 0 && item_takes(item, byte - 1))
			ranges->width[count - 1]++;
		else if (count == RANGES_PER_BYTE)
			return false;
		else
			ranges->low[count++] = byte;
	}
	while (count < RANGES_PER_BYTE)
		ranges->low[count++] = ranges->low[0];
	return !item->members.has_others;
}

/* The last window ends with the block, so it may overlap the one before or begin before it. */
static void
fill_windows(ShortcutStep *block, const Ranges *positions)
{
	block->count = (block->min + VECTOR_SIZE - 1) / VECTOR_SIZE;
	block->windows = alloc_zeroed(Window, block->count);
	for (int32 i = 0; i < block->count; i++)
	{
		Window *window = &block->windows[i];

		window->offset = Min(i * VECTOR_SIZE, block->min - VECTOR_SIZE);
		for (int lane = 0; lane < VECTOR_SIZE; lane++)
			for (int range = 0; range < RANGES_PER_BYTE; range++)
			{
				int32 position = window->offset + lane;
				uint8 low = position < 0 ? 0 : positions[position].low[range];
				uint8 width = position < 0 ? PG_UINT8_MAX : positions[position].width[range];

				window->shift[range][lane] = (uint8) (PG_INT8_MIN - low);
				window->limit[range][lane] = (int8) (PG_INT8_MIN + width);
			}
	}
}

/* Takes the fixed items from `*next` on. */
static ShortcutStep
compile_block(List *items, int *next)
{
	ShortcutStep block = {.kind = STEP_BLOCK};
	Ranges *positions = NULL;
	int64 capacity = 0;

	grow_array(positions, capacity, VECTOR_SIZE);
	for (; *next < list_length(items) && is_fixed(list_nth(items, *next)); ++*next)
	{
		const PatternItem *item = list_nth(items, *next);
		Ranges ranges;

		CHECK_FOR_INTERRUPTS();
		block.is_partial |= !find_ranges(item, &ranges);
		grow_array(positions, capacity, block.min + item->min);
		for (int32 i = 0; i < item->min; i++)
			positions[block.min++] = ranges;
	}
	fill_windows(&block, positions);
	pfree(positions);
	return block;
}

/* Whether giving bytes back from a repeat could never help the item after it. */
static bool
excludes(const PatternItem *repeat, const PatternItem *following)
{
	if (!following || !is_single_byte(following) || following->min == 0)
		return false;
	for (int byte = 0; byte <= PG_UINT8_MAX; byte++)
		if (item_takes(repeat, byte) && item_takes(following, byte))
			return false;
	return true;
}

static ShortcutStep
compile_repeat(const PatternItem *item, const PatternItem *following)
{
	/* Bytes stand for characters only when their number does not matter. */
	bool counts = item->min > 1 || item->max != UNBOUNDED || (item->greed == LAZY && item->min > 0);
	ShortcutStep step = {.kind = STEP_REPEAT,
						 .min = item->min,
						 .max = item->max,
						 .greed = item->greed,
						 .takes = alloc_array(bool, PG_UINT8_MAX + 1),
						 .takes_alphanumerics = true};

	if (excludes(item, following))
		step.greed = POSSESSIVE;
	step.is_partial = counts && item->members.has_others;
	for (int byte = 0; byte <= PG_UINT8_MAX; byte++)
	{
		step.takes[byte] = item_takes(item, byte) && !(step.is_partial && IS_HIGHBIT_SET(byte));
		if (byte < HIGHBIT && isalnum(byte) && !step.takes[byte])
			step.takes_alphanumerics = false;
	}
	return step;
}

static ShortcutStep
compile_group(const PatternItem *item)
{
	ShortcutStep step = {.kind = STEP_GROUP,
						 .min = item->min,
						 .max = item->max,
						 .greed = item->greed,
						 .is_atomic = item->is_atomic};

	/* The first path never enters it. */
	if (item->greed == LAZY && item->min == 0)
		return step;
	step.count = list_length(item->alternatives);
	step.alternatives = alloc_array(ShortcutStep *, step.count);
	for (int32 i = 0; i < step.count; i++)
		step.alternatives[i] = compile_sequence(list_nth(item->alternatives, i), false);
	return step;
}

static ShortcutStep *
compile_sequence(List *items, bool is_whole_pattern)
{
	ShortcutStep *steps = NULL;
	int64 capacity = 0;
	int32 count = 0;

	for (int next = 0; next < list_length(items);)
	{
		const PatternItem *item = list_nth(items, next);

		grow_array(steps, capacity, count + 1);
		if (is_fixed(item))
		{
			steps[count++] = compile_block(items, &next);
			continue;
		}
		next++;
		if (is_single_byte(item))
			steps[count++] =
				compile_repeat(item, next < list_length(items) ? list_nth(items, next) : NULL);
		else if (item->kind == ITEM_GROUP)
			steps[count++] = compile_group(item);
		else if (item->kind == ITEM_END && item->min > 0)
			steps[count++].kind = STEP_END;
		else if (!(item->kind == ITEM_START && is_whole_pattern && next == 1))
			steps[count++].kind = STEP_UNSURE;
	}
	grow_array(steps, capacity, count + 1);
	steps[count].kind = STEP_DONE;
	return steps;
}

ShortcutStep *
shortcut_compile(const Pattern *pattern, MemoryContext context)
{
	PatternItem whole = {.kind = pattern->is_caseless ? ITEM_OTHER : ITEM_GROUP,
						 .min = 1,
						 .max = 1,
						 .alternatives = pattern->alternatives};
	bool is_sequence = !pattern->is_caseless && list_length(pattern->alternatives) == 1;
	List *items = is_sequence ? linitial(pattern->alternatives) : list_make1(&whole);
	MemoryContext caller = MemoryContextSwitchTo(context);
	ShortcutStep *steps = compile_sequence(items, true);

	MemoryContextSwitchTo(caller);
	return steps;
}
