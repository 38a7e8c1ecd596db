/* Chooses among the candidate rules by local search. */
#include "base/base.h"

#include "base/memory.h"
#include "base/progress.h"
#include "base/sort.h"
#include "conversation/discovery/candidates.h"
#include "conversation/discovery/discovery.h"
#include "conversation/discovery/quality.h"

#define STARTS 3
#define MAX_ALTERNATIVES 8

/* The search stops after scoring this many events in all, or this many partitions. */
#define EVENT_BUDGET 100000000
#define MAX_TRIALS 4000

/* Of two rules that do the same, this prefers the one with fewer values: the wider id. */
#define VALUE_COST 1e-12

/* What conversations look like. */
#define MIN_COVERAGE 0.1
#define MIN_WEAK_COVERAGE 0.5    /* in a small log, where no rule has strong evidence */
#define MIN_SPARSE_COVERAGE 0.01 /* with strong evidence, and many clean conversations */
#define MIN_SPARSE_COUNT 20
#define MIN_EFFECTIVE_COUNT 6
#define MAX_LASTING_SHARE 0.4
#define CLEAN_REOPENING 0.25

/* Fragments are joined if that cuts their number, and costs little. */
#define JOIN_MIN_CUT 0.05
#define JOIN_MAX_REOPENING 0.05
#define JOIN_MAX_REOPENING_RISE 0.01
#define JOIN_MAX_QUALITY_LOSS 0.05
#define JOIN_NEGLIGIBLE_LOSS 0.01 /* as a share of the quality */

typedef uint64 RuleSet;

typedef struct Trial
{
	RuleSet rules;
	Score score;
	bool credible;
	double merit; /* what the search maximises; credible trials come first */
} Trial;

typedef struct Search
{
	const Log *log;
	Scorer *scorer;
	Candidates candidates;
	RuleSet rivals[MAX_CANDIDATES]; /* that share a field with each, itself included */
	RuleSet strong;
	RuleSet anchors; /* credible alone. Scraps of other fields do not add up to a key. */
	IntMap *tried;
	Trial *trials;
	int64 capacity;
	int32 max_trials;
} Search;

static inline RuleSet
only(int32 rule)
{
	return (RuleSet) 1 << (rule % MAX_CANDIDATES);
}

/* Groups that are few, or last, pass only if they are clean: levels, threads and hosts are not. */
static bool
is_credible(Score score, int32 event_count, bool is_strong)
{
	bool clean = score.reopening <= CLEAN_REOPENING;
	double min_coverage = is_strong || event_count >= SMALL_LOG ? MIN_COVERAGE : MIN_WEAK_COVERAGE;

	if (is_strong && clean && score.linked_conversations >= MIN_SPARSE_COUNT)
		min_coverage = MIN_SPARSE_COVERAGE;
	if (score.linked_conversations < 2 || score.linked_events < min_coverage * event_count)
		return false;
	if (event_count >= SMALL_LOG && score.largest > event_count / 2)
		return false;
	return clean || (is_strong && score.effective_count >= MIN_EFFECTIVE_COUNT &&
					 score.lasting_events <= MAX_LASTING_SHARE * score.linked_events);
}

static int
compare_spellings(int32 a, int32 b, void *spellings)
{
	return strcmp(((char **) spellings)[a], ((char **) spellings)[b]);
}

/* In order of spelling. */
static Keys
keys_of(const Search *search, RuleSet rules)
{
	Rule chosen[MAX_CANDIDATES];
	Keys keys = {0, chosen};

	for (int32 i = 0; i < search->candidates.count; i++)
		if (rules & only(i))
			chosen[keys.count++] = search->candidates.items[i].rule;

	int32 *order = sorted_order(keys.count, compare_spellings, keys_spelling(&keys));

	keys.rules = alloc_array(Rule, keys.count);
	for (int32 i = 0; i < keys.count; i++)
		keys.rules[i] = chosen[order[i]];
	return keys;
}

