/*
 * Greedy modularity: merges the pair of states with the greatest gain, again and again.
 *
 * A pair belongs to the state that was formed later. So a merge gives the new state all of its
 * pairs and can only take pairs from the others, whose best gains stay upper bounds.
 */
#include "base/base.h"

#include <math.h>

#include "lib/binaryheap.h"

#include "base/memory.h"
#include "compress/modularity.h"
#include "compress/ranking.h"

#define MERGED_AWAY (-1)

/* A state's best pair, when it was last looked at. */
typedef struct Offer
{
	int32 state;
	int32 formed;
	int32 partner;
	double gain;
} Offer;

typedef struct Search
{
	Flow *flow;
	double total;
	int32 *formed; /* by state: the number of its latest offer, or MERGED_AWAY */
	int64 *between;
	Offer *offers;
	int32 offer_count;
	binaryheap *best_offers;
	Ranking ranking;
} Search;

static int
compare_offers(Datum a, Datum b, void *context pg_attribute_unused())
{
	const Offer *first = (const Offer *) DatumGetPointer(a);
	const Offer *second = (const Offer *) DatumGetPointer(b);

	return first->gain != second->gain ? COMPARE(first->gain, second->gain)
									   : COMPARE(second->formed, first->formed);
}

static double
expected_between(const Search *search, int32 a, int32 b)
{
	const FlowState *states = search->flow->states;

	return 2 * (double) states[a].sections * (double) states[b].sections / search->total;
}

static void
update_offer(Search *search, Offer *offer)
{
	for_each_side(side)
		for_each_link(link, flow_links(search->flow, offer->state, side))
			if (link->state != BOUNDARY && search->formed[link->state] < offer->formed)
				search->between[link->state] += link->count;

	offer->gain = -INFINITY;
	for_each_side(side)
		for_each_link(link, flow_links(search->flow, offer->state, side))
		{
			int32 other = link->state;
			double gain;

			if (search->between[other] == 0)
				continue;
			gain = (double) search->between[other] - expected_between(search, offer->state, other);
			search->between[other] = 0;
			if (gain > offer->gain || (gain == offer->gain && other < offer->partner))
			{
				offer->gain = gain;
				offer->partner = other;
			}
		}
}

static void
add_state(Search *search, int32 state)
{
	Offer *offer = &search->offers[search->offer_count];

	CHECK_FOR_INTERRUPTS();
	offer->state = state;
	offer->formed = search->formed[state] = search->offer_count++;
	update_offer(search, offer);
	binaryheap_add(search->best_offers, PointerGetDatum(offer));
	ranking_add(&search->ranking, state);
}

static Offer
best_linked_pair(Search *search)
{
	for (;;)
	{
		Offer *offer = (Offer *) DatumGetPointer(binaryheap_first(search->best_offers));

		CHECK_FOR_INTERRUPTS();
		if (search->formed[offer->state] != offer->formed)
			binaryheap_remove_first(search->best_offers);
		else if (isinf(offer->gain) || (search->formed[offer->partner] != MERGED_AWAY &&
										search->formed[offer->partner] < offer->formed))
			return *offer;
		else
		{
			update_offer(search, offer);
			binaryheap_replace_first(search->best_offers, PointerGetDatum(offer));
		}
	}
}

/* Of pairs with no link, the two lightest states lose least. */
static Offer
best_pair(Search *search)
{
	Offer linked = best_linked_pair(search);
	Offer light = {.state = ranking_lightest(&search->ranking, 1),
				   .partner = ranking_lightest(&search->ranking, 0)};

	light.gain = -expected_between(search, light.state, light.partner);
	return linked.gain >= light.gain ? linked : light;
}

static void
begin_search(Search *search, const Matrix *matrix)
{
	Flow *flow = flow_create(matrix, NULL);

	*search = (Search){
		.flow = flow,
		.formed = alloc_array(int32, flow->size),
		.between = alloc_zeroed(int64, flow->size),
		.offers = alloc_zeroed(Offer, 2 * (int64) flow->size),
		.best_offers = binaryheap_allocate(2 * flow->size, compare_offers, NULL),
		.ranking = {.flow = flow},
	};
	for (int32 state = 0; state < flow->size; state++)
	{
		FlowState *counts = &flow->states[state];

		/* A self-loop counts once, or a chatty event would be a phase by itself. */
		counts->sections += counts->visits > counts->sections;
		search->total += (double) counts->sections;
		search->formed[state] = PG_INT32_MAX;
	}
	for (int32 state = 1; state < flow->size; state++)
		add_state(search, state);
}

Phases
find_phases(const Matrix *matrix)
{
	Phases phases = {plan_create(matrix, METHOD_PHASES), 0};
	MemoryContext scratch = new_context("masm modularity");
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	Search search;

	begin_search(&search, matrix);
	while (phases.plan->state_count > FEWEST_STATES)
	{
		Offer pair = best_pair(&search);

		if (pair.gain > 0 && phases.step_count == phases.plan->step_count)
			phases.step_count++;
		plan_merge_pair(phases.plan, pair.state, pair.partner, REASON_MODULARITY)->measure =
			pair.gain / search.total;

		ranking_remove(&search.ranking, pair.state);
		ranking_remove(&search.ranking, pair.partner);
		flow_merge(search.flow, pair.state, pair.partner);
		search.formed[pair.partner] = MERGED_AWAY;
		add_state(&search, pair.state);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	return phases;
}
