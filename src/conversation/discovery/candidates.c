/* Lists rules: each field, fields that share values, and pairs that are unique only together. */
#include "base/base.h"

#include "base/memory.h"
#include "base/progress.h"
#include "base/sort.h"
#include "conversation/discovery/aliases.h"
#include "conversation/discovery/candidates.h"
#include "conversation/discovery/clocks.h"
#include "conversation/discovery/evidence.h"
#include "conversation/discovery/modes.h"
#include "conversation/recycling.h"

/* Rarer fields could not earn their cost, and a log may have one of its own for each event. */
#define MIN_FIELD_SHARE 0.0002

/* A second name for a key must not spoil it. */
#define MIN_ALIAS_GAIN_KEPT 0.7

/* A scope, such as a host, is on nearly all the events of an id, and has far fewer values. */
#define MIN_SCOPE_COVERAGE 0.95
#define MIN_SCOPE_RATIO 2
#define MIN_SCOPE_GAIN 0.1
#define MIN_SCOPE_OVERLAP 0.8
#define MAX_SCOPED_FIELDS 8
#define MAX_SCOPES 8

typedef struct Field
{
	char *path;
	const Occurrences *occurrences;
	Evidence evidence;
} Field;

static Evidence
best_evidence(const Occurrences *occurrences)
{
	Evidence evidence = weigh_evidence(occurrences, false);

	if (evidence.verdict != VERDICT_CHANCE)
		return evidence;

	Evidence without_hubs = weigh_evidence(occurrences, true);

	return without_hubs.verdict != VERDICT_CHANCE ? without_hubs : evidence;
}

/* The links that best part the uses of a value, since even a clock's values may come round. */
static const Links *
finest_links(const Modes *modes)
{
	const RuleMode *finest = &modes->items[0];

	for (int32 i = 1; i < modes->count; i++)
		if (finest->rule.cut == CUT_NEVER || modes->items[i].rule.cut == CUT_NEVER)
			finest = &modes->items[i];
	return &finest->links;
}

/* Adds the rule in its modes, if the evidence allows. Returns false for a clock or a counter. */
static bool
offer(Candidates *candidates, const Columns *columns, Rule rule, const Occurrences *occurrences,
	  Evidence evidence)
{
	elog(DEBUG1, "masm: rule %s: %d values, %.2f bits a link better than chance",
		 rule_spelling(&rule), occurrences->value_count, evidence.gain);
	log_check_memory(columns->log, 0);
	if (evidence.verdict == VERDICT_CHANCE)
		return true;

	Modes modes = fitting_modes(rule, occurrences);
	const Links *finest = finest_links(&modes);
	bool is_alias = rule.path_count > rule.width;

	if (ticks_like_clock(columns, finest) || (is_alias && coincide_like_counters(columns, finest)))
		return false;

	bool is_strong = evidence.verdict == VERDICT_PROVEN && evidence.gain >= STRONG_GAIN;
	bool may_cut = is_strong && !take_turns_like_threads(finest, evidence.gain);

	grow_array(candidates->items, candidates->capacity, candidates->count + modes.count);
	for (const RuleMode *mode = modes.items; mode < modes.items + modes.count; mode++)
		if (may_cut || mode->rule.cut == CUT_NEVER)
			candidates->items[candidates->count++] = (Candidate){
				mode->rule, mode->links, mode->cost, is_strong, evidence.gain * mode->links.count};
	return true;
}

static int
compare_paths(int32 a, int32 b, void *log)
{
	return strcmp(log_field(log, a), log_field(log, b));
}

/* Offers each field alone. Returns those that are not times, in order of name. */
static Field *
offer_fields(Candidates *candidates, Columns *columns, int32 *count)
{
	const Log *log = columns->log;
	int32 *order = sorted_order(log->fields->count, compare_paths, (void *) log);
	Field *fields = alloc_array(Field, log->fields->count);

	*count = 0;
	for (int32 i = 0; i < log->fields->count; i++)
	{
		Field *field = &fields[*count];
		Rule rule = {.width = 1, .path_count = 1, .paths = &field->path};

		report_progress("weighing fields", i, log->fields->count);
		if (columns->by_field[order[i]].count < Max(2, MIN_FIELD_SHARE * log->count))
			continue;
		field->path = log_field(log, order[i]);
		field->occurrences = occurrences_create(columns, &rule);
		if (spelled_as_times(columns, field->occurrences))
			continue;
		field->evidence = best_evidence(field->occurrences);
		if (offer(candidates, columns, rule, field->occurrences, field->evidence))
			++*count;
	}
	return fields;
}

