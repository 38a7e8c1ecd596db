/* The plain text that a pattern cannot match without. It may miss some, and never invents any. */
#pragma once

#include "syntax/pattern.h"

typedef struct Literals
{
	/*
	 * A list of strings for each alternative of the pattern. A match holds all strings of some
	 * alternative, though perhaps in another ASCII case.
	 */
	List *alternatives;
} Literals;

extern Literals literals_of(const Pattern *pattern);
