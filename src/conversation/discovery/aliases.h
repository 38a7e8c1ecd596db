/* Finds fields that may be names for one thing, because they share many values. */
#pragma once

#include "conversation/occurrences.h"

typedef struct AliasGroup
{
	int32 count;
	int32 *fields; /* ascending */
} AliasGroup;

/* Pairs of fields that share half of the smaller set of values, and groups that they connect. */
extern AliasGroup *find_aliases(const Occurrences *const *fields, int32 field_count,
								int32 *group_count);
