/* States in order of their sections. */
#include "base/base.h"

#include "base/memory.h"
#include "base/search.h"
#include "compress/ranking.h"

static bool
comes_before(const Ranking *ranking, int32 a, int32 b)
{
	const FlowState *states = ranking->flow->states;

	return states[a].sections != states[b].sections ? states[a].sections > states[b].sections
													: a < b;
}

/* Where the state is, or belongs. */
static int32
place_of(const Ranking *ranking, int32 state)
{
	return first_where(i, 0, ranking->count, !comes_before(ranking, ranking->states[i], state));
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
