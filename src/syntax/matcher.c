/*
 * Two filters keep most nodes from being tried: a table from the next byte to the children that
 * can begin with it, and an index of the text that patterns need. A node that is tried goes to its
 * shortcut first, and to PCRE2 only if that is unsure.
 */
#include "base/base.h"

#include "port/pg_bitutils.h"
#include "utils/builtins.h"

#include "base/bytes.h"
#include "base/memory.h"
#include "syntax/branch.h"
#include "syntax/matcher.h"

/*
 * Searching the index costs about as much as this many failed attempts. On a short line, or for
 * patterns that scan the line themselves, it also costs less than one call to PCRE2.
 */
#define MISSES_BEFORE_SEARCH 8
#define SHORT_LINE 512
#define FEW_CHILDREN 4

struct Matcher
{
	const char *line;
	int32 length;
	bool wants_fields;
	Branch root;
	Match match;
	int64 capture_capacity;
	Workshop workshop;
};

Matcher *
matcher_create(const SyntaxNode *root)
{
	Matcher *matcher = alloc_zeroed(Matcher, 1);

	matcher->workshop.context = CurrentMemoryContext;
	matcher->workshop.scratch =
		AllocSetContextCreate(CurrentMemoryContext, "masm pattern", ALLOCSET_DEFAULT_SIZES);
	grow_array(matcher->match.captures, matcher->capture_capacity, 1);
	matcher->root = branch_create(&matcher->workshop, root);
	return matcher;
}

void *
matcher_prepare(void *root)
{
	return matcher_create(root);
}

static pg_noinline const uint64 *
search_index(Matcher *matcher, Branch *parent, int32 at)
{
	if (!parent->index)
		branch_prepare_index(&matcher->workshop, parent);
	return literal_index_search(parent->index, matcher->line + at, matcher->length - at);
}

static void
keep_captures(Matcher *matcher, const Branch *branch, int32 at)
{
	Match *match = &matcher->match;
	int group_count = regex_group_count(branch->regex);
	Span span;

	grow_array(match->captures, matcher->capture_capacity, match->capture_count + group_count);
	for (int group = 0; group < group_count; group++)
		if (regex_group(branch->regex, group, &span))
			match->captures[match->capture_count++] =
				(Capture){branch->group_names[group], {at + span.start, at + span.end}};
}

static pg_noinline int32
consume_by_regex(Matcher *matcher, Branch *branch, int32 at)
{
	if (unlikely(!branch->regex))
		branch_prepare_regex(&matcher->workshop, branch);

	int32 taken = regex_match(branch->regex, matcher->line + at, matcher->length - at);

	if (taken < 0)
		return SHORTCUT_NO;
	if (matcher->wants_fields)
		keep_captures(matcher, branch, at);
	return at + taken;
}

static inline bool
may_have_fields(const Branch *branch)
{
	return branch->source->is_regex && (!branch->regex || regex_group_count(branch->regex) > 0);
}

static inline int32
run_shortcut(Matcher *matcher, Branch *branch, int32 at)
{
	if (unlikely(!branch->shortcut))
		branch_prepare_shortcut(&matcher->workshop, branch);
	return shortcut_run(branch->shortcut, matcher->line, at, matcher->length);
}

static Branch *find_leaf(Matcher *matcher, Branch *parent, int32 at);

/* The leaf at or under a node, or NULL. `end` is what its shortcut gave. */
static pg_attribute_always_inline Branch *
enter(Matcher *matcher, Branch *branch, int32 at, int32 end)
{
	int32 capture_count = matcher->match.capture_count;

	if (end == SHORTCUT_UNSURE ||
		(unlikely(matcher->wants_fields) && end >= 0 && may_have_fields(branch)))
		end = consume_by_regex(matcher, branch, at);
	if (end < 0)
		return NULL;

	Branch *leaf = branch->child_count == 0 ? branch : find_leaf(matcher, branch, end);

	if (!leaf)
		matcher->match.capture_count = capture_count;
	else if (unlikely(matcher->wants_fields))
		matcher->match.has_pairs |= branch->source->has_pairs;
	return leaf;
}

/* The next eight bytes, with zeros past the end of the line. */
static inline uint64
next_bytes(const Matcher *matcher, int32 at)
{
	char padded[sizeof(uint64)] = {0};

	if (likely(matcher->length - at >= (int32) sizeof(uint64)))
		return load64(matcher->line + at);
	for (int32 i = at; i < matcher->length; i++)
		padded[i - at] = matcher->line[i];
	return load64(padded);
}

