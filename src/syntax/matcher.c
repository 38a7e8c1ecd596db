/*
 * Three filters keep most nodes from being tried: a table from the next byte to the children that
 * can begin with it, each pattern's literal prefix, and an index of the text that patterns need.
 */
#include "base/base.h"

#include "port/pg_bitutils.h"
#include "utils/builtins.h"

#include "base/bytes.h"
#include "base/memory.h"
#include "syntax/literal_index.h"
#include "syntax/matcher.h"

/* The row of the table for a line that has ended. */
#define NO_BYTE 256

/* Searching the index costs about as much as this many patterns that fail. */
#define MISSES_BEFORE_SEARCH 4

typedef struct Branch
{
	const char *prefix; /* must come next in the line */
	int32 prefix_length;
	int32 child_count;
	const char *pattern; /* NULL if the prefix is all */
	Regex *regex;
	text *event; /* of a leaf, once it has matched */

	/* Once a line has got past this node. */
	struct Branch *children;
	uint64 *by_next_byte; /* a set of children for each */
	int32 misses_allowed;
	LiteralIndex *index;
	Literals *child_literals;

	bool floats; /* it may match further on */
	char **group_names;
	const SyntaxNode *source;
} Branch;

struct Matcher
{
	Branch root;
	MemoryContext context;
	const char *line;
	const char *end;
	bool wants_fields;
	Match match;
	int64 capture_capacity;
};

static Literals
node_init(Branch *node, const SyntaxNode *source)
{
	Literals literals = {.prefix = source->text};

	*node = (Branch){.source = source, .child_count = source->child_count};
	if (source->is_regex || source->anywhere)
	{
		node->pattern = syntax_node_regex(source);
		literals = literals_of(node->pattern);
		node->floats = source->anywhere && !literals.is_anchored;
	}
	else
		literals.alternatives = list_make1(list_make1(source->text));
	node->prefix = node->floats ? "" : literals.prefix;
	node->prefix_length = (int32) strlen(node->prefix);
	return literals;
}

Matcher *
matcher_create(const SyntaxNode *root)
{
	Matcher *matcher = alloc_zeroed(Matcher, 1);

	matcher->context = CurrentMemoryContext;
	grow_array(matcher->match.captures, matcher->capture_capacity, 1);
	node_init(&matcher->root, root);
	return matcher;
}

static void
file_by_next_byte(uint64 *table, int32 words, const Branch *child, int32 number)
{
	bool possible[NO_BYTE];

	if (child->prefix_length > 0)
	{
		set_add(table + (uint8) child->prefix[0] * words, number);
		return;
	}

	bool is_known = child->pattern && !child->floats && regex_first_bytes(child->pattern, possible);

	for (int byte = 0; byte <= NO_BYTE; byte++)
		if (!is_known || (byte < NO_BYTE && possible[byte]))
			set_add(table + byte * words, number);
}

static pg_noinline void
prepare_children(Matcher *matcher, Branch *node)
{
	MemoryContext caller = MemoryContextSwitchTo(matcher->context);
	int32 words = SET_WORDS(node->child_count);
	Branch *children = alloc_array(Branch, node->child_count);
	int32 floating = 0;

	node->child_literals = alloc_array(Literals, node->child_count);
	node->by_next_byte = alloc_zeroed(uint64, (NO_BYTE + 1) * words);
	for (int32 i = 0; i < node->child_count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		node->child_literals[i] = node_init(&children[i], &node->source->children[i]);
		file_by_next_byte(node->by_next_byte, words, &children[i], i);
		floating += children[i].floats;
	}
	node->misses_allowed = floating > MISSES_BEFORE_SEARCH ? 0 : MISSES_BEFORE_SEARCH;
	node->children = children;
	MemoryContextSwitchTo(caller);
}

static pg_noinline void
prepare_regex(Matcher *matcher, Branch *node)
{
	MemoryContext caller = MemoryContextSwitchTo(matcher->context);
	Regex *regex = regex_compile(node->pattern, node->floats ? REGEX_ANYWHERE : REGEX_AT_START,
								 psprintf("node \"%s\"", node->source->name));

	node->group_names = alloc_array(char *, regex_group_count(regex));
	for (int group = 0; group < regex_group_count(regex); group++)
		node->group_names[group] = regex_group_name(regex, group);
	node->regex = regex;
	MemoryContextSwitchTo(caller);
}

static pg_noinline const uint64 *
search_index(Matcher *matcher, Branch *node, const char *rest)
{
	if (!node->index)
	{
		MemoryContext caller = MemoryContextSwitchTo(matcher->context);

		node->index = literal_index_create(node->child_literals, node->child_count);
		MemoryContextSwitchTo(caller);
	}
	return literal_index_search(node->index, rest, (int32) (matcher->end - rest));
}

