/* Makes a rule's links, and leaves out those of hub values. */
#include "base/base.h"

#include "base/memory.h"
#include "base/sort.h"
#include "conversation/links.h"
#include "conversation/recycling.h"

/* A hub spans half the log, and occurs this many times as often as a typical value. */
#define HUB_FREQUENCY_RATIO 8

/* Hubs are exceptions if they make up no more than this. */
#define MAX_HUB_VALUES 0.1
#define MAX_HUB_OCCURRENCES 0.5

typedef struct Usage
{
	int32 count;
	int32 first_event;
	int32 last_event;
} Usage;

/* The median among the values that occur more than once. */
static int32
typical_count(const Usage *usage, int32 value_count)
{
	int32 *counts = alloc_array(int32, value_count);
	int32 repeated = 0;

	for (int32 value = 0; value < value_count; value++)
		if (usage[value].count > 1)
			counts[repeated++] = usage[value].count;
	sort_int32(counts, repeated);

	int32 median = repeated > 1 ? counts[(repeated - 1) / 2] : 1;

	pfree(counts);
	return median;
}

/* Returns whether there are hubs, and few enough to be exceptions. */
static bool
cut_hubs(Links *links)
{
	const Occurrences *occurrences = links->occurrences;
	Usage *usage = alloc_zeroed(Usage, occurrences->value_count);
	int32 hub_count = 0;
	int32 hub_occurrences = 0;

	links->is_hub = alloc_zeroed(bool, occurrences->value_count);
	for (int32 i = 0; i < occurrences->count; i++)
	{
		Usage *used = &usage[occurrences->items[i].value];

		CHECK_FOR_INTERRUPTS();
		used->last_event = occurrences->items[i].event;
		if (used->count++ == 0)
			used->first_event = used->last_event;
	}

	int64 least_count =
		(int64) HUB_FREQUENCY_RATIO * typical_count(usage, occurrences->value_count);

	for (int32 i = 0; i < occurrences->count; i++)
	{
		Usage used = usage[occurrences->items[i].value];

		CHECK_FOR_INTERRUPTS();
		if (used.count < least_count ||
			used.last_event - used.first_event <= occurrences->event_count / 2)
			continue;
		links->is_hub[occurrences->items[i].value] = true;
		hub_occurrences++;
		hub_count += links->previous[i] == NO_LINK;
		links->count -= links->previous[i] != NO_LINK;
		links->previous[i] = NO_LINK;
	}
	pfree(usage);
	return hub_count > 0 && hub_count <= MAX_HUB_VALUES * occurrences->value_count &&
		   hub_occurrences <= MAX_HUB_OCCURRENCES * occurrences->count;
}

Links
links_create(const Occurrences *occurrences, Cut cut, bool skips_hubs)
{
	Links links = {occurrences, alloc_array(int32, occurrences->count), .mode_fits = true};
	int32 *latest = alloc_array(int32, occurrences->value_count);

	for (int32 value = 0; value < occurrences->value_count; value++)
		latest[value] = NO_LINK;
	for (int32 i = 0; i < occurrences->count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		links.previous[i] = latest[occurrences->items[i].value];
		links.count += links.previous[i] != NO_LINK;
		latest[occurrences->items[i].value] = i;
	}
	pfree(latest);
	if (skips_hubs)
		links.mode_fits &= cut_hubs(&links);
	if (cut != CUT_NEVER)
		links.mode_fits &= cut_recycled(&links, cut);
	return links;
}
