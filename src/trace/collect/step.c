#include "base/base.h"

#include "base/memory.h"
#include "trace/collect/step.h"

/* Stretches are brought up to this length by insertion before they are merged. */
#define MIN_STRETCH 8

static void
reserve(Steps *owner, Step **items, int64 *capacity, int64 count)
{
	if (count <= *capacity)
		return;
	if (*items)
		pfree(*items);
	*capacity = Max(count, *capacity * 2);
	*items = MemoryContextAllocHuge(GetMemoryChunkContext(owner), *capacity * sizeof(Step));
}

void
steps_reserve(Steps *steps, int64 count)
{
	reserve(steps, &steps->items, &steps->capacity, count);
	steps->count = 0;
}

int
compare_steps_by_type(const Layout *layout, const Step *a, const Step *b)
{
	int order = 0;

	for (int i = 0; i < layout->order_count && order == 0; i++)
	{
		const Column *column = &layout->order[i];

		order = column->is_integer ? COMPARE((int64) a->order[i], (int64) b->order[i])
								   : column->sort.comparator(a->order[i], b->order[i],
															 (SortSupport) &column->sort);
	}
	return order;
}

/* Where the ordered stretch that begins at `start` ends. A short one is lengthened first. */
static int64
end_of_stretch(Step *items, int64 start, int64 count, Layout *layout)
{
	int64 end = start + 1;

	for (; end < count; end++)
	{
		CHECK_FOR_INTERRUPTS();
		if (!step_precedes(layout, &items[end], &items[end - 1]))
			continue;
		if (end - start >= MIN_STRETCH)
			break;

		Step moved = items[end];
		int64 place = end;

		do
			items[place] = items[place - 1];
		while (--place > start && step_precedes(layout, &moved, &items[place - 1]));
		items[place] = moved;
	}
	return end;
}

static void
merge_pair(const Step *left, const Step *middle, const Step *end, Step *to, Layout *layout)
{
	const Step *right = middle;

	while (left < middle && right < end)
	{
		bool take_right = step_precedes(layout, right, left);

		CHECK_FOR_INTERRUPTS();
		*to++ = *(take_right ? right : left);
		right += take_right;
		left += !take_right;
	}
	memcpy(to, left, (middle - left) * sizeof(Step));
	memcpy(to + (middle - left), right, (end - right) * sizeof(Step));
}

/* Merges neighbouring stretches into the spare array, which then changes places with the items. */
static int64
merge_pass(Steps *steps, int64 *bounds, int64 stretches, Layout *layout)
{
	Steps before = *steps;

	for (int64 i = 0; i < stretches; i += 2)
	{
		int64 end = bounds[Min(i + 2, stretches)];

		merge_pair(before.items + bounds[i], before.items + bounds[i + 1], before.items + end,
				   before.spare + bounds[i], layout);
		bounds[i / 2 + 1] = end;
	}
	*steps =
		(Steps){before.spare, before.count, before.spare_capacity, before.items, before.capacity};
	return (stretches + 1) / 2;
}

void
steps_sort(Steps *steps, Layout *layout)
{
	int64 first_end = end_of_stretch(steps->items, 0, steps->count, layout);

	if (first_end >= steps->count)
		return;

	int64 *bounds = alloc_array(int64, steps->count / MIN_STRETCH + 2);
	int64 stretches = 1;

	bounds[0] = 0;
	bounds[1] = first_end;
	for (; bounds[stretches] < steps->count; stretches++)
		bounds[stretches + 1] =
			end_of_stretch(steps->items, bounds[stretches], steps->count, layout);
	reserve(steps, &steps->spare, &steps->spare_capacity, steps->count);
	while (stretches > 1)
		stretches = merge_pass(steps, bounds, stretches, layout);
	pfree(bounds);
}
