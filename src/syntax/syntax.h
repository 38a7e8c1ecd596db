/* The syntax type: a tree of literal and regex nodes whose leaves name events. */
#pragma once

#include "value/value.h"

#define MAX_SYNTAX_DEPTH 1000
#define MAX_SYNTAX_CHILDREN 100000

typedef struct SyntaxNode
{
	char *name;
	char *text; /* a literal, or a pattern that may hold grok names */
	bool is_regex;
	bool anywhere;  /* it need not match right after its parent */
	bool has_pairs; /* the line is a record, whose keys and values are fields */
	int64 count;    /* of the lines that it was learned from, or 0 */
	char *sample;   /* one of those lines, or NULL */
	struct SyntaxNode *children;
	int32 child_count;
	int64 child_capacity;
} SyntaxNode;

extern const ValueType syntax_type;

/* A root that takes nothing from the line, so that its children are a plain list of rules. */
extern SyntaxNode *syntax_create_list(void);
extern bool syntax_is_list(const SyntaxNode *node);

/* Returns the parent's copy, which moves when the next child is added. */
extern SyntaxNode *syntax_add_child(SyntaxNode *parent, SyntaxNode child);

/* Refuses a node that has no name or a bad pattern. */
extern void syntax_check_node(const SyntaxNode *node);

/* Refuses a tree that could not be read back. */
extern void syntax_check_depth(const SyntaxNode *root);

/* The node as PCRE2 reads it. */
extern char *syntax_node_regex(const SyntaxNode *node);

/* Appends a pattern that matches just this text. */
extern void append_escaped(StringInfo pattern, const char *text, Size length);
