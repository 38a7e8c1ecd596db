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

/* Of two copies of a row: a removal wins, and a stored row is not new. */
static int32
common_origin(int32 a, int32 b)
{
	return a == ORIGIN_REMOVED || b == ORIGIN_REMOVED ? ORIGIN_REMOVED : Max(a, b);
}

void
recut_merge(Recut *recut)
{
	Steps *merged = &recut->merged;
	int64 kept = 0;

	merged->names = interned_names(recut->events);
	merged->event_count = recut->events->count - 1;
	steps_put_in_order(merged);
	for (int64 i = 0; i < merged->count;)
	{
		Step step = merged->steps[i++];

		CHECK_FOR_INTERRUPTS();
		while (i < merged->count && compare_steps(&step, &merged->steps[i], merged->names) == 0)
			step.origin = common_origin(step.origin, merged->steps[i++].origin);
		if (step.origin != ORIGIN_REMOVED)
			merged->steps[kept++] = step;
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
