/* Places one event, keeping the invariants and the quality up to date. */
#include "base/base.h"

#include "base/memory.h"
#include "base/sort.h"
#include "conversation/sets/walk.h"

/* Keep the hashes of different facts apart. */
#define COUNT_SALT UINT64CONST(0x8000000000000000)
#define ASSIGNMENT_SALT UINT64CONST(0x80000000)

/* Calling the caller's functions takes about this many steps for each event or assignment. */
#define JUDGING_STEPS 10

Walk
walk_create(const Log *log, const Assignments *assignments, const SetOptions *options)
{
	log_check_memory(log, log->count * sizeof(Placed));
	return (Walk){.log = log,
				  .assignments = assignments,
				  .options = options,
				  .placed = alloc_array(Placed, log->count),
				  .last = alloc_zeroed(int32, log->count),
				  .own_count = alloc_zeroed(int32, log->count),
				  .is_shared = alloc_zeroed(int32, assignments->count),
				  .correlates = alloc_zeroed(int32, assignments->count)};
}

void
walk_spend(Walk *walk, int64 steps)
{
	CHECK_FOR_INTERRUPTS();
	if (steps > walk->options->max_steps - walk->steps)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("the search for conversation sets takes more than %lld steps",
					   (long long) walk->options->max_steps),
				errhint("Use masm.conversations, which handles logs of any length. Or give keys, "
						"min_quality, stop_quality or a higher max_steps."));
	walk->steps += steps;
}

static void
change(Walk *walk, int32 *place, int32 value)
{
	grow_array(walk->trail, walk->trail_capacity, walk->trail_count + 1);
	walk->trail[walk->trail_count++] = (Change){place, *place};
	*place = value;
}

void
walk_undo(Walk *walk, int32 event)
{
	while (walk->trail_count > walk->placed[event].trail_mark)
	{
		Change undone = walk->trail[--walk->trail_count];

		*undone.place = undone.old_value;
	}
}

/* Mixes twice, because these hashes are added up. */
static inline uint64
fact_hash(uint64 fact)
{
	return hash_word(hash_word(fact));
}

static bool
has_earlier_use(Walk *walk, int32 first, int32 use)
{
	const Use *uses = walk->assignments->uses;

	for (use = uses[use].previous; use != NO_USE && uses[use].event >= first;
		 use = uses[use].previous)
	{
		if (walk_holder(walk, use) == first)
			return true;
		walk_spend(walk, 1);
	}
	return false;
}

/*
 * Gives a conversation an assignment. Returns false if that is in another one's correlation set,
 * or is the last that the other had to itself.
 */
static bool
take_assignment(Walk *walk, Placed *placed, int32 use)
{
	Use used = walk->assignments->uses[use];
	int32 first = placed->move.first;

	if (has_earlier_use(walk, first, use))
		return true;
	placed->counts.assignments++;
	if (used.previous == NO_USE)
		change(walk, &walk->own_count[first], walk->own_count[first] + 1);
	if (used.previous == NO_USE || walk->is_shared[used.assignment])
		return true;

	int32 *others_own = &walk->own_count[walk_holder(walk, used.previous)];

	change(walk, &walk->is_shared[used.assignment], true);
	change(walk, others_own, *others_own - 1);
	return *others_own > 0 && !walk->correlates[used.assignment];
}

static void
take_correlation_set(Walk *walk, Placed *placed, int32 event)
{
	const Assignments *assignments = walk->assignments;
	Move move = placed->move;

	if (placed->before != NO_EVENT)
		placed->choice_hash -=
			fact_hash(pair_key(move.first, placed->counts.correlating) | COUNT_SALT);
	for (int32 i = move.chosen_start; i < move.chosen_start + move.chosen_count; i++)
		if (!walk->correlates[walk->chosen[i]])
		{
			change(walk, &walk->correlates[walk->chosen[i]], true);
			placed->counts.correlating++;
			placed->choice_hash += fact_hash(walk->chosen[i] | ASSIGNMENT_SALT);
		}
	placed->choice_hash += fact_hash(pair_key(move.first, placed->counts.correlating) | COUNT_SALT);

	/* To the paper's metrics, an assignment that will not come again only adds to a count. */
	for (int32 use = assignments->use_start[event]; use < assignments->use_start[event + 1]; use++)
	{
		Use used = assignments->uses[use];

		if (used.is_last && walk->correlates[used.assignment] && !walk->options->judge)
			placed->choice_hash -= fact_hash(used.assignment | ASSIGNMENT_SALT);
	}
}

