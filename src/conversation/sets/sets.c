/* The depth-first search of Algorithm 1, on a stack of its own so that long logs fit. */
#include "base/base.h"

#include <math.h>

#include "base/memory.h"
#include "base/progress.h"
#include "base/sort.h"
#include "conversation/sets/walk.h"

/* More shared assignments than this have more subsets than any budget allows. */
#define MAX_SUBSET_BITS 40

/* The moves that are open to an event, as a range of the stack. */
typedef struct Frame
{
	int64 next_move;
	int64 move_end;
	int32 chosen_end;
} Frame;

typedef struct Search
{
	Walk walk;
	Frame *frames; /* by event */
	Move *moves;
	int64 move_capacity;
	uint64 *shared; /* pairs of a conversation and an assignment that may link an event to it */
	int64 shared_capacity;
	IntMap *states;
	IntMap *partitions;
	ConversationSet *sets; /* by partition */
	int64 set_capacity;
} Search;

/* Adds a move by those of the shared assignments that `subset` picks. */
static void
push_move(Search *search, Frame *frame, int32 first, const uint64 *shared, uint64 subset)
{
	Walk *walk = &search->walk;
	Move move = {first, frame->chosen_end, pg_popcount64(subset)};

	walk_spend(walk, move.chosen_count);
	log_check_memory(walk->log, 0);
	grow_array(walk->chosen, walk->chosen_capacity, frame->chosen_end + move.chosen_count + 1);
	for (; subset != 0; subset &= subset - 1)
		walk->chosen[frame->chosen_end++] = pair_second(shared[pg_rightmost_one_pos64(subset)]);
	grow_array(search->moves, search->move_capacity, frame->move_end + 1);
	search->moves[frame->move_end++] = move;
}

/*
 * Any set of the shared assignments may correlate. Under the paper's metrics and invariants, no
 * set does better than one of its members, and none better than one that correlates already.
 */
static void
push_extensions(Search *search, Frame *frame, const uint64 *shared, int32 count)
{
	int32 first = pair_first(shared[0]);

	if (search->walk.options->judge)
	{
		uint64 subsets = ((uint64) 1 << Min(count, MAX_SUBSET_BITS)) - 1;

		walk_spend(&search->walk, (int64) subsets);
		for (uint64 subset = 1; subset <= subsets; subset++)
			push_move(search, frame, first, shared, subset);
		return;
	}
	for (int32 i = 0; i < count; i++)
		if (search->walk.correlates[pair_second(shared[i])])
		{
			push_move(search, frame, first, &shared[i], 1);
			return;
		}
	for (int32 i = 0; i < count; i++)
		push_move(search, frame, first, &shared[i], 1);
}

/* Whether the use may link its event to the conversation that had the assignment last. */
static bool
may_link(const Walk *walk, Use use)
{
	if (use.previous == NO_USE || walk->is_shared[use.assignment] ||
		!walk->assignments->items[use.assignment].may_correlate)
		return false;

	int32 last = walk->last[walk_holder(walk, use.previous)];
	const Placed *placed = &walk->placed[last];

	return walk->assignments->uses[use.previous].event == last &&
		   (!walk->options->key_based || use.earlier == placed->counts.events) &&
		   within_time_limits(walk->options->limits, placed->earliest, placed->latest,
							  walk->log->events[use.event].at);
}

static void
open_frame(Search *search, int32 event)
{
	const Walk *walk = &search->walk;
	const Assignments *assignments = walk->assignments;
	Frame *frame = &search->frames[event];
	int32 count = 0;

	*frame = event > 0 ? search->frames[event - 1] : (Frame){0};
	frame->next_move = frame->move_end;
	for (int32 use = assignments->use_start[event]; use < assignments->use_start[event + 1]; use++)
	{
		Use used = assignments->uses[use];

		if (!may_link(walk, used))
			continue;
		grow_array(search->shared, search->shared_capacity, count + 1);
		search->shared[count++] = pair_key(walk_holder(walk, used.previous), used.assignment);
	}
	sort_uint64(search->shared, count);
	for (int32 start = 0, end = 0; start < count; start = end)
	{
		while (end < count && pair_first(search->shared[end]) == pair_first(search->shared[start]))
			end++;
		push_extensions(search, frame, search->shared + start, end - start);
	}
	if (!walk->options->request_first || log_symbol(walk->log, event)->kind == KIND_REQUEST)
		push_move(search, frame, event, NULL, 0);
}

