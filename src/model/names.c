/* Names that a person can read for states. */
#include "base/base.h"

#include "base/characters.h"
#include "base/memory.h"
#include "base/sort.h"
#include "model/names.h"
#include "model/short_names.h"

#define STATE_NAME 48 /* characters that a state's name may take from several events */

static int
compare_visits(const void *a, const void *b, void *visits)
{
	int32 first = *(const int32 *) a;
	int32 second = *(const int32 *) b;
	int order = COMPARE(((int64 *) visits)[second], ((int64 *) visits)[first]);

	return order ? order : COMPARE(first, second);
}

StateEvents
markov_events_by_visits(const Model *model)
{
	StateEvents members = model_state_events(model);

	for (int32 state = 0; state < model->state_count; state++)
		qsort_interruptible(members.events + members.start[state],
							events_of_state(&members, state).count, sizeof(int32), compare_visits,
							model->matrix->visits);
	return members;
}

static char *
clip_name(const char *name)
{
	const char *end = skip_characters(name, STATE_NAME);

	return psprintf("%.*s%s", (int) (end - name), name, *end ? "..." : "");
}

/* "A", "A, B" or "A, B +3", with as many of the events as fit. */
static char *
name_after_events(char **event_names, EventList list)
{
	if (list.count == 1)
		return event_names[list.events[0]];

	char *name = clip_name(event_names[list.events[0]]);
	int32 listed = 1;

	for (; listed < list.count; listed++)
	{
		char *longer = psprintf("%s, %s", name, clip_name(event_names[list.events[listed]]));

		if (*skip_characters(longer, STATE_NAME))
			break;
		name = longer;
	}
	return listed < list.count ? psprintf("%s +%d", name, list.count - listed) : name;
}

/* The start and the end come first, so that they keep their names. */
static char **
markov_names(const Model *model, char **event_names)
{
	char **names = alloc_array(char *, model->state_count);
	StateEvents members = markov_events_by_visits(model);
	Interner *taken = interner_create();

	names[INITIAL_STATE] = "start";
	names[markov_end(model)] = "end";
	intern(taken, "start", strlen("start"));
	intern(taken, "end", strlen("end"));
	for (int32 state = 1; state < markov_end(model); state++)
	{
		char *name = name_after_events(event_names, events_of_state(&members, state));

		CHECK_FOR_INTERRUPTS();
		while (interner_find(taken, name, strlen(name)) >= 0)
			name = psprintf("%s (%d)", name, state);
		interner_insert(taken, name, strlen(name));
		names[state] = name;
	}
	return names;
}

/* Many states of an automaton follow the same event, so each name has the state's number. */
static char **
automaton_names(const Model *model, char **event_names)
{
	char **names = alloc_array(char *, model->state_count);
	char **clipped = alloc_zeroed(char *, model->events.count + 1);
	int32 *heaviest = alloc_array(int32, model->state_count);

	memset(heaviest, -1, model->state_count * sizeof(int32));
	for (int32 i = 0; i < model->edge_count; i++)
	{
		int32 *best = &heaviest[model->edges[i].target];

		if (*best < 0 || model->edges[i].count > model->edges[*best].count)
			*best = i;
	}
	names[INITIAL_STATE] = "start";
	for (int32 state = 1; state < model->state_count; state++)
	{
		int32 event = model->edges[heaviest[state]].event;

		CHECK_FOR_INTERRUPTS();
		if (!clipped[event])
			clipped[event] = clip_name(event_names[event]);

		char *name = psprintf("after %s (%d)", clipped[event], state);

		names[state] = pstrdup(name); /* psprintf takes 128 bytes at least */
		pfree(name);
	}
	return names;
}

char **
state_names(const Model *model)
{
	char **event_names = short_event_names(&model->events);

	return model->kind == MODEL_MARKOV ? markov_names(model, event_names)
									   : automaton_names(model, event_names);
}
