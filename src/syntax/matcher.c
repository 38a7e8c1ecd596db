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
#include "syntax/literal_index.h"
#include "syntax/matcher.h"
#include "syntax/shortcut.h"

/* The row of the table for a line that has ended. */
#define NO_BYTE 256

/*
 * Searching the index costs about as much as this many failed attempts. On a short line, or for
 * patterns that scan the line themselves, it also costs less than one call to PCRE2.
 */
#define MISSES_BEFORE_SEARCH 8
#define SHORT_LINE 512
#define FEW_CHILDREN 4

typedef struct Branch
{
	uint64 opening; /* the literal bytes among its first eight */
	uint64 opening_mask;
	int32 literal_length;   /* if the opening is all of it, else -1 */
	ShortcutStep *shortcut; /* once a line has reached it */
	int32 child_count;
	bool floats; /* it may match further on */
	text *event; /* of a leaf, once it has matched */

	/* Once a line has got past it. */
	struct Branch *children;
	uint64 *by_next_byte; /* a set of children for each */
	LiteralIndex *index;

	const SyntaxNode *source;
	Regex *regex;
	char **group_names;
} Branch;

struct Matcher
{
	const char *line;
	int32 length;
	bool wants_fields;
	Branch root;
	Match match;
	int64 capture_capacity;
	MemoryContext context;
	MemoryContext scratch; /* holds a parsed pattern until the next is parsed */
};

static ShortcutStep always_unsure[] = {{.kind = STEP_UNSURE}, {.kind = STEP_DONE}};

static Pattern
parse_node(Matcher *matcher, const SyntaxNode *source)
{
	MemoryContext caller = MemoryContextSwitchTo(matcher->scratch);

	CHECK_FOR_INTERRUPTS();
	MemoryContextReset(matcher->scratch);

	Pattern pattern = source->is_regex ? pattern_parse(syntax_node_regex(source))
									   : pattern_of_literal(source->text);

	MemoryContextSwitchTo(caller);
	return pattern;
}

/* The item that every match begins with, or NULL. */
static const PatternItem *
leading_item(const Pattern *pattern, int number)
{
	List *items = linitial(pattern->alternatives);
	const PatternItem *item = number < list_length(items) ? list_nth(items, number) : NULL;

	return list_length(pattern->alternatives) == 1 && item && item->min > 0 ? item : NULL;
}

static bool
begins_with_caret(const Pattern *pattern)
{
	return leading_item(pattern, 0) && leading_item(pattern, 0)->kind == ITEM_START;
}

static void
find_opening(Branch *branch, const Pattern *pattern)
{
	char bytes[sizeof(uint64)] = {0}, mask[sizeof(uint64)] = {0};
	int first = begins_with_caret(pattern);
	int literals = 0;

	for (int i = 0; i < (int) sizeof(uint64); i++)
	{
		const PatternItem *item = leading_item(pattern, first + i);

		if (!item || item->max != 1 ||
			!(item->kind == ITEM_BYTE || (item->kind == ITEM_CLASS && !item->members.has_others)))
			break;
		if (item->kind == ITEM_BYTE && item->byte != '\0')
		{
			bytes[i] = (char) item->byte;
			mask[i] = (char) PG_UINT8_MAX;
			literals++;
		}
	}
	branch->opening = load64(bytes);
	branch->opening_mask = load64(mask);
	if (!branch->source->is_regex && literals == list_length(linitial(pattern->alternatives)))
		branch->literal_length = literals;
}

static Branch
branch_of(const SyntaxNode *source, const Pattern *pattern)
{
	bool floats = source->anywhere && !begins_with_caret(pattern);

	Branch branch = {.source = source,
					 .child_count = source->child_count,
					 .floats = floats,
					 .literal_length = -1,
					 .shortcut = floats ? always_unsure : NULL};

	if (!floats && !pattern->is_caseless)
		find_opening(&branch, pattern);
	return branch;
}