static ConversationSet
copy_set(Walk *walk, double quality)
{
	int32 event_count = walk->log->count;
	ConversationSet set = {quality, alloc_array(int32, event_count),
						   .chosen_start = alloc_zeroed(int32, event_count + 1)};

	walk_spend(walk, event_count);
	for (int32 event = 0; event < event_count; event++)
		set.chosen_start[event + 1] =
			set.chosen_start[event] + walk->placed[event].move.chosen_count;
	set.chosen = alloc_array(int32, set.chosen_start[event_count]);
	for (int32 event = 0; event < event_count; event++)
	{
		Move move = walk->placed[event].move;

		set.first[event] = move.first;
		for (int32 i = 0; i < move.chosen_count; i++)
			set.chosen[set.chosen_start[event] + i] = walk->chosen[move.chosen_start + i];
	}
	return set;
}

/* Keeps the finished set, unless its partition has a better one. Returns its quality. */
static double
keep_set(Search *search)
{
	int32 last = search->walk.log->count - 1;
	double quality = walk_quality(&search->walk, last);
	int32 partition = intmap_id(search->partitions, search->walk.placed[last].partition_hash);

	grow_array(search->sets, search->set_capacity, partition + 1);

	ConversationSet *set = &search->sets[partition];

	if (!set->first || quality > set->quality + QUALITY_ROUNDING)
		*set = copy_set(&search->walk, quality);
	return quality;
}

/* False if the search has been in this state before, by other correlation sets. */
static bool
is_new_state(Search *search, int32 event)
{
	const Placed *placed = &search->walk.placed[event];
	int32 known = search->states->count;

	tick_progress("searching for conversation sets", known, 0);
	return intmap_id(search->states, placed->partition_hash + placed->choice_hash) == known;
}

static void
run_search(Search *search)
{
	Walk *walk = &search->walk;
	int32 event = 0;

	open_frame(search, event);
	for (;;)
	{
		Frame *frame = &search->frames[event];

		if (frame->next_move == frame->move_end)
		{
			if (--event < 0)
				return;
		}
		else if (walk_place(walk, event, search->moves[frame->next_move++]) &&
				 is_new_state(search, event))
		{
			if (event + 1 < walk->log->count)
			{
				open_frame(search, ++event);
				continue;
			}
			if (keep_set(search) >= walk->options->stop_quality - QUALITY_ROUNDING)
				return;
		}
		walk_undo(walk, event);
	}
}

static int
compare_qualities(int32 a, int32 b, void *sets)
{
	return COMPARE(round(((ConversationSet *) sets)[b].quality / QUALITY_ROUNDING),
				   round(((ConversationSet *) sets)[a].quality / QUALITY_ROUNDING));
}

ConversationSet *
find_conversation_sets(const Log *log, const Assignments *assignments, const SetOptions *options,
					   int32 *count)
{
	Search search = {.walk = walk_create(log, assignments, options),
					 .frames = alloc_array(Frame, log->count),
					 .states = intmap_create(),
					 .partitions = intmap_create()};

	grow_array(search.sets, search.set_capacity, 1);
	grow_array(search.moves, search.move_capacity, 1);
	grow_array(search.shared, search.shared_capacity, 1);
	run_search(&search);
	*count = search.partitions->count;

	int32 *order = sorted_order(*count, compare_qualities, search.sets);
	ConversationSet *ranked = alloc_array(ConversationSet, *count);

	for (int32 i = 0; i < *count; i++)
		ranked[i] = search.sets[order[i]];
	return ranked;
}
