/*
 * What a merge costs.
 *
 * A mutation joins two sections that were apart: a deletion by a shortcut, a swap almost at
 * random. So the risk of allowing A to B is (shortcuts(A, B) + sections(A) sections(B) / T) / T,
 * where T counts all sections. A merge costs the risks of the pairs that it newly allows.
 */
#include "base/base.h"

#include <math.h>

#include "base/memory.h"
#include "compress/risk.h"

/* The price of one bit an event. It settles close calls in favour of states that behave alike. */
#define LIKELIHOOD_WEIGHT 0.1
#define TABULATED_COUNTS 4096

/* The links among two states: from each to itself and to the other. */
#define AMONG_TWO 4

/* The considered state's link with another. */
typedef struct Cell
{
	int64 count;
	double shortcuts;
} Cell;

struct Risk
{
	const Flow *flow;
	double sections;
	double visits;

	int32 state;
	Cell *cells[2];  /* by Side and state */
	double reach[2]; /* by Side: the sections of the other states that its traces link it with */
	int32 *filled;   /* the states whose cells are not zero */
	int32 filled_count;
};

static double tabulated[TABULATED_COUNTS];

/* count log2(count) */
static inline double
information(int64 count)
{
	return count < TABULATED_COUNTS ? tabulated[count] : (double) count * log2((double) count);
}

static inline double
information_of_pooling(int64 a, int64 b)
{
	return information(a + b) - information(a) - information(b);
}

Risk *
risk_create(const Flow *flow)
{
	Risk *risk = alloc_zeroed(Risk, 1);

	if (tabulated[TABULATED_COUNTS - 1] == 0)
		for (int count = 1; count < TABULATED_COUNTS; count++)
			tabulated[count] = count * log2(count);

	risk->flow = flow;
	for (int32 state = 0; state < flow->size; state++)
	{
		risk->sections += (double) flow->states[state].sections;
		risk->visits += (double) flow->states[state].visits;
	}
	for_each_side(side)
		risk->cells[side] = alloc_zeroed(Cell, flow->size);
	risk->filled = alloc_array(int32, 2 * (int64) flow->size);
	return risk;
}

static inline double
sections_of(const Risk *risk, int32 state)
{
	return (double) risk->flow->states[state].sections;
}

void
risk_consider(Risk *risk, int32 state)
{
	while (risk->filled_count > 0)
	{
		int32 other = risk->filled[--risk->filled_count];

		risk->cells[SIDE_OUT][other] = risk->cells[SIDE_IN][other] = (Cell){0};
	}
	risk->state = state;
	for_each_side(side)
	{
		risk->reach[side] = 0;
		for_each_link(link, flow_links(risk->flow, state, side))
		{
			risk->cells[side][link->state] = (Cell){link->count, link->weight};
			risk->filled[risk->filled_count++] = link->state;
			if (link->count > 0 && link->state != state)
				risk->reach[side] += sections_of(risk, link->state);
		}
	}
}

/*
 * Each of the two gains the other's links with third states. Returns their risk times T, and sets
 * the partner's self-loop.
 */
static double
risk_of_side(const Risk *risk, int32 partner, Side side, Cell *loop)
{
	const Cell *cells = risk->cells[side];
	double new_to_partner = risk->reach[side];
	double new_to_state = 0;
	double shortcuts = 0;

	if (cells[partner].count > 0)
		new_to_partner -= sections_of(risk, partner);
	for_each_link(link, flow_links(risk->flow, partner, side))
	{
		const Cell *cell = &cells[link->state];

		/* Which of them has the link is unpredictable, so these multiply rather than branch. */
		double state_has = cell->count > 0;
		double partner_has = link->count > 0;
		double sections = partner_has * sections_of(risk, link->state);

		if (unlikely(link->state == partner))
			*loop = (Cell){link->count, link->weight};
		else if (likely(link->state != risk->state))
		{
			shortcuts += state_has * (1 - partner_has) * link->weight +
						 partner_has * (1 - state_has) * cell->shortcuts;
			new_to_state += (1 - state_has) * sections;
			new_to_partner -= state_has * sections;
		}
	}
	return shortcuts + (new_to_partner * sections_of(risk, partner) +
						new_to_state * sections_of(risk, risk->state)) /
						   risk->sections;
}

/* The four links among the two become one self-loop. Returns its risk times T. */
static double
risk_of_loop(const Risk *risk, int32 partner, const Cell *among)
{
	double own = sections_of(risk, risk->state);
	double other = sections_of(risk, partner);
	double products[AMONG_TWO] = {own * own, own * other, own * other, other * other};
	double total = 0;
	bool allowed = false;

	for (int i = 0; i < AMONG_TWO; i++)
	{
		if (among[i].count > 0)
			allowed = true;
		else
			total += among[i].shortcuts + products[i] / risk->sections;
	}
	return allowed ? total : 0;
}

/* The log-likelihood that the merge loses, which is never negative. */
static double
bits_lost(const Risk *risk, int32 partner, const Cell *among)
{
	const FlowState *states = risk->flow->states;
	double bits = 2 * information_of_pooling(states[risk->state].visits, states[partner].visits);
	int64 loop = 0;

	for_each_side(side)
		for_each_link(link, flow_links(risk->flow, partner, side))
		{
			int64 count = risk->cells[side][link->state].count;

			if (Min(count, link->count) > 0 && link->state != partner && link->state != risk->state)
				bits -= information_of_pooling(link->count, count);
		}
	for (int i = 0; i < AMONG_TWO; i++)
	{
		bits += information(among[i].count);
		loop += among[i].count;
	}
	return bits - information(loop);
}

double
risk_of_merge(const Risk *risk, int32 partner, double enough)
{
	Cell among[AMONG_TWO] = {risk->cells[SIDE_OUT][risk->state], risk->cells[SIDE_OUT][partner],
							 risk->cells[SIDE_IN][partner]};
	double cost = 0;

	for_each_side(side)
	{
		cost += risk_of_side(risk, partner, side, &among[AMONG_TWO - 1]) / risk->sections;
		if (cost >= enough)
			return cost;
	}
	cost += risk_of_loop(risk, partner, among) / risk->sections;
	if (cost >= enough)
		return cost;
	return cost + LIKELIHOOD_WEIGHT * bits_lost(risk, partner, among) / risk->visits;
}