static Trial
try_rules(Search *search, RuleSet rules)
{
	int32 known = intmap_find(search->tried, rules);
	Links links[MAX_CANDIDATES];
	int32 count = 0;
	double cost = 0;

	if (known >= 0)
		return search->trials[known];
	for (int32 i = 0; i < search->candidates.count; i++)
		if (rules & only(i))
		{
			links[count++] = search->candidates.items[i].links;
			cost += search->candidates.items[i].cost;
			cost += VALUE_COST * links[count - 1].occurrences->value_count;
		}

	Trial trial = {rules, .score = score_links(search->scorer, links, count)};

	trial.credible = is_credible(trial.score, search->log->count, rules & search->strong) &&
					 (count == 1 || rules & search->anchors);
	trial.merit = trial.score.quality - cost + trial.credible;
	elog(DEBUG1, "masm: keys %s: quality %.4f, reopening %.3f, %d conversations%s",
		 keys_text(keys_of(search, rules)), trial.score.quality, trial.score.reopening,
		 trial.score.conversations, trial.credible ? "" : ", refused");
	known = intmap_insert(search->tried, rules);
	grow_array(search->trials, search->capacity, known + 1);
	search->trials[known] = trial;
	report_progress("trying keys", known, 0);
	return trial;
}

static void
keep_better(Search *search, Trial *best, RuleSet rules)
{
	if (rules == 0 || search->tried->count >= search->max_trials)
		return;

	Trial trial = try_rules(search, rules);

	if (trial.merit > best->merit)
		*best = trial;
}

static void
try_additions(Search *search, Trial *best, RuleSet rules)
{
	for (int32 i = 0; i < search->candidates.count; i++)
		keep_better(search, best, (rules & ~search->rivals[i]) | only(i));
}

/* Adds or removes a rule while that helps, and then tries swapping one. */
static Trial
climb(Search *search, Trial best)
{
	RuleSet from;

	do
	{
		from = best.rules;
		try_additions(search, &best, from);
		for (int32 i = 0; i < search->candidates.count; i++)
			keep_better(search, &best, from & ~only(i));
		for (int32 i = 0; i < search->candidates.count && best.rules == from; i++)
			if (from & only(i))
				try_additions(search, &best, from & ~only(i));
	} while (best.rules != from);
	return best;
}

/* Climbs from the best single rules that have no field in common. */
static Trial
climb_from_starts(Search *search)
{
	Trial best = try_rules(search, only(0));
	RuleSet used = 0;

	for (int start = 0; start < STARTS; start++)
	{
		int32 first = -1;

		for (int32 i = 0; i < search->candidates.count; i++)
			if (!(used & only(i)) && (first < 0 || try_rules(search, only(i)).merit >
													   try_rules(search, only(first)).merit))
				first = i;
		if (first < 0)
			break;
		used |= search->rivals[first];

		Trial top = climb(search, try_rules(search, only(first)));

		if (top.merit > best.merit)
			best = top;
	}
	return best;
}

static bool
joins_fragments(Score joined, Score parts, double best_quality)
{
	if (joined.conversations > (1 - JOIN_MIN_CUT) * parts.conversations)
		return false;
	if (joined.quality > (1 - JOIN_NEGLIGIBLE_LOSS) * best_quality)
		return true;
	return joined.reopening <= JOIN_MAX_REOPENING &&
		   joined.reopening <= parts.reopening + JOIN_MAX_REOPENING_RISE &&
		   joined.quality >= best_quality - JOIN_MAX_QUALITY_LOSS;
}

static bool
has_in_any_mode(const Search *search, RuleSet rules, int32 rule)
{
	const Candidate *candidates = search->candidates.items;

	for (int32 i = 0; i < search->candidates.count; i++)
		if ((rules & only(i)) && candidates[i].rule.paths == candidates[rule].rule.paths)
			return true;
	return false;
}

/* The parts of a conversation are often more regular than the whole, which is what users want. */
static Trial
join_fragments(Search *search, Trial best)
{
	double best_quality = best.score.quality;
	Trial parts;

	do
	{
		parts = best;
		for (int32 i = 0; i < search->candidates.count; i++)
		{
			if (has_in_any_mode(search, parts.rules, i))
				continue;

			Trial joined = try_rules(search, (parts.rules & ~search->rivals[i]) | only(i));

			if (joined.credible && joins_fragments(joined.score, parts.score, best_quality) &&
				(best.rules == parts.rules || joined.merit > best.merit))
				best = joined;
		}
	} while (best.rules != parts.rules);
	return best;
}

