/* The plain text that a pattern cannot match without. It may miss some, and never invents any. */
#pragma once

#include "nodes/pg_list.h"

typedef struct Literals
{
	bool is_anchored; /* the pattern begins with ^ */
	char *prefix;     /* every match begins with it; may be empty */

	/*
	 * A list of strings for each alternative of the pattern. A match holds all strings of some
	 * alternative, though perhaps in another ASCII case. NIL if nothing is known.
	 */
	List *alternatives;
} Literals;

/* The pattern is valid, and holds no grok names. */
extern Literals literals_of(const char *pattern);