static void
offer_aliases(Candidates *candidates, Columns *columns, const Field *fields, int32 field_count)
{
	const Occurrences **occurrences = alloc_array(const Occurrences *, field_count);
	int32 group_count;

	for (int32 i = 0; i < field_count; i++)
		occurrences[i] = fields[i].occurrences;

	AliasGroup *groups = find_aliases(occurrences, field_count, &group_count);

	for (const AliasGroup *group = groups; group < groups + group_count; group++)
	{
		Rule rule = {1, group->count, .paths = alloc_array(char *, group->count)};
		double own_gain = 0;

		for (int32 i = 0; i < group->count; i++)
		{
			const Field *member = &fields[group->fields[i]];

			rule.paths[i] = member->path;
			if (member->evidence.verdict == VERDICT_PROVEN)
				own_gain = Max(own_gain, member->evidence.gain);
		}

		Occurrences *merged = occurrences_create(columns, &rule);
		Evidence evidence = best_evidence(merged);

		if (evidence.gain >= MIN_ALIAS_GAIN_KEPT * own_gain)
			offer(candidates, columns, rule, merged, evidence);
		else
			occurrences_free(merged);
	}
}

/* By symbol: how many values are first seen there. */
static double *
count_openers(const Log *log, const Occurrences *occurrences)
{
	double *openers = alloc_zeroed(double, log->symbols->count);

	for (int32 i = 0, value = 0; i < occurrences->count; i++)
		if (occurrences->items[i].value == value)
		{
			openers[log->events[occurrences->items[i].event].symbol]++;
			value++;
		}
	return openers;
}

/* Whether the values that the scope adds open as the id's own do, and are not parts of those. */
static bool
splits_into_wholes(const Log *log, const Occurrences *id, const Occurrences *scoped)
{
	double *own = count_openers(log, id);
	double *added = count_openers(log, scoped);

	for (int32 symbol = 0; symbol < log->symbols->count; symbol++)
		added[symbol] = Max(added[symbol] - own[symbol], 0);

	double overlap = histogram_overlap(own, added, log->symbols->count, 1);

	pfree(own);
	pfree(added);
	return overlap >= MIN_SCOPE_OVERLAP;
}

static void
offer_composite(Candidates *candidates, Columns *columns, const Field *scope, const Field *id)
{
	Rule rule = {2, 2, .paths = alloc_array(char *, 2)};

	rule.paths[0] = scope->path;
	rule.paths[1] = id->path;

	Occurrences *scoped = occurrences_create(columns, &rule);
	Evidence evidence = {VERDICT_CHANCE};

	if (scoped->count >= MIN_SCOPE_COVERAGE * id->occurrences->count &&
		splits_into_wholes(columns->log, id->occurrences, scoped))
		evidence = weigh_evidence(scoped, false);
	if (evidence.verdict == VERDICT_PROVEN && evidence.cost <= id->evidence.cost - MIN_SCOPE_GAIN)
		offer(candidates, columns, rule, scoped, evidence);
	else
		occurrences_free(scoped);
}

static bool
may_scope(const Occurrences *scope, const Occurrences *id)
{
	return scope->value_count > 1 && scope->value_count * MIN_SCOPE_RATIO <= id->value_count &&
		   scope->count >= MIN_SCOPE_COVERAGE * id->count;
}

static int
compare_use(int32 a, int32 b, void *fields)
{
	return COMPARE(((Field *) fields)[b].occurrences->count,
				   ((Field *) fields)[a].occurrences->count);
}

static void
offer_composites(Candidates *candidates, Columns *columns, Field *fields, int32 field_count)
{
	int32 *order = sorted_order(field_count, compare_use, fields);

	for (int32 i = 0, ids = 0; i < field_count && ids < MAX_SCOPED_FIELDS; i++)
	{
		const Field *id = &fields[order[i]];

		if (id->evidence.verdict != VERDICT_PROVEN)
			continue;
		ids++;
		for (int32 j = 0, scopes = 0; j < field_count && scopes < MAX_SCOPES; j++)
			if (may_scope(fields[order[j]].occurrences, id->occurrences))
			{
				offer_composite(candidates, columns, &fields[order[j]], id);
				scopes++;
			}
	}
}

static int
compare_weights(int32 a, int32 b, void *items)
{
	return COMPARE(((Candidate *) items)[b].weight, ((Candidate *) items)[a].weight);
}

Candidates
find_candidates(const Log *log)
{
	Columns *columns = columns_create(log, NULL);
	Candidates all = {.capacity = 1, .items = alloc_array(Candidate, 1)};
	int32 field_count;
	Field *fields = offer_fields(&all, columns, &field_count);

	offer_aliases(&all, columns, fields, field_count);
	offer_composites(&all, columns, fields, field_count);

	int32 *order = sorted_order(all.count, compare_weights, all.items);
	Candidates best = {.count = Min(all.count, MAX_CANDIDATES)};

	grow_array(best.items, best.capacity, best.count);
	for (int32 i = 0; i < best.count; i++)
		best.items[i] = all.items[order[i]];
	return best;
}
