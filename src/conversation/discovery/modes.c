/* Lists the modes of a rule, and picks the best on a log longer than the one searched. */
#include "base/base.h"

#include "conversation/discovery/discovery.h"
#include "conversation/discovery/modes.h"
#include "conversation/discovery/quality.h"

#define FIELD_COST 0.001
#define MODE_COST 0.002

/* A few values that take turns are states, not a pool of ids. */
#define MIN_RECYCLED_VALUES 8

double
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
		modes->items[modes->count++] = (RuleMode){rule, links};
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
		for (rule.cut = CUT_GAP; rule.cut <= CUT_BIRTH; rule.cut++)
			add_if_fits(&modes, rule, occurrences);
	}
	return modes;
}

/* Gives one of the rules its best mode. */
static void
settle_mode(Scorer *scorer, Keys *keys, Links *links, int32 rule, Modes modes)
{
	RuleMode best = {keys->rules[rule], links[rule]};
	double best_merit = score_links(scorer, links, keys->count).quality - rule_cost(&best.rule);

	for (const RuleMode *mode = modes.items; mode < modes.items + modes.count; mode++)
	{
		links[rule] = mode->links;

		double merit = score_links(scorer, links, keys->count).quality - rule_cost(&mode->rule);

		pfree(merit > best_merit ? best.links.previous : mode->links.previous);
		if (merit > best_merit)
		{
			best = *mode;
			best_merit = merit;
		}
	}
	keys->rules[rule] = best.rule;
	links[rule] = best.links;
}

Links *
settle_modes(const Log *log, Keys *keys, TimeLimits limits)
{
	Links *links = links_of_keys(log, keys);
	Scorer *scorer = NULL;

	if (log_sample(log).count == log->count)
		return links;
	for (int32 i = 0; i < keys->count; i++)
	{
		Modes modes = fitting_modes(keys->rules[i], links[i].occurrences);

		if (modes.count == 1 && rule_cost(&modes.items[0].rule) == rule_cost(&keys->rules[i]))
		{
			pfree(modes.items[0].links.previous);
			continue;
		}
		scorer = scorer ? scorer : scorer_create(log, limits);
		settle_mode(scorer, keys, links, i, modes);
	}
	return links;
}
