/* Finds the rules on how often one event occurs in a trace. */
#include "base/base.h"

#include "base/intmap.h"
#include "base/progress.h"
#include "base/sort.h"
#include "incident/bag.h"
#include "incident/mining.h"

/* A count that varies freely must pass its usual top by at least this factor to be an anomaly. */
#define MIN_HEADROOM 3

/* How many traces hold an event a given number of times. */
typedef struct Bar
{
	int32 event;
	int32 count;
	int64 traces;
} Bar;

/* The bars of one event, by rising count. */
typedef struct Histogram
{
	const Bar *bars;
	int32 size;
	int64 traces;
} Histogram;

/* Ordered by event and count, and closed by a bar for BOUNDARY. */
static Bar *
count_bars(const Traces *traces)
{
	Bag bag = bag_create(traces->events.count);
	IntMap *ids = intmap_create();
	int64 *heights = NULL;
	int64 capacity = 0;

	grow_array(heights, capacity, 1);
	for (int32 v = 0; v < traces->variant_count; v++)
	{
		const Variant *variant = &traces->variants[v];

		tick_progress("counting events", v, traces->variant_count);
		bag_fill(&bag, variant->events, variant->length);
		for (int32 i = 0; i < bag.size; i++)
		{
			int32 id = intmap_id(ids, pair_key(bag.events[i], bag.counts[bag.events[i]]));

			grow_array(heights, capacity, id + 1);
			heights[id] += variant->count;
		}
	}

	uint64 *keys = alloc_array(uint64, ids->count);
	Bar *bars = alloc_zeroed(Bar, ids->count + 1);

	for (int32 i = 0; i < ids->count; i++)
		keys[i] = ids->keys[i];
	sort_uint64(keys, ids->count);
	for (int32 i = 0; i < ids->count; i++)
		bars[i] =
			(Bar){pair_first(keys[i]), pair_second(keys[i]), heights[intmap_find(ids, keys[i])]};
	return bars;
}

/* Whether most traces that have the event have it this often, and next to none go beyond. */
static bool
is_fixed_count(Histogram histogram, Bar bar, int64 beyond)
{
	return bar.traces > histogram.traces / 2 && is_sharp_bound(bar.traces, beyond);
}

/* A fixed count, or else just that the event occurs. The bound is 0 if there is none. */
static Rule
lower_bound(Histogram histogram, int64 all_traces, int64 tolerance)
{
	int64 below = all_traces - histogram.traces;
	Rule rule = {RULE_AT_LEAST, .bound = below <= tolerance, .support = all_traces,
				 .exceptions = below};

	for (int32 i = 0; i < histogram.size && below <= tolerance; i++)
	{
		if (is_fixed_count(histogram, histogram.bars[i], below))
		{
			rule.bound = histogram.bars[i].count;
			rule.exceptions = below;
		}
		below += histogram.bars[i].traces;
	}
	return rule;
}

/* The lowest count that at most `traces` traces exceed. */
static int32
count_exceeded_by(Histogram histogram, int64 traces)
{
	int32 i = histogram.size - 1;

	for (; i > 0 && histogram.bars[i].traces <= traces; i--)
		traces -= histogram.bars[i].traces;
	return histogram.bars[i].count;
}

/* On a log scale, as far above the usual top as that is above the median. */
static int32
fence(Histogram histogram, int64 tolerance)
{
	int64 top = count_exceeded_by(histogram, Min(tolerance, histogram.traces / MIN_SUPPORT));
	int64 median = count_exceeded_by(histogram, histogram.traces / 2);

	return (int32) Min(Max(top * MIN_HEADROOM, top * top / median), PG_INT32_MAX);
}

/* A fixed count, or else a fence far out in the tail. */
static Rule
upper_bound(Histogram histogram, int64 tolerance)
{
	Rule rule = {RULE_AT_MOST, .bound = fence(histogram, tolerance), .support = histogram.traces};
	int64 above = 0;

	for (int32 i = histogram.size - 1; i >= 0 && above <= tolerance; i--)
	{
		Bar bar = histogram.bars[i];

		if (bar.count > rule.bound)
			rule.exceptions = above + bar.traces;
		else if (is_fixed_count(histogram, bar, above))
		{
			rule.bound = bar.count;
			rule.exceptions = above;
		}
		above += bar.traces;
	}
	return rule;
}

/* Returns the rule's bound. */
static int32
add_if_bounded(Profile *profile, int32 event, Rule rule)
{
	rule.event = event;
	if (rule.bound > 0)
		profile_add_rule(profile, rule);
	return rule.bound;
}

EventUse *
mine_count_rules(Profile *profile, const Traces *traces, int64 tolerance)
{
	EventUse *uses = alloc_zeroed(EventUse, traces->events.count + 1);
	const Bar *bar = count_bars(traces);

	uses[BOUNDARY].traces = traces->trace_count;
	for (int32 event = 1; event <= traces->events.count; event++)
	{
		EventUse *use = &uses[event];
		Histogram histogram = {.bars = bar};

		CHECK_FOR_INTERRUPTS();
		for (; bar->event == event; bar++)
		{
			histogram.size++;
			histogram.traces += bar->traces;
			use->occurrences += bar->traces * bar->count;
		}
		use->traces = histogram.traces;
		if (use->traces <= tolerance)
		{
			profile_add_rule(profile, (Rule){RULE_RARE, event, .support = traces->trace_count,
											 .exceptions = use->traces});
			continue;
		}
		use->at_least =
			add_if_bounded(profile, event, lower_bound(histogram, traces->trace_count, tolerance));
		if (use->traces >= MIN_SUPPORT)
			use->at_most = add_if_bounded(profile, event, upper_bound(histogram, tolerance));
	}
	return uses;
}
