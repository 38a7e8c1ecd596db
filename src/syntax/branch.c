/* Compiling a node, one part at a time. */
#include "base/base.h"

#include "base/bytes.h"
#include "base/memory.h"
#include "syntax/branch.h"

static ShortcutStep always_unsure[] = {{.kind = STEP_UNSURE}, {.kind = STEP_DONE}};

static Pattern
parse_node(const Workshop *workshop, const SyntaxNode *source)
{
	MemoryContext caller = MemoryContextSwitchTo(workshop->scratch);

	CHECK_FOR_INTERRUPTS();
	MemoryContextReset(workshop->scratch);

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

Branch
branch_create(const Workshop *workshop, const SyntaxNode *source)
{
	Pattern pattern = parse_node(workshop, source);

	return branch_of(source, &pattern);
}

static void
file_by_next_byte(const Workshop *workshop, Branch *parent, const Branch *child,
				  const Pattern *pattern, int32 number)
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
		MemoryContext caller = MemoryContextSwitchTo(workshop->scratch);

		is_known = regex_first_bytes(syntax_node_regex(child->source), possible);
		MemoryContextSwitchTo(caller);
	}
	for (int byte = 0; byte <= NO_BYTE; byte++)
		if (!is_known || (byte < NO_BYTE && possible[byte]))
			set_add(parent->by_next_byte + byte * words, number);
}

void
branch_prepare_children(const Workshop *workshop, Branch *parent)
{
	MemoryContext caller = MemoryContextSwitchTo(workshop->context);
	Branch *children = alloc_array(Branch, parent->child_count);
	parent->by_next_byte = alloc_zeroed(uint64, (NO_BYTE + 1) * SET_WORDS(parent->child_count));
	for (int32 i = 0; i < parent->child_count; i++)
	{
		Pattern pattern = parse_node(workshop, &parent->source->children[i]);

		children[i] = branch_of(&parent->source->children[i], &pattern);
		file_by_next_byte(workshop, parent, &children[i], &pattern, i);
	}
	parent->children = children;
	MemoryContextSwitchTo(caller);
}

void
branch_prepare_shortcut(const Workshop *workshop, Branch *branch)
{
	Pattern pattern = parse_node(workshop, branch->source);

	branch->shortcut = shortcut_compile(&pattern, workshop->context);
}

void
branch_prepare_regex(const Workshop *workshop, Branch *branch)
{
	MemoryContext caller = MemoryContextSwitchTo(workshop->context);
	Regex *regex = regex_compile(syntax_node_regex(branch->source),
								 branch->floats ? REGEX_ANYWHERE : REGEX_AT_START,
								 psprintf("node \"%s\"", branch->source->name));

	branch->group_names = alloc_array(char *, regex_group_count(regex));
	for (int group = 0; group < regex_group_count(regex); group++)
		branch->group_names[group] = regex_group_name(regex, group);
	branch->regex = regex;
	MemoryContextSwitchTo(caller);
}

void
branch_prepare_index(const Workshop *workshop, Branch *parent)
{
	MemoryContext caller = MemoryContextSwitchTo(workshop->context);
	Literals *literals = alloc_array(Literals, parent->child_count);

	for (int32 i = 0; i < parent->child_count; i++)
	{
		Pattern pattern = parse_node(workshop, parent->children[i].source);

		literals[i] = literals_of(&pattern);
	}
	parent->index = literal_index_create(literals, parent->child_count);
	MemoryContextSwitchTo(caller);
}
