/* Where tracked traces begin and end. */
#include "base/base.h"

#include "base/memory.h"
#include "track/recut.h"

Recut *
recut_create(void)
{
	Recut *recut = alloc_zeroed(Recut, 1);

	recut->events = event_interner_create();
	return recut;
}

void
recut_add(Recut *recut, const Steps *steps, int32 origin)
{
	Steps *merged = &recut->merged;
	const int32 *numbers =
		intern_events(recut->events, &(Events){.count = steps->event_count, .names = steps->names});

	grow_array(merged->steps, recut->capacity, merged->count + steps->count);
	for (int64 i = 0; i < steps->count; i++)
	{
		Step *step = &merged->steps[merged->count++];

		*step = steps->steps[i];
		step->event = numbers[step->event];
		step->origin = origin;
	}
}

static bool
is_removed(const Step *step, const Step *versions, int64 count)
{
	for (int64 i = 0; i < count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (versions[i].origin == ORIGIN_REMOVED && versions[i].event == step->event)
			return true;
	}
	return false;
}

/* A new version replaces a stored one, unless they are alike. */
static bool
replaces(const Step *step, const Step *other)
{
	return step->event == other->event ? step->origin > other->origin
									   : step->origin < other->origin;
}

/*
 * The version of a row that stays, or NULL. A removal takes only the event that it names, since
 * the other half of its update may have come in an earlier batch.
 */
static const Step *
surviving_version(const Step *versions, int64 count)
{
	const Step *best = NULL;

	for (const Step *step = versions; step < versions + count; step++)
		if ((!best || replaces(step, best)) && !is_removed(step, versions, count))
			best = step;
	return best;
}

void
recut_merge(Recut *recut)
{
	Steps *merged = &recut->merged;
	int64 kept = 0;

	merged->names = interned_names(recut->events);
	merged->event_count = recut->events->count - 1;
	steps_put_in_order(merged);
	for (int64 first = 0, end = 0; first < merged->count; first = end)
	{
		for (end = first + 1;
			 end < merged->count && compare_rows(&merged->steps[first], &merged->steps[end]) == 0;)
			end++;

		const Step *survivor = surviving_version(&merged->steps[first], end - first);

		if (survivor)
			merged->steps[kept++] = *survivor;
	}
	merged->count = kept;
}

bool
recut_next(Recut *recut, int64 idle, const char *starts, Steps *trace)
{
	const Steps *merged = &recut->merged;
	int32 marker = starts ? interner_find(recut->events, starts, strlen(starts)) : -1;
	int64 first = recut->next, end = first + 1;

	if (first >= merged->count)
		return false;
	while (end < merged->count && merged->steps[end].event != marker &&
		   merged->steps[end].at - merged->steps[end - 1].at <= idle)
		end++;
	*trace = (Steps){merged->names, merged->event_count, end - first, &merged->steps[first]};
	recut->next = end;
	return true;
}
