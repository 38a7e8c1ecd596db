/* States in order of their sections, so that the lightest are at hand. */
#pragma once

#include "compress/flow.h"

/* Start from one that is zero but for its flow. Remove a state before its sections change. */
typedef struct Ranking
{
	const Flow *flow;
	int32 *states; /* heaviest first, since most changes are at the light end */
	int32 count;
	int64 capacity;
} Ranking;

extern void ranking_add(Ranking *ranking, int32 state);
extern void ranking_remove(Ranking *ranking, int32 state);

/* Place 0 is the lightest. */
static inline int32
ranking_lightest(const Ranking *ranking, int32 place)
{
	Assert(ranking->states && place < ranking->count);
	return ranking->states[ranking->count - 1 - place];
}
