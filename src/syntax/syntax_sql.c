/* The SQL functions that turn a table of rules into a syntax, and a syntax into such a table. */
#include "base/base.h"

#include "base/rows.h"
#include "syntax/syntax.h"

VALUE_IO_FUNCTIONS(syntax);

SQL_FUNCTION(masm_syntax_agg_step)
{
	MemoryContext context = aggregate_context(fcinfo);

	if (PG_ARGISNULL(1) || PG_ARGISNULL(2))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				PG_ARGISNULL(1)
					? errmsg("a rule's event is NULL")
					: errmsg("the pattern of rule \"%s\" is NULL", string_argument(fcinfo, 1)),
				errhint("Leave such rules out with WHERE or FILTER."));

	SyntaxNode rule = {.name = string_argument(fcinfo, 1),
					   .text = string_argument(fcinfo, 2),
					   .is_regex = true,
					   .anywhere = true};

	syntax_check_node(&rule);

	MemoryContext caller = MemoryContextSwitchTo(context);
	SyntaxNode *rules =
		PG_ARGISNULL(0) ? syntax_create_list() : (SyntaxNode *) PG_GETARG_POINTER(0);

	rule.name = pstrdup(rule.name);
	rule.text = pstrdup(rule.text);
	syntax_add_child(rules, rule);
	MemoryContextSwitchTo(caller);
	PG_RETURN_POINTER(rules);
}

SQL_FUNCTION(masm_syntax_agg_final)
{
	aggregate_context(fcinfo);
	return value_pack(&syntax_type, PG_GETARG_POINTER(0));
}

/* Extends a pattern that may match anywhere, as a rule's does, by one more node. */
static void
append_node(StringInfo pattern, const SyntaxNode *node)
{
	bool is_first = pattern->len == 0;
	bool is_leaf = node->child_count == 0;

	if (node->text[0] == '\0')
		return;
	if (is_first && is_leaf && node->anywhere && node->is_regex)
	{
		appendStringInfoString(pattern, node->text);
		return;
	}
	if (is_first)
		appendStringInfoChar(pattern, '^');

	/* A node keeps its first match, as an atomic group does. */
	bool is_grouped = node->anywhere || (node->is_regex && (!is_leaf || strchr(node->text, '|')));
	bool begins_with_caret = node->is_regex && node->text[0] == '^';

	if (is_grouped)
		appendStringInfoString(pattern, node->anywhere && !begins_with_caret ? "(?>.*?(?:" : "(?>");
	if (node->is_regex)
		appendStringInfoString(pattern, node->text + begins_with_caret);
	else
		append_escaped(pattern, node->text, strlen(node->text));
	if (is_grouped)
		appendStringInfoString(pattern, node->anywhere && !begins_with_caret ? "))" : ")");
}

static void
put_leaves(Rows *rows, const SyntaxNode *node, StringInfo pattern, int32 *priority)
{
	int length_above = pattern->len;

	check_stack_depth();
	append_node(pattern, node);
	for (int32 i = 0; i < node->child_count; i++)
		put_leaves(rows, &node->children[i], pattern, priority);
	if (node->child_count == 0)
	{
		put_int32(rows, ++*priority);
		put_text(rows, node->name);
		put_text(rows, pattern->data);
		if (node->count > 0)
			put_int64(rows, node->count);
		else
			put_null(rows);
		put_text(rows, node->sample);
		rows_end(rows);
	}
	pattern->len = length_above;
	pattern->data[length_above] = '\0';
}

SQL_FUNCTION(masm_templates)
{
	int32 priority = 0;

	put_leaves(rows_begin(fcinfo), value_unpack(&syntax_type, PG_GETARG_DATUM(0)), makeStringInfo(),
			   &priority);
	return (Datum) 0;
}
