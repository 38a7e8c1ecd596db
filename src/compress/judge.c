/*
 * Keeps a model's accuracy figures up to date while its states are merged.
 *
 * Each rejected trace waits at its first gap that the model does not bridge. Only a merge of one
 * of that gap's two states can change its verdict, so most steps look at few traces.
 */
#include "base/base.h"

#include <math.h>

#include "base/memory.h"
#include "compress/judge.h"

#define NO_WAITER (-1)

typedef struct Waiter
{
	const Trial *trial;
	int64 gap;
	int32 states[2]; /* by Side: the gap's source and target */
	int32 next[2];   /* the next waiter at each of them, as 2 * number + Side */
} Waiter;

/* A field is set if it equals the judge's `mark`. */
typedef struct StateMarks
{
	int64 member;    /* of the merge in question */
	int64 linked[2]; /* by the member's Side */
} StateMarks;

struct Judge
{
	const Trials *trials;
	Partition *partition;
	int64 accepted[2]; /* by validity */
	Waiter *waiters;
	int32 waiter_count;

	StateMarks *marks;
	int64 mark;
	bool members_loop;

	int32 *first_waiter; /* by state */
	bool waiters_listed;
};

static void
mark_merge(Judge *judge, const int32 *states, int32 count)
{
	judge->mark++;
	judge->members_loop = false;
	for (int32 i = 0; i < count; i++)
		judge->marks[states[i]].member = judge->mark;
	for (int32 i = 0; i < count; i++)
		for_each_side(side)
			for_each_link(link, flow_links(judge->partition->flow, states[i], side))
			{
				judge->marks[link->state].linked[side] = judge->mark;
				judge->members_loop |= judge->marks[link->state].member == judge->mark;
			}
}

static inline bool
is_member(const Judge *judge, int32 state)
{
	return judge->marks[state].member == judge->mark;
}

/* As if the marked states were merged. */
static bool
allows(const Judge *judge, int32 source, int32 target)
{
	if (is_member(judge, source))
		return is_member(judge, target) ? judge->members_loop
										: judge->marks[target].linked[SIDE_OUT] == judge->mark;
	if (is_member(judge, target))
		return judge->marks[source].linked[SIDE_IN] == judge->mark;
	return flow_allows(judge->partition->flow, source, target);
}

/* Moves past the gaps that are bridged, and returns whether that was all of them. */
static bool
advance(const Judge *judge, Waiter *waiter)
{
	for (; waiter->gap < waiter->trial->end_gap; waiter->gap++)
	{
		Gap gap = judge->trials->gaps[waiter->gap];

		CHECK_FOR_INTERRUPTS();
		waiter->states[SIDE_OUT] = partition_state(judge->partition, gap.source);
		waiter->states[SIDE_IN] = partition_state(judge->partition, gap.target);
		if (!allows(judge, waiter->states[SIDE_OUT], waiter->states[SIDE_IN]))
			return false;
	}
	return true;
}

static void
judge_anew(Judge *judge)
{
	const Trials *trials = judge->trials;

	mark_merge(judge, NULL, 0);
	memcpy(judge->accepted, trials->gapless, sizeof(judge->accepted));
	judge->waiter_count = 0;
	for (int32 i = 0; i < trials->count; i++)
	{
		const Trial *trial = &trials->items[i];
		Waiter waiter = {.trial = trial, .gap = trial->first_gap};

		if (advance(judge, &waiter))
			judge->accepted[trial->valid] += trial->count;
		else
			judge->waiters[judge->waiter_count++] = waiter;
	}
}

Judge *
judge_create(const Trials *trials, Partition *partition)
{
	Judge *judge = alloc_zeroed(Judge, 1);

	judge->trials = trials;
	judge->partition = partition;
	judge->waiters = alloc_array(Waiter, trials->count);
	judge->marks = alloc_zeroed(StateMarks, partition->flow->size);
	judge->first_waiter = alloc_array(int32, partition->flow->size);
	judge_anew(judge);
	return judge;
}

void
judge_apply(Judge *judge, const Step *step)
{
	partition_apply(judge->partition, step);
	judge->waiters_listed = false;
	if (step->move_count > 0)
	{
		judge_anew(judge);
		return;
	}

	mark_merge(judge, step->merged, step->merged_count);
	for (int32 i = judge->waiter_count - 1; i >= 0; i--)
	{
		Waiter *waiter = &judge->waiters[i];

		if ((is_member(judge, waiter->states[SIDE_OUT]) ||
			 is_member(judge, waiter->states[SIDE_IN])) &&
			advance(judge, waiter))
		{
			judge->accepted[waiter->trial->valid] += waiter->trial->count;
			*waiter = judge->waiters[--judge->waiter_count];
		}
	}
}

static Figures
figures_from(const Judge *judge, const int64 *accepted)
{
	const int64 *total = judge->trials->total;
	Figures counted = figures_of((Acceptance){(double) total[true], (double) accepted[true]},
								 (Acceptance){(double) total[false], (double) accepted[false]});

	return balanced_figures(counted.recall, counted.specificity);
}

Figures
judge_figures(const Judge *judge)
{
	return figures_from(judge, judge->accepted);
}

static void
list_waiters(Judge *judge)
{
	memset(judge->first_waiter, NO_WAITER, judge->partition->flow->size * sizeof(int32));
	for (int32 i = 0; i < judge->waiter_count; i++)
		for_each_side(side)
		{
			int32 *first = &judge->first_waiter[judge->waiters[i].states[side]];

			judge->waiters[i].next[side] = *first;
			*first = 2 * i + (int32) side;
		}
	judge->waiters_listed = true;
}

Figures
judge_merge(Judge *judge, const int32 *states, int32 count)
{
	int64 accepted[] = {judge->accepted[false], judge->accepted[true]};

	if (!judge->waiters_listed)
		list_waiters(judge);
	mark_merge(judge, states, count);
	for (int32 i = 0; i < count; i++)
		for (int32 entry = judge->first_waiter[states[i]]; entry != NO_WAITER;)
		{
			Waiter waiter = judge->waiters[entry / 2];
			Side side = (Side) (entry % 2);
			bool listed_twice = side == SIDE_IN && is_member(judge, waiter.states[SIDE_OUT]);

			entry = waiter.next[side];
			if (!listed_twice && advance(judge, &waiter))
				accepted[waiter.trial->valid] += waiter.trial->count;
		}
	return figures_from(judge, accepted);
}
