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

/* The terms of one merge's cost. */
typedef struct Price
{
	double shortcuts;
	double chance; /* products of sections */
	double bits;   /* of log-likelihood lost */
} Price;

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

/* Each of the two gains the other's links with third states. Returns the partner's self-loop. */
static inline Cell
price_side(const Risk *risk, int32 partner, Side side, Price *price)
{
	const Cell *cells = risk->cells[side];
	double new_to_partner = risk->reach[side];
	double new_to_state = 0;
	double shortcuts = 0;
	double bits = 0;
	Cell loop = {0};

	if (cells[partner].count > 0)
		new_to_partner -= sections_of(risk, partner);
	for_each_link(link, flow_links(risk->flow, partner, side))
	{
		const Cell *cell = &cells[link->state];

		if (link->state == partner)
			loop = (Cell){link->count, link->weight};
		else if (link->state == risk->state)
			continue;
		else if (link->count == 0)
			shortcuts += cell->count > 0 ? link->weight : 0;
		else if (cell->count == 0)
		{
			shortcuts += cell->shortcuts;
			new_to_state += sections_of(risk, link->state);
		}
		else
		{
			new_to_partner -= sections_of(risk, link->state);
			bits += information_of_pooling(link->count, cell->count);
		}
	}
	price->shortcuts += shortcuts;
	price->bits -= bits;
	price->chance +=
		new_to_partner * sections_of(risk, partner) + new_to_state * sections_of(risk, risk->state);
	return loop;
}

/* The four links among the two become one self-loop. */
static void
price_loop(const Risk *risk, int32 partner, Cell partner_loop, Price *price)
{
	double own = sections_of(risk, risk->state);
	double other = sections_of(risk, partner);
	Cell cells[] = {risk->cells[SIDE_OUT][risk->state], risk->cells[SIDE_OUT][partner],
					risk->cells[SIDE_IN][partner], partner_loop};
	double chances[] = {own * own, own * other, own * other, other * other};
	int64 count = cells[0].count + cells[1].count + cells[2].count + cells[3].count;

	if (count == 0)
		return;
	price->bits -= information(count);
	for (Size i = 0; i < lengthof(cells); i++)
	{
		price->bits += information(cells[i].count);
		if (cells[i].count == 0)
		{
			price->shortcuts += cells[i].shortcuts;
			price->chance += chances[i];
		}
	}
}

double
risk_of_merge(const Risk *risk, int32 partner)
{
	const FlowState *states = risk->flow->states;
	Price price = {
		.bits = 2 * information_of_pooling(states[risk->state].visits, states[partner].visits)};

	price_side(risk, partner, SIDE_OUT, &price);
	price_loop(risk, partner, price_side(risk, partner, SIDE_IN, &price), &price);
	return (price.shortcuts + price.chance / risk->sections) / risk->sections +
		   LIKELIHOOD_WEIGHT * price.bits / risk->visits;
}
