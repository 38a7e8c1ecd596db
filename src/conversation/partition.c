/* Joins linked events by union-find. The root of a conversation is its first event. */
#include "base/base.h"

#include "base/memory.h"
#include "conversation/partition.h"

typedef struct Period
{
	int64 earliest;
	int64 latest;
} Period;

static inline int32
find_root(int32 *parent, int32 event)
{
	while (parent[event] != event)
		event = parent[event] = parent[parent[event]];
	return event;
}

static void
join_all(int32 *parent, const Links *links)
{
	const Occurrence *items = links->occurrences->items;

	for (int32 i = 0; i < links->occurrences->count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (links->previous[i] == NO_LINK)
			continue;

		int32 a = find_root(parent, items[links->previous[i]].event);
		int32 b = find_root(parent, items[i].event);

		parent[Max(a, b)] = Min(a, b);
	}
}

/* Joins an event to an earlier one's conversation, if the limits allow it. */
static void
join_in_time(const Log *log, int32 *parent, Period *periods, TimeLimits limits, int32 earlier,
			 int32 event)
{
	int32 a = find_root(parent, earlier);
	int32 b = find_root(parent, event);
	Period joined = {Min(periods[a].earliest, periods[b].earliest),
					 Max(periods[a].latest, periods[b].latest)};

	CHECK_FOR_INTERRUPTS();
	if (!within_time_limits(limits, periods[a].earliest, periods[a].latest,
							log->events[event].at) ||
		!within_time_limits(limits, joined.earliest, joined.latest, joined.latest))
		return;
	parent[Max(a, b)] = Min(a, b);
	periods[Min(a, b)] = joined;
}

/* A limit depends on the conversation so far, so all rules advance together. */
static void
join_in_order(const Log *log, int32 *parent, const Links *rules, int32 rule_count,
			  TimeLimits limits)
{
	Period *periods = alloc_array(Period, log->count);
	int32 *cursors = alloc_zeroed(int32, rule_count);

	for (int32 event = 0; event < log->count; event++)
	{
		CHECK_FOR_INTERRUPTS();
		periods[event] = (Period){log->events[event].at, log->events[event].at};
		if (rule_count == 0 && event > 0)
			join_in_time(log, parent, periods, limits, event - 1, event);
		for (int32 rule = 0; rule < rule_count; rule++)
		{
			const Occurrences *found = rules[rule].occurrences;
			int32 *i = &cursors[rule];

			for (; *i < found->count && found->items[*i].event == event; ++*i)
				if (rules[rule].previous[*i] != NO_LINK)
					join_in_time(log, parent, periods, limits,
								 found->items[rules[rule].previous[*i]].event, event);
		}
	}
	pfree(periods);
	pfree(cursors);
}

static Partition
list_members(const Log *log, int32 *conversation_of, int32 count)
{
	Partition partition = {log, count, conversation_of, alloc_zeroed(int32, count + 1),
						   alloc_array(int32, log->count)};

	for (int32 event = 0; event < log->count; event++)
		partition.starts[conversation_of[event]]++;
	for (int32 conversation = 1; conversation <= count; conversation++)
		partition.starts[conversation] += partition.starts[conversation - 1];
	for (int32 event = log->count - 1; event >= 0; event--)
	{
		CHECK_FOR_INTERRUPTS();
		partition.members[--partition.starts[conversation_of[event]]] = event;
	}
	return partition;
}

/* A parent comes before its children, so it has its number by the time they ask for it. */
static Partition
partition_from_parents(const Log *log, int32 *parent)
{
	int32 count = 0;

	for (int32 event = 0; event < log->count; event++)
	{
		CHECK_FOR_INTERRUPTS();
		parent[event] = parent[event] == event ? count++ : parent[parent[event]];
	}
	return list_members(log, parent, count);
}

Partition
partition_by_links(const Log *log, const Links *rules, int32 rule_count, TimeLimits limits)
{
	int32 *parent = alloc_array(int32, log->count);

	for (int32 event = 0; event < log->count; event++)
		parent[event] = event;
	if (has_time_limits(limits))
		join_in_order(log, parent, rules, rule_count, limits);
	else
		for (int32 rule = 0; rule < rule_count; rule++)
			join_all(parent, &rules[rule]);
	return partition_from_parents(log, parent);
}

Partition
partition_as_given(const Log *log)
{
	int32 *conversation_of = alloc_array(int32, log->count);
	IntMap *numbers = intmap_create();

	for (int32 event = 0; event < log->count; event++)
	{
		CHECK_FOR_INTERRUPTS();
		conversation_of[event] = intmap_id(numbers, log->events[event].conversation);
	}
	return list_members(log, conversation_of, numbers->count);
}

void
partition_free(Partition partition)
{
	pfree(partition.conversation_of);
	pfree(partition.starts);
	pfree(partition.members);
}

/* One rule at a time, so that only its values are in memory. */
Links *
links_of_keys(const Log *log, const Keys *keys)
{
	Links *links = alloc_array(Links, keys->count);
	MemoryContext scratch = new_context("masm columns");

	for (int32 i = 0; i < keys->count; i++)
	{
		const Rule *rule = &keys->rules[i];
		MemoryContext caller = MemoryContextSwitchTo(scratch);
		Columns *columns = columns_create(log, rule);

		MemoryContextSwitchTo(caller);

		Occurrences *occurrences = occurrences_create(columns, rule);

		MemoryContextReset(scratch);
		links[i] = links_create(occurrences, rule->cut, rule->skips_hubs);
	}
	MemoryContextDelete(scratch);
	return links;
}
