/* Works out the steps of a walk through a model, and remembers them. */
#include "base/base.h"

#include <math.h>

#include "base/groups.h"
#include "base/memory.h"
#include "model/walker.h"

#define MEMORY_BYTES ((Size) 32 << 20)
#define BYTES_A_STEP 48

/* After a refused event, an IOLTS is resumed along at most this many of the event's edges. */
#define RESUME_EDGES 64

/* Weights keep this many bits, and stay far enough from 0 to be multiplied. */
#define WEIGHT_BITS 44
#define LEAST_WEIGHT 1e-200

#define ST_SORT sort_candidates
#define ST_ELEMENT_TYPE Guess
#define ST_COMPARE(a, b) COMPARE((a)->node, (b)->node)
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

static void
forget(Walker *walker)
{
	MemoryContext caller = MemoryContextSwitchTo(walker->memory);

	MemoryContextReset(walker->memory);
	walker->memory_used = 0;
	walker->taken = intmap_create();
	walker->sets = interner_create();
	walker->steps = alloc_array(Step, 1);
	walker->step_capacity = 1;
	MemoryContextSwitchTo(caller);
}

Walker *
walker_create(const Model *model)
{
	Walker *walker = alloc_zeroed(Walker, 1);
	double steps = 0;

	for (int32 i = 0; i < model->edge_count; i++)
		steps += (double) model->edges[i].count;
	walker->model = model;
	walker->unseen = 1 / (steps + 2);
	walker->context = CurrentMemoryContext;
	walker->memory = new_context("masm walker");
	grow_array(walker->candidates, walker->candidate_capacity, 1);

	forget(walker);
	return walker;
}

Guesses
walker_guesses(Walker *walker)
{
	int32 set = walker->place - chain_size(walker->model);

	if (set >= 0)
		return (Guesses){(const Guess *) walker->sets->strings[set].bytes,
						 (int32) (walker->sets->strings[set].length / sizeof(Guess))};
	walker->only = (Guess){walker->place, 1};
	return (Guesses){&walker->only, 1};
}

static int32
place_of(Walker *walker, const Guess *guesses, int32 count)
{
	if (count == 1)
		return guesses[0].node;

	int32 known = walker->sets->count;
	int32 set = intern(walker->sets, (const char *) guesses, count * sizeof(Guess));

	if (set == known)
		walker->memory_used += count * sizeof(Guess) + BYTES_A_STEP;
	return chain_size(walker->model) + set;
}

static double
above_zero(const Walker *walker, double probability)
{
	return probability > 0 ? probability : walker->unseen;
}

static Step
markov_step(const Walker *walker, int32 event)
{
	const Model *model = walker->model;
	int32 target = markov_target(model, event);
	int32 edge = model_seek_edge(model, walker->place, BOUNDARY, target);

	if (edge == model->row_start[walker->place + 1] || model->edges[edge].target != target)
		return (Step){false, target, walker->unseen};

	double share = event == BOUNDARY ? 1 : markov_event_share(model, event);

	return (Step){true, target, above_zero(walker, model->edges[edge].probability * share)};
}

static Step
automaton_end(Walker *walker)
{
	Guesses now = walker_guesses(walker);
	Step step = {.place = walker->place};

	for (const Guess *guess = now.items; guess < now.items + now.count; guess++)
		if (state_is_accepting(walker->model, chain_state(walker->model, guess->node)))
		{
			step.allowed = true;
			step.probability += guess->weight * chain_stop(walker->model, guess->node);
		}
	step.probability = above_zero(walker, step.probability);
	return step;
}

static void
add_candidate(Walker *walker, int32 *count, const Edge *edge, double weight)
{
	grow_array(walker->candidates, walker->candidate_capacity, *count + 1);
	walker->candidates[(*count)++] = (Guess){chain_target(walker->model, edge), weight};
}

static int32
follow_edges(Walker *walker, int32 event)
{
	const Model *model = walker->model;
	Guesses now = walker_guesses(walker);
	int32 count = 0;

	for (const Guess *guess = now.items; guess < now.items + now.count; guess++)
	{
		const Edge *end = chain_end_edge(model, guess->node);
		const Edge *edge =
			model->edges + model_seek_edge(model, chain_state(model, guess->node), event, 0);

		for (; edge < end && edge->event == event; edge++)
			add_candidate(walker, &count, edge,
						  guess->weight * above_zero(walker, chain_move(model, guess->node, edge)));
	}
	return count;
}