static void
take_exchange(Walk *walk, Placed *placed, int32 event)
{
	const Symbol *symbol = log_symbol(walk->log, event);
	int32 earlier = symbol->kind == KIND_NONE ? NO_EVENT : placed->before;

	while (earlier != NO_EVENT &&
		   (log_symbol(walk->log, earlier)->kind == KIND_NONE ||
			channel_of(log_symbol(walk->log, earlier)) != channel_of(symbol)))
	{
		walk_spend(walk, 1);
		earlier = walk->placed[earlier].before;
	}
	placed->pending = earlier == NO_EVENT ? 0 : walk->placed[earlier].pending;
	metrics_count_event(&placed->counts, symbol->kind, &placed->pending);
}

static bool
judge_conversation(Walk *walk, Placed *placed, int32 event)
{
	const Assignments *assignments = walk->assignments;
	Draft draft = {placed->counts.events, alloc_array(int32, placed->counts.events), 0,
				   alloc_array(int32, placed->counts.correlating)};

	for (int32 i = draft.event_count - 1; i >= 0; i--, event = walk->placed[event].before)
	{
		draft.events[i] = event;
		for (int32 use = assignments->use_start[event]; use < assignments->use_start[event + 1];
			 use++)
		{
			Use used = assignments->uses[use];

			walk_spend(walk, JUDGING_STEPS);
			if (used.previous == NO_USE && walk->correlates[used.assignment])
				draft.correlating[draft.correlating_count++] = used.assignment;
		}
	}
	sort_int32(draft.correlating, draft.correlating_count);

	bool holds = walk->options->judge(&draft, &placed->score, walk->options->judge_context);

	pfree(draft.events);
	pfree(draft.correlating);
	return holds;
}

/* Carries the totals over from the event before, and the rest from the conversation's last. */
static Placed
start_placing(const Walk *walk, int32 event, Move move)
{
	int64 at = walk->log->events[event].at;
	Placed placed = event > 0 ? walk->placed[event - 1] : (Placed){0};
	Placed own = {.earliest = at, .latest = at};

	placed.before = move.first == event ? NO_EVENT : walk->last[move.first];
	if (placed.before != NO_EVENT)
		own = walk->placed[placed.before];
	placed.move = move;
	placed.trail_mark = walk->trail_count;
	placed.counts = own.counts;
	placed.earliest = Min(own.earliest, at);
	placed.latest = Max(own.latest, at);
	placed.score = 0;
	placed.score_sum -= own.score;
	placed.conversations += placed.before == NO_EVENT;
	placed.partition_hash += fact_hash(pair_key(event, move.first));
	return placed;
}

bool
walk_place(Walk *walk, int32 event, Move move)
{
	const int32 *use_start = &walk->assignments->use_start[event];
	Placed *placed = &walk->placed[event];
	double metrics[PAPER_METRICS];

	walk_spend(walk, 1 + use_start[1] - use_start[0]);
	*placed = start_placing(walk, event, move);
	change(walk, &walk->last[move.first], event);
	for (int32 use = use_start[0]; use < use_start[1]; use++)
		if (!take_assignment(walk, placed, use))
			return false;
	if (walk->own_count[move.first] == 0)
		return false;
	take_correlation_set(walk, placed, event);
	take_exchange(walk, placed, event);
	metrics_from_counts(&placed->counts, metrics);
	for (int i = 0; i < PAPER_METRICS; i++)
		placed->score += walk->options->weights[i] * metrics[i];
	if (walk->options->judge && !judge_conversation(walk, placed, event))
		return false;
	placed->score_sum += placed->score;

	/* The algorithm starts from the first event without weighing it. */
	if (event == 0 && walk->log->count > 1)
		return true;
	return walk_quality(walk, event) >= walk->options->min_quality - QUALITY_ROUNDING;
}
