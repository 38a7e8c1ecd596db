/* A syntax node as the matcher uses it. Each part is made when a line first needs it. */
#pragma once

#include "base/regex.h"
#include "syntax/literal_index.h"
#include "syntax/shortcut.h"
#include "syntax/syntax.h"

/* The row of the table for a line that has ended. */
#define NO_BYTE 256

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

typedef struct Workshop
{
	MemoryContext context; /* holds what is made */
	MemoryContext scratch; /* holds a parsed pattern until the next is parsed */
} Workshop;

extern Branch branch_create(const Workshop *workshop, const SyntaxNode *source);
extern void branch_prepare_children(const Workshop *workshop, Branch *parent);
extern void branch_prepare_shortcut(const Workshop *workshop, Branch *branch);
extern void branch_prepare_regex(const Workshop *workshop, Branch *branch);
extern void branch_prepare_index(const Workshop *workshop, Branch *parent);
