#include "base/base.h"

#include "base/memory.h"
#include "base/sort.h"
#include "value/events.h"

Interner *
event_interner_create(void)
{
	Interner *interner = interner_create();

	/* No text holds a zero byte, so no event can take this name. */
	interner_insert(interner, "\0", 1);
	return interner;
}

int32
event_interner_insert(Interner *interner, const char *bytes, Size length)
{
	if (interner->count > MAX_EVENT_TYPES)
		ereport(
			ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			errmsg("more than %d event types", MAX_EVENT_TYPES),
			errhint("An event names a kind of line. Use masm.event to turn lines into events."));
	return interner_insert(interner, bytes, length);
}

int32
intern_new_successor(Interner *interner, int32 previous, const char *bytes, Size length)
{
	int32 event = intern_event(interner, bytes, length);

	interner->strings[previous].successor = event;
	return event;
}

char **
interned_names(const Interner *interner)
{
	char **names = alloc_zeroed(char *, interner->count);

	for (int32 event = 1; event < interner->count; event++)
		names[event] = interner->strings[event].bytes;
	return names;
}

int32 *
intern_events(Interner *interner, const Events *events)
{
	int32 *numbers = alloc_zeroed(int32, events->count + 1);

	for (int32 event = 1; event <= events->count; event++)
		numbers[event] = intern_event(interner, events->names[event], strlen(events->names[event]));
	return numbers;
}

Interner *
events_index(const Events *events)
{
	Interner *index = event_interner_create();

	pfree(intern_events(index, events));
	return index;
}

static int
compare_names(int32 a, int32 b, void *names)
{
	return strcmp(((char **) names)[a], ((char **) names)[b]);
}

Events
events_sort(char *const *names, int32 count)
{
	Events events = {count, alloc_zeroed(char *, count + 1), alloc_zeroed(int32, count + 1)};
	int32 *order = sorted_order(count, compare_names, (void *) (names + 1));

	for (int32 event = 1; event <= count; event++)
	{
		int32 old = order[event - 1] + 1;

		events.names[event] = names[old];
		events.renumbered[old] = event;
	}
	pfree(order);
	return events;
}

Events
events_subset(char *const *names, const IntMap *used)
{
	char **subset = alloc_zeroed(char *, used->count);

	for (int32 id = 1; id < used->count; id++)
		subset[id] = names[used->keys[id]];
	return events_sort(subset, used->count - 1);
}

int32 *
events_match(const Events *from, const Events *to)
{
	int32 *numbers = alloc_zeroed(int32, from->count + 1);
	int32 candidate = 1;

	for (int32 event = 1; event <= from->count; event++)
	{
		int order = 1;

		while (candidate <= to->count &&
			   (order = strcmp(to->names[candidate], from->names[event])) < 0)
			candidate++;
		numbers[event] = order == 0 ? candidate : -1;
	}
	return numbers;
}

Events
read_events(Reader *reader, const char *key)
{
	int32 count = read_list_begin(reader, key, MAX_EVENT_TYPES);
	char **names = alloc_zeroed(char *, count + 1);

	for (int32 event = 1; event <= count; event++)
		names[event] = read_string(reader, NULL);
	read_list_end(reader);

	Events events = events_sort(names, count);

	for (int32 event = 2; event <= count; event++)
		if (strcmp(events.names[event - 1], events.names[event]) == 0)
			read_fail(reader, "the event \"%s\" is listed twice", events.names[event]);
	pfree(names);
	return events;
}

void
write_events(Writer *writer, const char *key, const Events *events)
{
	write_list_begin(writer, key, events->count);
	for (int32 event = 1; event <= events->count; event++)
		write_string(writer, NULL, events->names[event]);
	write_list_end(writer);
}