static pg_noinline void
keep_captures(Matcher *matcher, const Branch *node, const char *subject)
{
	Match *match = &matcher->match;
	int32 offset = (int32) (subject - matcher->line);
	int group_count = regex_group_count(node->regex);
	Span span;

	grow_array(match->captures, matcher->capture_capacity, match->capture_count + group_count);
	for (int group = 0; group < group_count; group++)
		if (regex_group(node->regex, group, &span))
			match->captures[match->capture_count++] =
				(Capture){node->group_names[group], {offset + span.start, offset + span.end}};
}

static inline bool
has_prefix(const Matcher *matcher, const Branch *node, const char *rest)
{
	return node->prefix_length <= matcher->end - rest &&
		   bytes_equal(rest, node->prefix, node->prefix_length);
}

/* What a node whose prefix is there leaves of the line, or NULL if it does not match. */
static inline const char *
consume(Matcher *matcher, Branch *node, const char *rest)
{
	if (!node->pattern)
		return rest + node->prefix_length;
	if (unlikely(!node->regex))
		prepare_regex(matcher, node);

	int32 taken = regex_match(node->regex, rest, (int32) (matcher->end - rest));

	if (taken < 0)
		return NULL;
	if (matcher->wants_fields)
		keep_captures(matcher, node, rest);
	return rest + taken;
}

static Branch *find_leaf(Matcher *matcher, Branch *parent, const char *rest);

/* The leaf at or under a node whose prefix is there, or NULL. */
static pg_attribute_always_inline Branch *
try_node(Matcher *matcher, Branch *node, const char *rest)
{
	int32 capture_count = matcher->match.capture_count;
	const char *left = consume(matcher, node, rest);

	if (!left)
		return NULL;

	Branch *leaf = node->child_count == 0 ? node : find_leaf(matcher, node, left);

	if (!leaf)
		matcher->match.capture_count = capture_count;
	else if (matcher->wants_fields)
		matcher->match.has_pairs |= node->source->has_pairs;
	return leaf;
}

/* MAX_SYNTAX_DEPTH of these small frames fit in the slack that the server leaves on its stack. */
static Branch *
find_leaf(Matcher *matcher, Branch *parent, const char *rest)
{
	if (unlikely(!parent->children))
		prepare_children(matcher, parent);

	int32 words = SET_WORDS(parent->child_count);
	const uint64 *candidates =
		parent->by_next_byte + (rest < matcher->end ? (uint8) *rest : NO_BYTE) * words;
	int32 misses_left = parent->misses_allowed;
	const uint64 *found = NULL;

	for (int32 word = 0; word < words; word++)
	{
		uint64 bits = found ? candidates[word] & found[word] : candidates[word];

		while (bits)
		{
			if (unlikely(misses_left == 0) && !found)
			{
				found = search_index(matcher, parent, rest);
				bits &= found[word];
				continue;
			}

			Branch *child = &parent->children[word * 64 + pg_rightmost_one_pos64(bits)];

			bits &= bits - 1;
			if (!has_prefix(matcher, child, rest))
				continue;

			Branch *leaf = try_node(matcher, child, rest);

			if (leaf)
				return leaf;
			misses_left--;
		}
	}
	return NULL;
}

static inline void
begin_line(Matcher *matcher, const char *line, int32 length, bool wants_fields)
{
	matcher->line = line;
	matcher->end = line + length;
	matcher->wants_fields = wants_fields;
}

static inline Branch *
leaf_of_line(Matcher *matcher)
{
	Branch *root = &matcher->root;

	return has_prefix(matcher, root, matcher->line) ? try_node(matcher, root, matcher->line) : NULL;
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
explain_node(Matcher *matcher, Branch *node, const char *rest, int depth, ReportAttempt report,
			 void *context)
{
	const char *left =
		node->pattern || has_prefix(matcher, node, rest) ? consume(matcher, node, rest) : NULL;

	check_stack_depth();
	report(context, node->source, depth,
		   (Span){(int32) (rest - matcher->line), left ? (int32) (left - matcher->line) : -1});
	if (!left || node->child_count == 0)
		return left != NULL;
	if (!node->children)
		prepare_children(matcher, node);
	for (int32 i = 0; i < node->child_count; i++)
		if (explain_node(matcher, &node->children[i], left, depth + 1, report, context))
			return true;
	return false;
}

void
matcher_explain(Matcher *matcher, const char *line, int32 length, ReportAttempt report,
				void *context)
{
	begin_line(matcher, line, length, false);
	explain_node(matcher, &matcher->root, line, 0, report, context);
}
