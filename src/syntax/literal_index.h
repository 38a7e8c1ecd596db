/* Tells, in one pass over a line, which of many patterns have their literal text in it. */
#pragma once

#include "syntax/literals.h"

typedef struct LiteralIndex LiteralIndex;

/* Sets of patterns are arrays of words, with a bit for each. */
#define SET_WORDS(count) (((count) + 63) / 64)

static inline void
set_add(uint64 *set, int32 member)
{
	set[member / 64] |= UINT64CONST(1) << member % 64;
}

extern LiteralIndex *literal_index_create(const Literals *patterns, int32 count);

/* The patterns that may match the text. The set is valid until the index's next search. */
extern const uint64 *literal_index_search(LiteralIndex *index, const char *text, int32 length);
