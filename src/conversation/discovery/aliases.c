/* Counts the values that each two fields share, and groups the fields by that. */
#include "base/base.h"

#include "base/memory.h"
#include "base/sort.h"
#include "conversation/discovery/aliases.h"

#define MIN_SHARED_VALUES 2
#define MAX_ALIAS_PAIRS 32

/* A value in more fields than this pairs each only with the next, to keep the work linear. */
#define MAX_FULLY_PAIRED 8

typedef struct Sharing
{
	IntMap *pairs;
	int32 *counts; /* by pair */
	int64 capacity;
} Sharing;

static void
count_shared(Sharing *sharing, const uint64 *holders, int64 count)
{
	int64 reach = count <= MAX_FULLY_PAIRED ? count : 1;

	for (int64 i = 0; i < count; i++)
		for (int64 j = i + 1; j < count && j <= i + reach; j++)
		{
			int32 pair = intmap_id(sharing->pairs,
								   pair_key(pair_second(holders[i]), pair_second(holders[j])));

			grow_array(sharing->counts, sharing->capacity, pair + 1);
			sharing->counts[pair]++;
		}
}

static Sharing
count_sharing(const Occurrences *const *fields, int32 field_count)
{
	Sharing sharing = {.pairs = intmap_create()};
	int64 count = 0;

	grow_array(sharing.counts, sharing.capacity, 1);
	for (int32 field = 0; field < field_count; field++)
		count += fields[field]->value_count;

	uint64 *holders = alloc_array(uint64, count);

	count = 0;
	for (int32 field = 0; field < field_count; field++)
		for (int32 value = 0; value < fields[field]->value_count; value++)
			holders[count++] = pair_key(fields[field]->values[value], field);
	sort_uint64(holders, count);
	for (int64 start = 0, end = 0; start < count; start = end)
	{
		CHECK_FOR_INTERRUPTS();
		while (end < count && pair_first(holders[end]) == pair_first(holders[start]))
			end++;
		count_shared(&sharing, holders + start, end - start);
	}
	pfree(holders);
	return sharing;
}

static int
compare_shared(int32 a, int32 b, void *counts)
{
	return COMPARE(((int32 *) counts)[b], ((int32 *) counts)[a]);
}

static void
connect_fields(int32 *component, int32 field_count, int32 a, int32 b)
{
	int32 kept = Min(component[a], component[b]);
	int32 lost = Max(component[a], component[b]);

	for (int32 field = lost; field < field_count && kept != lost; field++)
		if (component[field] == lost)
			component[field] = kept;
}

static AliasGroup
component_of(const int32 *component, int32 field_count, int32 first)
{
	AliasGroup group = {0};
	int64 capacity = 0;

	for (int32 field = first; field < field_count && group.count < MAX_RULE_FIELDS; field++)
		if (component[field] == first)
		{
			grow_array(group.fields, capacity, group.count + 1);
			group.fields[group.count++] = field;
		}
	return group;
}

AliasGroup *
find_aliases(const Occurrences *const *fields, int32 field_count, int32 *group_count)
{
	Sharing sharing = count_sharing(fields, field_count);
	int32 *order = sorted_order(sharing.pairs->count, compare_shared, sharing.counts);
	int32 *component = alloc_array(int32, field_count);
	AliasGroup *groups = alloc_array(AliasGroup, 2 * MAX_ALIAS_PAIRS);
	int32 pair_count = 0;

	*group_count = 0;
	for (int32 field = 0; field < field_count; field++)
		component[field] = field;
	for (int32 i = 0; i < sharing.pairs->count && pair_count < MAX_ALIAS_PAIRS; i++)
	{
		int32 a = pair_first(sharing.pairs->keys[order[i]]);
		int32 b = pair_second(sharing.pairs->keys[order[i]]);
		int32 shared = sharing.counts[order[i]];

		if (shared < MIN_SHARED_VALUES ||
			2 * shared < Min(fields[a]->value_count, fields[b]->value_count))
			continue;

		AliasGroup pair = {2, alloc_array(int32, 2)};
		bool extends = component[a] != component[b];

		pair.fields[0] = a;
		pair.fields[1] = b;
		groups[(*group_count)++] = pair;
		pair_count++;
		connect_fields(component, field_count, a, b);

		/* The group is offered at each size, since the weakest ties may be chance. */
		AliasGroup group = component_of(component, field_count, component[a]);

		if (extends && group.count > 2)
			groups[(*group_count)++] = group;
	}
	return groups;
}