/* Leaves out the rules that link nothing more. */
static Trial
drop_idle_rules(Search *search, Trial best)
{
	for (int32 i = search->candidates.count - 1; i >= 0; i--)
		if ((best.rules & only(i)) && best.rules != only(i))
		{
			Trial fewer = try_rules(search, best.rules & ~only(i));

			if (fewer.score.conversations == best.score.conversations)
				best = fewer;
		}
	return best;
}

static bool
share_field(const Rule *a, const Rule *b)
{
	for (int32 i = 0; i < a->path_count; i++)
		for (int32 j = 0; j < b->path_count; j++)
			if (a->paths[i] == b->paths[j])
				return true;
	return false;
}

static int
compare_merits(int32 a, int32 b, void *trials)
{
	return COMPARE(((Trial *) trials)[b].merit, ((Trial *) trials)[a].merit);
}

/* After the best, the other trials that differ from those listed by more than a few events. */
static Alternatives
list_alternatives(const Search *search, Trial best)
{
	Alternatives found = {0, alloc_array(Keys, MAX_ALTERNATIVES)};
	int32 *order = sorted_order(search->tried->count, compare_merits, search->trials);
	int32 listed[MAX_ALTERNATIVES];

	for (int32 i = -1; i < search->tried->count && found.count < MAX_ALTERNATIVES; i++)
	{
		Trial trial = i < 0 ? best : search->trials[order[i]];
		bool is_new = trial.credible;

		for (int32 j = 0; j < found.count; j++)
			is_new &= abs(trial.score.conversations - listed[j]) > JOIN_MIN_CUT * listed[j] ||
					  pg_popcount64(trial.rules) == 1;
		if (!is_new || (i >= 0 && trial.rules == best.rules))
			continue;
		listed[found.count] = trial.score.conversations;
		found.keys[found.count++] = keys_of(search, trial.rules);
	}
	return found;
}

static Alternatives
search_sample(const Log *sample, TimeLimits limits)
{
	Search search = {.log = sample, .candidates = find_candidates(sample)};
	const Candidate *candidates = search.candidates.items;

	if (search.candidates.count == 0)
		return (Alternatives){0};
	search.scorer = scorer_create(sample, limits);
	search.tried = intmap_create();
	grow_array(search.trials, search.capacity, 1);
	search.max_trials = Min(MAX_TRIALS, EVENT_BUDGET / sample->count);
	for (int32 i = 0; i < search.candidates.count; i++)
	{
		for (int32 j = 0; j < search.candidates.count; j++)
			if (share_field(&candidates[i].rule, &candidates[j].rule))
				search.rivals[i] |= only(j);
		search.strong |= candidates[i].is_strong ? only(i) : 0;
		search.anchors |= try_rules(&search, only(i)).credible ? only(i) : 0;
	}
	if (search.anchors == 0)
		return (Alternatives){0};

	Trial best = join_fragments(&search, climb_from_starts(&search));

	return list_alternatives(&search, drop_idle_rules(&search, best));
}

/* A copy in the current context. The paths themselves belong to the log. */
static Keys
copy_keys(Keys keys)
{
	Keys copy = {keys.count, alloc_array(Rule, keys.count)};

	for (int32 i = 0; i < keys.count; i++)
	{
		Rule rule = keys.rules[i];

		rule.paths = memcpy(alloc_array(char *, rule.path_count), rule.paths,
							rule.path_count * sizeof(char *));
		copy.rules[i] = rule;
	}
	return copy;
}

Alternatives
discover_keys(const Log *log, TimeLimits limits)
{
	Alternatives kept = {0, alloc_array(Keys, MAX_ALTERNATIVES)};
	Log sample = log_sample(log);
	MemoryContext scratch = new_context("masm key discovery");
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	Alternatives found = search_sample(&sample, limits);

	MemoryContextSwitchTo(caller);
	for (; kept.count < found.count; kept.count++)
		kept.keys[kept.count] = copy_keys(found.keys[kept.count]);
	MemoryContextDelete(scratch);
	return kept;
}
