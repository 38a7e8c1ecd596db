/* Tells what each event of a trace did in a model. */
#include "base/base.h"

#include "base/memory.h"
#include "base/progress.h"
#include "base/sort.h"
#include "model/replay.h"

#define MAX_REPLAY_MB 512

static Guesses
guesses_at(const Replay *replayed, int32 place)
{
	const Interned *set = &replayed->places->strings[place];

	return (Guesses){(const Guess *) set->bytes, (int32) (set->length / sizeof(Guess))};
}

static int32
record_place(Replay *replayed, Walker *walker, Size *bytes)
{
	Guesses now = walker_guesses(walker);
	int32 known = replayed->places->count;
	int32 place = intern(replayed->places, (const char *) now.items, now.count * sizeof(Guess));

	if (place == known)
		*bytes += now.count * sizeof(Guess);
	if (*bytes > (Size) MAX_REPLAY_MB << 20)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("replaying this trace needs more than %d MB", MAX_REPLAY_MB),
				errhint("Use masm.accepts or masm.surprisal, which keep no history."));
	return place;
}

/* How well a guess explains an allowed step into `target`. */
static double
support(const Model *model, const Guess *guess, int32 event, int32 target)
{
	int32 state = chain_state(model, guess->node);

	if (event == BOUNDARY)
		return state_is_accepting(model, state) ? guess->weight : 0;

	const Edge *edge = model->edges + model_seek_edge(model, state, event, target);

	if (edge == chain_end_edge(model, state) || edge->event != event || edge->target != target)
		return 0;
	return guess->weight * edge->probability;
}

/* The state in which the trace was before this step, given the state that the step led to. */
static int32
state_before(const Replay *replayed, const ReplayedStep *step, int32 event, int32 target)
{
	Guesses before = guesses_at(replayed, step->before);
	int32 best = 0;
	double best_score = 0;

	for (int32 i = 0; before.count > 1 && i < before.count; i++)
	{
		double score = step->allowed ? support(replayed->model, &before.items[i], event, target)
									 : before.items[i].weight;

		if (score > best_score)
		{
			best = i;
			best_score = score;
		}
	}
	return chain_state(replayed->model, before.items[best].node);
}

/* Goes from the end backwards, so that where there was a choice the states form one path. */
static void
choose_states(Replay *replayed, const int32 *events, int32 length)
{
	int32 state = state_before(replayed, &replayed->steps[length], BOUNDARY, -1);

	for (int32 i = length - 1; i >= 0; i--)
	{
		CHECK_FOR_INTERRUPTS();
		if (events[i] < 0)
			continue;
		replayed->steps[i].state = state;
		state = state_before(replayed, &replayed->steps[i], events[i], state);
	}
}

Replay
replay(Walker *walker, const int32 *events, int32 length)
{
	Replay replayed = {walker->model, alloc_array(ReplayedStep, length + 1), interner_create()};
	Size bytes = 0;

	walker_restart(walker);
	for (int32 i = 0; i <= length; i++)
	{
		int32 before = record_place(&replayed, walker, &bytes);
		Step step = walker_step(walker, i < length ? events[i] : BOUNDARY);

		tick_progress("replaying events", i, length);
		replayed.steps[i] =
			(ReplayedStep){step.allowed, -1, step.allowed ? step.probability : 0, before};
	}
	choose_states(&replayed, events, length);
	return replayed;
}

typedef struct Chances
{
	IntMap *events;
	double *chances; /* by id in events */
	int64 capacity;
} Chances;

static void
add_chance(Chances *sum, int32 event, double chance)
{
	int32 id = intmap_id(sum->events, event);

	CHECK_FOR_INTERRUPTS();
	grow_array(sum->chances, sum->capacity, id + 1);
	sum->chances[id] += chance;
}

static void
add_chances_from(Chances *sum, const Model *model, const StateEvents *state_events, Guess guess)
{
	if (state_is_accepting(model, chain_state(model, guess.node)))
		add_chance(sum, BOUNDARY, guess.weight * chain_stop(model, guess.node));
	for (const Edge *edge = chain_first_edge(model, guess.node);
		 edge < chain_end_edge(model, guess.node); edge++)
	{
		EventList list = edge_events(state_events, edge);
		double chance = guess.weight * chain_move(model, guess.node, edge);

		if (list.count == 0)
			add_chance(sum, BOUNDARY, chance);
		for (const int32 *event = list.events; event < list.events + list.count; event++)
			add_chance(sum, *event,
					   chance * (model->matrix ? markov_event_share(model, *event) : 1));
	}
}

static int
compare_chances(int32 a, int32 b, void *context)
{
	const Chances *sum = context;

	return COMPARE(sum->chances[b], sum->chances[a]);
}

EventList
replay_expected(const Replay *replayed, const StateEvents *state_events, const ReplayedStep *step)
{
	Guesses before = guesses_at(replayed, step->before);
	Chances sum = {.events = intmap_create()};

	grow_array(sum.chances, sum.capacity, 1);
	for (int32 i = 0; i < before.count; i++)
		add_chances_from(&sum, replayed->model, state_events, before.items[i]);

	int32 *order = sorted_order(sum.events->count, compare_chances, &sum);

	for (int32 i = 0; i < sum.events->count; i++)
		order[i] = (int32) sum.events->keys[order[i]];
	return (EventList){order, sum.events->count};
}
