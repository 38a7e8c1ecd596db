/* Building, checking, reading and writing a syntax tree. */
#include "base/base.h"

#include "mb/pg_wchar.h"

#include "base/memory.h"
#include "syntax/grok.h"
#include "syntax/syntax.h"

SyntaxNode *
syntax_create_list(void)
{
	SyntaxNode *root = palloc(sizeof(SyntaxNode));

	*root = (SyntaxNode){.name = "rules", .text = ""};
	return root;
}

bool
syntax_is_list(const SyntaxNode *node)
{
	return node->text[0] == '\0' && node->child_count > 0 && !node->has_pairs;
}

SyntaxNode *
syntax_add_child(SyntaxNode *parent, SyntaxNode child)
{
	if (parent->child_count >= MAX_SYNTAX_CHILDREN)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("node \"%s\" has more than %d children", parent->name, MAX_SYNTAX_CHILDREN),
				errhint("Let one pattern stand for the lines that differ only in a value."));
	grow_array(parent->children, parent->child_capacity, parent->child_count + 1);
	parent->children[parent->child_count] = child;
	return &parent->children[parent->child_count++];
}

void
append_escaped(StringInfo pattern, const char *text, Size length)
{
	for (Size i = 0; i < length; i++)
	{
		if (strchr("\\^$.|?*+()[]{}", text[i]))
			appendStringInfoChar(pattern, '\\');
		appendStringInfoChar(pattern, text[i]);
	}
}

static __attribute__((noreturn)) void
refuse_pattern(const SyntaxNode *node, const RegexFault *fault)
{
	int offset = pg_mbcliplen(node->text, (int) strlen(node->text), fault->offset);

	ereport(ERROR, errcode(ERRCODE_INVALID_REGULAR_EXPRESSION),
			errmsg("node \"%s\" has a bad pattern: %s at offset %d", node->name, fault->message,
				   pg_mbstrlen_with_len(node->text, offset)),
			errdetail("The pattern is: %s", node->text),
			errhint("Patterns are PCRE2 regular expressions, which may hold grok names."));
}

char *
syntax_node_regex(const SyntaxNode *node)
{
	StringInfoData pattern;
	RegexFault fault;

	initStringInfo(&pattern);
	if (!node->is_regex)
		append_escaped(&pattern, node->text, strlen(node->text));
	else if (!grok_expand(node->text, &pattern, &fault))
		refuse_pattern(node, &fault);
	return pattern.data;
}

void
syntax_check_node(const SyntaxNode *node)
{
	if (node->name[0] == '\0')
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the node that matches \"%s\" has an empty name", node->text),
				errhint("Give each node a name. A leaf's name is its event."));
	if (strlen(node->text) > MAX_PATTERN_BYTES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("node \"%s\" is longer than %d bytes", node->name, MAX_PATTERN_BYTES),
				errhint("A leaf need not reach the end of the line, so match only its start."));
	if (!node->is_regex && !node->anywhere)
		return;

	char *pattern = syntax_node_regex(node);
	RegexFault fault;

	if (!regex_check(pattern, &fault))
	{
		fault.offset = node->is_regex ? grok_source_offset(node->text, fault.offset) : 0;
		refuse_pattern(node, &fault);
	}
	pfree(pattern);
}

static void
check_level(const SyntaxNode *node, int depth)
{
	check_stack_depth();
	if (depth > MAX_SYNTAX_DEPTH)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("node \"%s\" is more than %d levels deep", node->name, MAX_SYNTAX_DEPTH),
				errhint("Join each chain of nodes into one pattern."));
	for (int32 i = 0; i < node->child_count; i++)
		check_level(&node->children[i], depth + 1);
}

void
syntax_check_depth(const SyntaxNode *root)
{
	check_level(root, 1);
}

/* Tells which node the reader's errors are about. */
static void
name_node(void *argument)
{
	const SyntaxNode *node = *(SyntaxNode **) argument;

	if (node->name)
		errcontext("in node \"%s\" of the syntax", node->name);
}

static bool
read_flag(Reader *reader, const char *key)
{
	return read_has(reader, key) && read_bool(reader, key);
}

static void
read_node(Reader *reader, SyntaxNode *node, SyntaxNode **current)
{
	check_stack_depth();
	node->name = read_string(reader, "name");
	*current = node;
	node->text = read_string(reader, "syntax");
	node->is_regex = read_bool(reader, "isRegex");
	node->anywhere = read_flag(reader, "anywhere");
	node->has_pairs = read_flag(reader, "pairs");
	node->count = read_has(reader, "count") ? read_int(reader, "count", 0, PG_INT64_MAX) : 0;
	node->sample = read_has(reader, "sample") ? read_string(reader, "sample") : NULL;

	/* Patterns were checked before they were stored, and are again when a line first needs them. */
	if (reader->form != FORM_STORED)
		syntax_check_node(node);
	if (!read_has(reader, "children"))
		return;

	int32 child_count = read_list_begin(reader, "children", MAX_SYNTAX_CHILDREN);

	for (int32 i = 0; i < child_count; i++)
	{
		read_record_begin(reader, NULL);
		read_node(reader, syntax_add_child(node, (SyntaxNode){0}), current);
		read_record_end(reader);
		*current = node;
	}
	read_list_end(reader);
}

static void *
read_syntax(Reader *reader)
{
	SyntaxNode *root = alloc_zeroed(SyntaxNode, 1);
	SyntaxNode *current = root;
	ErrorContextCallback context = {error_context_stack, name_node, (void *) &current};

	error_context_stack = &context;
	read_node(reader, root, &current);
	error_context_stack = context.previous;
	syntax_check_depth(root);
	return root;
}

static void
write_flag(Writer *writer, const char *key, bool is_set)
{
	if (write_has(writer, is_set))
		write_bool(writer, key, true);
}

static void
write_node(Writer *writer, const void *value)
{
	const SyntaxNode *node = value;

	check_stack_depth();
	write_string(writer, "name", node->name);
	write_string(writer, "syntax", node->text);
	write_bool(writer, "isRegex", node->is_regex);
	write_flag(writer, "anywhere", node->anywhere);
	write_flag(writer, "pairs", node->has_pairs);
	if (write_has(writer, node->count > 0))
		write_int(writer, "count", node->count);
	if (write_has(writer, node->sample != NULL))
		write_string(writer, "sample", node->sample);
	write_has(writer, true);
	write_list_begin(writer, "children", node->child_count);
	for (int32 i = 0; i < node->child_count; i++)
	{
		write_record_begin(writer, NULL);
		write_node(writer, &node->children[i]);
		write_record_end(writer);
	}
	write_list_end(writer);
}

const ValueType syntax_type = {
	.name = "syntax", .version = 1, .read = read_syntax, .write = write_node};
