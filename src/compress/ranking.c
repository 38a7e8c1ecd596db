/* States in order of their sections. */
#include "base/base.h"

#include "base/memory.h"
#include "compress/ranking.h"

/* Where the state is, or belongs. */
static int32
place_of(const Ranking *ranking, int32 state)
{
	const FlowState *states = ranking->flow->states;
	int32 low = 0;
	int32 high = ranking->count;

	while (low < high)
	{
		int32 middle = low + (high - low) / 2;
		int32 other = ranking->states[middle];
		int order = COMPARE(states[other].sections, states[state].sections);

		if (order > 0 || (order == 0 && other < state))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

void
ranking_add(Ranking *ranking, int32 state)
{
	int32 place = place_of(ranking, state);

	grow_array(ranking->states, ranking->capacity, ranking->count + 1);
	memmove(ranking->states + place + 1, ranking->states + place,
			(ranking->count++ - place) * sizeof(int32));
	ranking->states[place] = state;
}

void
ranking_remove(Ranking *ranking, int32 state)
{
	int32 place = place_of(ranking, state);

	Assert(ranking->states[place] == state);
	memmove(ranking->states + place, ranking->states + place + 1,
			(--ranking->count - place) * sizeof(int32));
}