Matcher *
matcher_create(const SyntaxNode *root)
{
	Matcher *matcher = alloc_zeroed(Matcher, 1);

	matcher->context = CurrentMemoryContext;
	matcher->scratch =
		AllocSetContextCreate(CurrentMemoryContext, "masm pattern", ALLOCSET_DEFAULT_SIZES);
	grow_array(matcher->match.captures, matcher->capture_capacity, 1);

	Pattern pattern = parse_node(matcher, root);

	matcher->root = branch_of(root, &pattern);
	return matcher;
}

void *
matcher_prepare(void *root)
{
	return matcher_create(root);
}

static void
file_by_next_byte(Matcher *matcher, Branch *parent, const Branch *child, const Pattern *pattern,
				  int32 number)
{
	const PatternItem *first = leading_item(pattern, begins_with_caret(pattern));
	int32 words = SET_WORDS(parent->child_count);
	bool possible[NO_BYTE];
	bool is_known = false;

	if (!child->floats && first && first->kind == ITEM_BYTE && !pattern->is_caseless)
	{
		set_add(parent->by_next_byte + first->byte * words, number);
		return;
	}
	if (!child->floats)
	{
		MemoryContext caller = MemoryContextSwitchTo(matcher->scratch);

		is_known = regex_first_bytes(syntax_node_regex(child->source), possible);
		MemoryContextSwitchTo(caller);
	}
	for (int byte = 0; byte <= NO_BYTE; byte++)
		if (!is_known || (byte < NO_BYTE && possible[byte]))
			set_add(parent->by_next_byte + byte * words, number);
}

static pg_noinline void
prepare_children(Matcher *matcher, Branch *parent)
{
	MemoryContext caller = MemoryContextSwitchTo(matcher->context);
	Branch *children = alloc_array(Branch, parent->child_count);
	parent->by_next_byte = alloc_zeroed(uint64, (NO_BYTE + 1) * SET_WORDS(parent->child_count));
	for (int32 i = 0; i < parent->child_count; i++)
	{
		Pattern pattern = parse_node(matcher, &parent->source->children[i]);

		children[i] = branch_of(&parent->source->children[i], &pattern);
		file_by_next_byte(matcher, parent, &children[i], &pattern, i);
	}
	parent->children = children;
	MemoryContextSwitchTo(caller);
}

static pg_noinline void
prepare_shortcut(Matcher *matcher, Branch *branch)
{
	Pattern pattern = parse_node(matcher, branch->source);

	branch->shortcut = shortcut_compile(&pattern, matcher->context);
}

static void
prepare_regex(Matcher *matcher, Branch *branch)
{
	MemoryContext caller = MemoryContextSwitchTo(matcher->context);
	Regex *regex = regex_compile(syntax_node_regex(branch->source),
								 branch->floats ? REGEX_ANYWHERE : REGEX_AT_START,
								 psprintf("node \"%s\"", branch->source->name));

	branch->group_names = alloc_array(char *, regex_group_count(regex));
	for (int group = 0; group < regex_group_count(regex); group++)
		branch->group_names[group] = regex_group_name(regex, group);
	branch->regex = regex;
	MemoryContextSwitchTo(caller);
}

static void
prepare_index(Matcher *matcher, Branch *parent)
{
	MemoryContext caller = MemoryContextSwitchTo(matcher->context);
	Literals *literals = alloc_array(Literals, parent->child_count);

	for (int32 i = 0; i < parent->child_count; i++)
	{
		Pattern pattern = parse_node(matcher, parent->children[i].source);

		literals[i] = literals_of(&pattern);
	}
	parent->index = literal_index_create(literals, parent->child_count);
	MemoryContextSwitchTo(caller);
}

static pg_noinline const uint64 *
search_index(Matcher *matcher, Branch *parent, int32 at)
{
	if (!parent->index)
		prepare_index(matcher, parent);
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
		prepare_regex(matcher, branch);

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
		prepare_shortcut(matcher, branch);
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
		prepare_children(matcher, parent);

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
		MemoryContext caller = MemoryContextSwitchTo(matcher->context);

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
		prepare_children(matcher, branch);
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
