/*
 * The MASM paper's method. Each step takes the least threshold at which there are candidate sets
 * of states, and merges the set with the best score.
 */
#include "base/base.h"

#include <math.h>

#include "base/memory.h"
#include "compress/judge.h"
#include "compress/markov.h"

/* The threshold grows from 0 to 1 in this many steps. */
#define THRESHOLD_LEVELS 100

/* Averaging rounds, so probabilities this close count as equal. */
#define ROUNDING 1e-12

typedef struct Candidate
{
	Reason reason;
	int32 first; /* in `members` */
	int32 count;
} Candidate;

typedef struct Search
{
	Flow *flow;
	Judge *judge;
	int32 *states; /* those left, in order */
	int32 state_count;
	Link *peaks[2]; /* by Side and state: its most probable link */
	bool *taken;    /* by state: it is in a set of the kind being searched for */

	/*
	 * By Side and state: below this level it was equal to no other when last compared. Of two
	 * equal states, the one that changed later is therefore always compared again.
	 */
	int *unequal_below[2];

	int level;
	double threshold;
	Candidate *candidates;
	int32 candidate_count;
	int32 *members;
	int32 member_count;
} Search;

/* Notes that a row or a column is new. */
static void
refresh_list(Search *search, int32 state, Side side)
{
	Link *peak = &search->peaks[side][state];

	search->unequal_below[side][state] = 0;
	peak->weight = 0;
	for_each_link(link, flow_links(search->flow, state, side))
		if (link->weight > peak->weight)
			*peak = *link;
}

/* A merge changes the rows of the new state's sources and the columns of its targets. */
static void
refresh_around(Search *search, int32 state)
{
	for_each_side(side)
	{
		refresh_list(search, state, side);
		for_each_link(link, flow_links(search->flow, state, side))
			refresh_list(search, link->state, opposite(side));
	}
}

/* The members from `first` on become a candidate. */
static void
add_candidate(Search *search, Reason reason, int32 first)
{
	search->candidates[search->candidate_count++] =
		(Candidate){reason, first, search->member_count - first};
}

/* Equation 1. */
static void
find_certain_successors(Search *search)
{
	for (int32 i = 0; i < search->state_count; i++)
	{
		int32 state = search->states[i];
		Link likeliest = {0};

		if (search->peaks[SIDE_OUT][state].weight < 1 - search->threshold)
			continue;
		for_each_link(link, flow_links(search->flow, state, SIDE_OUT))
			if (link->weight > likeliest.weight && link->state != state && link->state != BOUNDARY)
				likeliest = *link;
		if (likeliest.state != BOUNDARY && likeliest.weight >= 1 - search->threshold)
		{
			search->members[search->member_count++] = state;
			search->members[search->member_count++] = likeliest.state;
			add_candidate(search, REASON_CERTAIN_SUCCESSOR, search->member_count - 2);
		}
	}
}

/* Whether the focused list has a link's probability, within the threshold. */
static inline bool
matches(const Search *search, const Link *link)
{
	const Link *own = flow_focused(search->flow, link->state);

	return fabs(link->weight - (own ? own->weight : 0)) <= search->threshold;
}

static bool
covers(Search *search, int32 state, int32 other, Side side)
{
	flow_focus(search->flow, state, side);
	for_each_link(link, flow_links(search->flow, other, side))
		if (!matches(search, link))
			return false;
	return true;
}

/* Equation 2. */
static bool
are_equal(Search *search, int32 state, int32 other, Side side)
{
	const Link *peaks = search->peaks[side];

	if (other == BOUNDARY || other == state ||
		fabs(peaks[state].weight - peaks[other].weight) > search->threshold)
		return false;
	flow_focus(search->flow, state, side);

	/* The other's peak is the likeliest to differ. */
	return matches(search, &peaks[other]) && covers(search, state, other, side) &&
		   covers(search, other, state, side);
}

/* Returns whether any state so far, taken or not, is equal. */
static bool
take_if_equal(Search *search, int32 state, int32 other, Side side, bool any_equal)
{
	if ((any_equal && search->taken[other]) || !are_equal(search, state, other, side))
		return any_equal;
	if (!search->taken[other])
		search->members[search->member_count++] = other;
	return search->taken[other] = true;
}

