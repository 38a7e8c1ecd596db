/* Lists the modes of a rule, and picks the best on a log longer than the one searched. */
#include "base/base.h"

#include "conversation/discovery/discovery.h"
#include "conversation/discovery/modes.h"
#include "conversation/discovery/quality.h"

#define FIELD_COST 0.001
#define MODE_COST 0.002

/* Of leaving uncut what is plainly recycled: two conversations in a row score much like one. */
#define UNCUT_COST 0.02

/* A few values that take turns are states, not a pool of ids. */
#define MIN_RECYCLED_VALUES 8

static double
rule_cost(const Rule *rule)
{
	return FIELD_COST * rule->path_count +
		   MODE_COST * ((rule->cut != CUT_NEVER) + rule->skips_hubs);
}

static bool
add_if_fits(Modes *modes, Rule rule, const Occurrences *occurrences)
{
	Links links = links_create(occurrences, rule.cut, rule.skips_hubs);

	if (links.mode_fits)
		modes->items[modes->count++] = (RuleMode){rule, links, rule_cost(&rule)};
	else
		pfree(links.previous);
	return links.mode_fits;
}

Modes
fitting_modes(Rule rule, const Occurrences *occurrences)
{
	Modes modes = {0};

	for (int skips_hubs = false; skips_hubs <= true; skips_hubs++)
	{
		rule.skips_hubs = skips_hubs;
		rule.cut = CUT_NEVER;
		if (!add_if_fits(&modes, rule, occurrences) ||
			occurrences->value_count < MIN_RECYCLED_VALUES)
			continue;
		RuleMode *uncut = &modes.items[modes.count - 1];

		rule.cut = CUT_GAP;
		if (add_if_fits(&modes, rule, occurrences) && uncut[1].links.cuts_stand_out)
			uncut->cost += UNCUT_COST;
		rule.cut = CUT_BIRTH;
		add_if_fits(&modes, rule, occurrences);
	}
	return modes;
}

/* The mode that the search chose stays in the running, even if it no longer fits. */
static void
keep_mode(Modes *modes, Rule rule, Links links)
{
	for (const RuleMode *mode = modes->items; mode < modes->items + modes->count; mode++)
		if (mode->rule.cut == rule.cut && mode->rule.skips_hubs == rule.skips_hubs)
		{
			pfree(links.previous);
			return;
		}
	modes->items[modes->count++] = (RuleMode){rule, links, rule_cost(&rule)};
}

/* Gives one of the rules its best mode, and frees the links of the others. */
static void
settle_mode(Scorer *scorer, Keys *keys, Links *links, int32 rule, const Modes *modes)
{
	int32 best = 0;
	double best_merit = -1;

	for (int32 i = 0; i < modes->count && modes->count > 1; i++)
	{
		links[rule] = modes->items[i].links;

		double merit = score_links(scorer, links, keys->count).quality - modes->items[i].cost;

		if (merit > best_merit)
		{
			best = i;
			best_merit = merit;
		}
	}
	for (int32 i = 0; i < modes->count; i++)
		if (i != best)
			pfree(modes->items[i].links.previous);
	keys->rules[rule] = modes->items[best].rule;
	links[rule] = modes->items[best].links;
}

Links *
settle_modes(const Log *log, Keys *keys, TimeLimits limits)
{
	Links *links = links_of_keys(log, keys);

	if (log_sample(log).count == log->count)
		return links;

	Scorer *scorer = scorer_create(log, limits);

	for (int32 i = 0; i < keys->count; i++)
	{
		Modes modes = fitting_modes(keys->rules[i], links[i].occurrences);

		keep_mode(&modes, keys->rules[i], links[i]);
		settle_mode(scorer, keys, links, i, &modes);
	}
	return links;
}