static inline bool
search_beats_regex(const Matcher *matcher, const Branch *parent, const Branch *child, int32 at)
{
	return parent->child_count > FEW_CHILDREN &&
		   (child->floats || matcher->length - at <= SHORT_LINE);
}

/* MAX_SYNTAX_DEPTH of these small frames fit in the slack that the server leaves on its stack. */
static Branch *
find_leaf(Matcher *matcher, Branch *parent, int32 at)
{
	if (unlikely(!parent->children))
		branch_prepare_children(&matcher->workshop, parent);

	int32 words = SET_WORDS(parent->child_count);
	const uint64 *candidates =
		parent->by_next_byte + (at < matcher->length ? (uint8) matcher->line[at] : NO_BYTE) * words;
	uint64 next = next_bytes(matcher, at);
	const uint64 *found = NULL;
	int32 misses = 0;

	for (int32 word = 0; word < words; word++)
	{
		uint64 bits = found ? candidates[word] & found[word] : candidates[word];

		while (bits)
		{
			int bit = pg_rightmost_one_pos64(bits);
			Branch *child = &parent->children[word * 64 + bit];

			bits &= bits - 1;
			if ((next & child->opening_mask) != child->opening)
				continue;

			int32 end = child->literal_length >= 0 ? at + child->literal_length
												   : run_shortcut(matcher, child, at);

			if (unlikely(end < 0) && !found &&
				(misses >= MISSES_BEFORE_SEARCH ||
				 (end == SHORTCUT_UNSURE && search_beats_regex(matcher, parent, child, at))))
			{
				found = search_index(matcher, parent, at);
				bits &= found[word];
				if (!(found[word] >> bit & 1))
					continue;
			}

			Branch *leaf = enter(matcher, child, at, end);

			if (leaf)
				return leaf;
			CHECK_FOR_INTERRUPTS();
			misses++;
		}
	}
	return NULL;
}

static pg_attribute_always_inline Branch *
leaf_of_line(Matcher *matcher)
{
	Branch *root = &matcher->root;

	return enter(matcher, root, 0, root->literal_length == 0 ? 0 : run_shortcut(matcher, root, 0));
}

static inline void
begin_line(Matcher *matcher, const char *line, int32 length, bool wants_fields)
{
	matcher->line = line;
	matcher->length = length;
	matcher->wants_fields = wants_fields;
}

const SyntaxNode *
matcher_leaf(Matcher *matcher, const char *line, int32 length)
{
	begin_line(matcher, line, length, false);

	const Branch *leaf = leaf_of_line(matcher);

	return leaf ? leaf->source : NULL;
}

const text *
matcher_event(Matcher *matcher, const char *line, int32 length)
{
	begin_line(matcher, line, length, false);

	Branch *leaf = leaf_of_line(matcher);

	if (!leaf)
		return NULL;
	if (unlikely(!leaf->event))
	{
		MemoryContext caller = MemoryContextSwitchTo(matcher->workshop.context);

		leaf->event = cstring_to_text(leaf->source->name);
		MemoryContextSwitchTo(caller);
	}
	return leaf->event;
}

const Match *
matcher_parse(Matcher *matcher, const char *line, int32 length)
{
	begin_line(matcher, line, length, true);
	matcher->match.capture_count = 0;
	matcher->match.has_pairs = false;

	const Branch *leaf = leaf_of_line(matcher);

	matcher->match.leaf = leaf ? leaf->source : NULL;
	return &matcher->match;
}

static bool
explain_branch(Matcher *matcher, Branch *branch, int32 at, int depth, ReportAttempt report,
			   void *context)
{
	int32 end = branch->source->is_regex || branch->floats ? consume_by_regex(matcher, branch, at)
														   : run_shortcut(matcher, branch, at);

	check_stack_depth();
	report(context, branch->source, depth, (Span){at, end});
	if (end < 0 || branch->child_count == 0)
		return end >= 0;
	if (!branch->children)
		branch_prepare_children(&matcher->workshop, branch);
	for (int32 i = 0; i < branch->child_count; i++)
		if (explain_branch(matcher, &branch->children[i], end, depth + 1, report, context))
			return true;
	return false;
}

void
matcher_explain(Matcher *matcher, const char *line, int32 length, ReportAttempt report,
				void *context)
{
	begin_line(matcher, line, length, false);
	explain_branch(matcher, &matcher->root, 0, 0, report, context);
}