/* An equal list must have the state's peak too, unless that is within the threshold of 0. */
static void
take_equal_states(Search *search, int32 state, Side side)
{
	const Link *peak = &search->peaks[side][state];
	bool any_equal = false;

	if (peak->weight <= search->threshold)
		for (int32 i = 0; i < search->state_count; i++)
			any_equal = take_if_equal(search, state, search->states[i], side, any_equal);
	else
		for_each_link(link, flow_links(search->flow, peak->state, opposite(side)))
			if (fabs(link->weight - peak->weight) <= search->threshold)
				any_equal = take_if_equal(search, state, link->state, side, any_equal);
	if (!any_equal)
		search->unequal_below[side][state] = search->level + 1;
}

/* A set is a state and those equal to it, of the states that are in no set yet. */
static void
find_equal_lists(Search *search, Side side, Reason reason)
{
	memset(search->taken, 0, search->flow->size * sizeof(bool));
	for (int32 i = 0; i < search->state_count; i++)
	{
		int32 state = search->states[i];
		int32 first = search->member_count;

		if (search->level < search->unequal_below[side][state] || search->taken[state])
			continue;
		CHECK_FOR_INTERRUPTS();
		search->taken[state] = true;
		search->members[search->member_count++] = state;
		take_equal_states(search, state, side);
		if (search->member_count > first + 1)
			add_candidate(search, reason, first);
		else
			search->member_count = first;
	}
}

static bool
find_candidates(Search *search, int level)
{
	search->level = level;
	search->threshold = (double) level / THRESHOLD_LEVELS + ROUNDING;
	search->candidate_count = search->member_count = 0;
	find_certain_successors(search);
	find_equal_lists(search, SIDE_OUT, REASON_EQUAL_ROWS);
	find_equal_lists(search, SIDE_IN, REASON_EQUAL_COLUMNS);
	return search->candidate_count > 0;
}

/* Finds the candidates at the least level that has any. It is seldom far from the last step's. */
static int
find_least_level(Search *search, int level)
{
	while (level > 0 && find_candidates(search, level - 1))
		level--;
	while (!find_candidates(search, level))
		level++;
	return level;
}

/* Equation 6. */
static const Candidate *
best_candidate(Search *search, const Settings *settings)
{
	const Candidate *best = search->candidates;
	double best_score = -INFINITY;
	int32 largest = 0;

	for (int32 i = 0; i < search->candidate_count; i++)
		largest = Max(largest, search->candidates[i].count);
	for (int32 i = 0; i < search->candidate_count; i++)
	{
		const Candidate *candidate = &search->candidates[i];
		Figures figures =
			judge_merge(search->judge, search->members + candidate->first, candidate->count);
		double score = settings->conciseness_weight * candidate->count / largest +
					   settings->accuracy_weight * accuracy_of(&figures);

		CHECK_FOR_INTERRUPTS();
		if (score > best_score)
		{
			best = candidate;
			best_score = score;
		}
	}
	return best;
}

static void
drop_merged_states(Search *search)
{
	int32 left = 0;

	for (int32 i = 0; i < search->state_count; i++)
		if (search->flow->states[search->states[i]].visits > 0)
			search->states[left++] = search->states[i];
	search->state_count = left;
}

void
merge_by_markov(MergePlan *plan, const Settings *settings, int32 max_states)
{
	Partition *partition = partition_create(plan, true);
	int64 size = partition->flow->size;

	/* The merges see neither the caller's traces nor the mutants that the figures come from. */
	Trials *trials =
		make_trials(plan->matrix, NULL, NULL, random_stream(settings->seed, STREAM_MERGES));

	/* Each state leads at most one pair, and is in at most one set of rows and one of columns. */
	Search search = {
		.flow = partition->flow,
		.judge = judge_create(trials, partition),
		.states = alloc_array(int32, size),
		.peaks = {alloc_zeroed(Link, size), alloc_zeroed(Link, size)},
		.unequal_below = {alloc_zeroed(int, size), alloc_zeroed(int, size)},
		.taken = alloc_array(bool, size),
		.candidates = alloc_array(Candidate, 2 * size),
		.members = alloc_array(int32, 4 * size),
	};
	int level = 0;

	for (int32 state = 1; state < size; state++)
	{
		search.states[search.state_count++] = state;
		for_each_side(side)
			refresh_list(&search, state, side);
	}
	while (plan->state_count > max_states)
	{
		const Candidate *best;
		Step *step;

		level = find_least_level(&search, level);
		best = best_candidate(&search, settings);
		step = plan_merge(plan, search.members + best->first, best->count, best->reason);
		step->measure = (double) level / THRESHOLD_LEVELS;
		step->candidates = search.candidate_count;
		judge_apply(search.judge, step);
		drop_merged_states(&search);
		refresh_around(&search, step->merged[0]);
	}
}