/* Moves the `wanted` most counted edges of a list to its front. */
static void
select_heaviest(const Model *model, int32 *edges, int32 count, int32 wanted)
{
	for (int32 i = 1; i < count; i++)
	{
		int32 edge = edges[i];
		int32 at = Min(i, wanted);

		CHECK_FOR_INTERRUPTS();
		for (; at > 0 && model->edges[edges[at - 1]].count < model->edges[edge].count; at--)
			edges[at] = edges[at - 1];
		edges[at] = edge;
	}
}

static int32
resume_edges(Walker *walker, int32 event)
{
	const Model *model = walker->model;
	int32 wanted = model->kind == MODEL_PREFIX_TREE ? 1 : RESUME_EDGES;
	int32 count = 0;

	if (!walker->resume_start)
	{
		MemoryContext caller = MemoryContextSwitchTo(walker->context);
		Groups by_event =
			group_by_field(model->edges, model->edge_count, event, model->events.count + 1);

		MemoryContextSwitchTo(caller);
		for (int32 other = 1; other <= model->events.count; other++)
			select_heaviest(model, by_event.items + by_event.start[other],
							by_event.start[other + 1] - by_event.start[other], wanted);
		walker->resume_edges = by_event.items;
		walker->resume_start = by_event.start;
	}
	for (int32 i = walker->resume_start[event];
		 i < walker->resume_start[event + 1] && count < wanted; i++)
	{
		const Edge *edge = &model->edges[walker->resume_edges[i]];

		add_candidate(walker, &count, edge, (double) edge->count);
	}
	return count;
}

static double
round_weight(double weight)
{
	int exponent;
	double mantissa = frexp(Max(weight, LEAST_WEIGHT), &exponent);

	return ldexp(rint(ldexp(mantissa, WEIGHT_BITS)), exponent - WEIGHT_BITS);
}

/* Adds up the candidates for each node, and scales their weights to a sum of 1. */
static Step
step_to_candidates(Walker *walker, int32 count)
{
	Guess *candidates = walker->candidates;
	double total = 0;
	int32 kept = 0;

	if (count == 1)
		return (Step){true, candidates[0].node, candidates[0].weight};

	sort_candidates(candidates, count);
	for (int32 i = 0; i < count; i++)
	{
		total += candidates[i].weight;
		if (kept > 0 && candidates[kept - 1].node == candidates[i].node)
			candidates[kept - 1].weight += candidates[i].weight;
		else
			candidates[kept++] = candidates[i];
	}
	for (int32 i = 0; i < kept; i++)
		candidates[i].weight = round_weight(candidates[i].weight / total);
	return (Step){true, place_of(walker, candidates, kept), Min(total, 1)};
}

static Step
automaton_step(Walker *walker, int32 event)
{
	int32 count = follow_edges(walker, event);

	if (count > 0)
		return step_to_candidates(walker, count);
	count = resume_edges(walker, event);
	return (Step){false, count > 0 ? step_to_candidates(walker, count).place : walker->place,
				  walker->unseen};
}

static void
make_room(Walker *walker)
{
	Guesses now = walker_guesses(walker);

	grow_array(walker->candidates, walker->candidate_capacity, now.count);
	memcpy(walker->candidates, now.items, now.count * sizeof(Guess));
	forget(walker);
	walker->place = place_of(walker, walker->candidates, now.count);
}

Step
walker_find_step(Walker *walker, int32 event)
{
	const Model *model = walker->model;
	Step step;

	CHECK_FOR_INTERRUPTS();
	if (walker->memory_used > MEMORY_BYTES)
		make_room(walker);

	if (event < 0)
		step = (Step){false, walker->place, walker->unseen};
	else if (model->kind == MODEL_MARKOV)
		step = markov_step(walker, event);
	else
		step = event == BOUNDARY ? automaton_end(walker) : automaton_step(walker, event);

	/* Most of a tree's steps are taken once, and finding one is as quick as looking it up. */
	if (model->kind != MODEL_PREFIX_TREE)
	{
		grow_array(walker->steps, walker->step_capacity, walker->taken->count + 1);
		walker->steps[walker->taken->count] = step;
		intmap_insert(walker->taken, pair_key(walker->place, event));
		walker->memory_used += BYTES_A_STEP;
	}
	return step;
}
