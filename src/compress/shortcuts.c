/*
 * Estimates which new transitions appear when a trace loses a section.
 *
 * An event has a shortcut for each pair of a way in and a way out, which for a hub is the square
 * of the event types. So each event gets a share of a budget, and spends it on its busiest ways.
 */
#include "base/base.h"

#include <math.h>

#include "base/memory.h"
#include "compress/shortcuts.h"

/* The budget is this or the number of transitions, whichever is greater. */
#define LEAST_BUDGET 200000

/* An event's transitions on one side, without its self-loop. */
typedef struct Ways
{
	Link *items; /* busiest first */
	int32 count;
} Ways;

static int
busiest_first(const void *a, const void *b, void *context pg_attribute_unused())
{
	const Link *first = a;
	const Link *second = b;

	return first->count != second->count ? COMPARE(second->count, first->count)
										 : COMPARE(first->state, second->state);
}

static Ways
sorted_ways(const Flow *flow, int32 event, Side side)
{
	const Links *links = flow_links(flow, event, side);
	Ways ways = {alloc_array(Link, links->count), 0};

	for_each_link(link, links)
		if (link->state != event)
			ways.items[ways.count++] = *link;
	qsort_interruptible(ways.items, ways.count, sizeof(Link), busiest_first, NULL);
	return ways;
}

/*
 * Returns the ways out that the event's shortcuts take. The ways in that they take are marked in
 * the flow, by a weight on the source's side only.
 */
static Ways
choose_ways(Flow *flow, int32 event, double budget_per_link)
{
	Ways in = sorted_ways(flow, event, SIDE_IN);
	Ways out = sorted_ways(flow, event, SIDE_OUT);
	double budget = budget_per_link * (in.count + out.count);

	in.count = (int32) Min(in.count, ceil(Max(sqrt(budget), budget / out.count)));
	out.count = (int32) Min(out.count, ceil(budget / in.count));
	for (int32 i = 0; i < in.count; i++)
		flow_links(flow, in.items[i].state, SIDE_OUT)->items[in.items[i].twin].weight = 1;
	pfree(in.items);
	out.items = repalloc(out.items, out.count * sizeof(Link));
	return out;
}

static void
add_shortcuts_from(Flow *flow, int32 source, const Ways *onward, Link *marked)
{
	int32 marked_count = 0;

	for_each_link(link, flow_links(flow, source, SIDE_OUT))
		if (link->weight > 0)
		{
			marked[marked_count++] = *link;
			link->weight = 0;
		}

	flow_focus(flow, source, SIDE_OUT);
	for (int32 i = 0; i < marked_count; i++)
	{
		int32 skipped = marked[i].state;
		double share = (double) marked[i].count / (double) flow->states[skipped].sections;

		CHECK_FOR_INTERRUPTS();
		for_each_link(way, &onward[skipped])
			flow_add(flow, way->state, 0, share * (double) way->count);
	}
}

void
add_shortcuts(Flow *flow)
{
	Ways *onward = alloc_zeroed(Ways, flow->size);
	Link *marked = alloc_array(Link, flow->size);
	double transitions = 0;

	for (int32 state = 0; state < flow->size; state++)
		transitions += flow_links(flow, state, SIDE_OUT)->count;
	for (int32 event = 1; event < flow->size; event++)
	{
		CHECK_FOR_INTERRUPTS();
		onward[event] = choose_ways(flow, event, Max(LEAST_BUDGET / transitions, 1) / 2);
	}
	for (int32 source = 0; source < flow->size; source++)
		add_shortcuts_from(flow, source, onward, marked);
}
