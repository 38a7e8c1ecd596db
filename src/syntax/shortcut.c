/* Running a shortcut on a line. */
#include "base/base.h"

#include "base/bytes.h"
#include "syntax/shortcut.h"

typedef struct Subject
{
	const uint8 *bytes;
	int32 length;
} Subject;

static int32 run_group(const ShortcutStep *group, Subject line, int32 at, bool *has_choices);

static inline Vector
load_vector(const uint8 *bytes)
{
	Vector vector;

	memcpy(&vector, bytes, sizeof(vector));
	return vector;
}

static inline bool
none_set(SignedVector lanes)
{
	return (load64((const char *) &lanes) | load64((const char *) &lanes + sizeof(uint64))) == 0;
}

static inline SignedVector
lanes_refused(const Window *window, Vector bytes)
{
	return ((SignedVector) (bytes + window->shift[0]) > window->limit[0]) &
		   ((SignedVector) (bytes + window->shift[1]) > window->limit[1]) &
		   ((SignedVector) (bytes + window->shift[2]) > window->limit[2]);
}

/* For a short block whose window would begin before the line. */
static pg_noinline bool
block_matches_early(const Window *window, const uint8 *bytes)
{
	for (int lane = -window->offset; lane < VECTOR_SIZE; lane++, bytes++)
	{
		bool is_refused = true;

		for (int range = 0; range < RANGES_PER_BYTE; range++)
			is_refused &= (int8) (*bytes + window->shift[range][lane]) > window->limit[range][lane];
		if (is_refused)
			return false;
	}
	return true;
}

static inline bool
block_matches(const ShortcutStep *block, Subject line, int32 at)
{
	const Window *window = block->windows;
	const Window *last = window + block->count - 1;
	const uint8 *bytes = line.bytes + at;

	if (block->min > line.length - at)
		return false;
	if (unlikely(at + block->min < VECTOR_SIZE))
		return block_matches_early(last, bytes);

	SignedVector refused = lanes_refused(last, load_vector(bytes + block->min - VECTOR_SIZE));

	for (; window < last; window++, bytes += VECTOR_SIZE)
		refused |= lanes_refused(window, load_vector(bytes));
	return none_set(refused);
}

static inline bool
all_alphanumeric(Vector bytes)
{
	return none_set((bytes - '0' > '9' - '0') & ((bytes | ('a' - 'A')) - 'a' > 'z' - 'a'));
}

static inline int32
run_repeat(const ShortcutStep *repeat, Subject line, int32 at, bool *has_choices)
{
	int32 start = at;
	int32 most = repeat->greed == LAZY ? repeat->min : repeat->max;
	int32 limit = at + Min(most, line.length - at);

	/* Ids and hashes are the long values. */
	while (repeat->takes_alphanumerics && limit - at >= VECTOR_SIZE &&
		   all_alphanumeric(load_vector(line.bytes + at)))
		at += VECTOR_SIZE;
	while (at < limit && repeat->takes[line.bytes[at]])
		at++;
	if (repeat->is_partial && at < limit && IS_HIGHBIT_SET(line.bytes[at]))
		return SHORTCUT_UNSURE;
	if (at - start < repeat->min)
		return SHORTCUT_NO;
	*has_choices |= repeat->greed == LAZY || (repeat->greed == GREEDY && at - start > repeat->min);
	return at;
}

/* `has_choices` is set if the steps matched, and PCRE2 could match them in another way too. */
static pg_attribute_always_inline int32
run_steps(const ShortcutStep *step, Subject line, int32 at, bool *has_choices)
{
	bool chose = false;

	for (; step->kind != STEP_DONE; step++)
	{
		if (step->kind == STEP_BLOCK)
			at = block_matches(step, line, at) ? at + step->min
				 : step->is_partial            ? SHORTCUT_UNSURE
											   : SHORTCUT_NO;
		else if (step->kind == STEP_REPEAT)
			at = run_repeat(step, line, at, &chose);
		else if (step->kind == STEP_GROUP)
		{
			bool group_chose = false;

			at = run_group(step, line, at, &group_chose);
			chose |= group_chose;
		}
		else if (step->kind == STEP_END)
			at = at == line.length ? at : SHORTCUT_NO;
		else
			at = SHORTCUT_UNSURE;
		if (at < 0)
			return chose ? SHORTCUT_UNSURE : at;
	}
	*has_choices |= chose;
	return at;
}

static int32
run_group(const ShortcutStep *group, Subject line, int32 at, bool *has_choices)
{
	int32 most = group->greed == LAZY ? group->min : group->max;
	int32 rounds = 0;
	bool chose = false;

	for (; rounds < most; rounds++)
	{
		int32 end = SHORTCUT_NO;
		int32 tried = 0;
		bool round_chose = false;

		CHECK_FOR_INTERRUPTS();
		while (end == SHORTCUT_NO && tried < group->count)
			end = run_steps(group->alternatives[tried++], line, at, &round_chose);
		if (end == SHORTCUT_NO)
			break;

		/* PCRE2 has rules of its own for repeating a round that took nothing. */
		if (end == SHORTCUT_UNSURE || (end == at && most > 1))
			return SHORTCUT_UNSURE;
		chose |= !group->is_atomic && (round_chose || tried < group->count);
		at = end;
	}
	if (rounds < group->min)
		return chose ? SHORTCUT_UNSURE : SHORTCUT_NO;
	*has_choices =
		group->greed != POSSESSIVE && (chose || group->greed == LAZY || rounds > group->min);
	return at;
}

int32
shortcut_run(const ShortcutStep *steps, const char *line, int32 start, int32 length)
{
	bool has_choices = false;

	return run_steps(steps, (Subject){(const uint8 *) line, length}, start, &has_choices);
}
