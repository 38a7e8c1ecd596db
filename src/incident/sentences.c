#include "base/base.h"

#include "base/format.h"
#include "incident/sentences.h"

#define LISTED_SUCCESSORS 4

static char *
times(int32 count)
{
	return count == 1 ? "once" : count == 2 ? "twice" : psprintf("%s times", format_count(count));
}

static char *
how_often(const char *name, int32 count)
{
	return count ? psprintf("\"%s\" occurs %s", name, times(count))
				 : psprintf("\"%s\" is missing", name);
}

static char *
successor(const Profile *profile, int32 event)
{
	return event == BOUNDARY ? "the end" : psprintf("\"%s\"", profile->events.names[event]);
}

static char *
list_successors(const Profile *profile, const Rule *rule)
{
	StringInfo list = makeStringInfo();
	int32 listed =
		rule->other_count > LISTED_SUCCESSORS ? LISTED_SUCCESSORS - 1 : rule->other_count;

	for (int32 i = 0; i < listed; i++)
		appendStringInfo(list, "%s%s",
						 i == 0                       ? ""
						 : i == rule->other_count - 1 ? " or "
													  : ", ",
						 successor(profile, rule->others[i]));
	if (listed < rule->other_count)
		appendStringInfo(list, " or one of %d others", rule->other_count - listed);
	return list->data;
}

/* What the rule says, with `subject` standing for its event. */
static char *
claim(const Profile *profile, const Rule *rule, const char *subject)
{
	switch (rule->kind)
	{
		case RULE_RARE:
			return psprintf("%s is absent", subject);
		case RULE_AT_LEAST:
			return psprintf("%s occurs at least %s", subject, times(rule->bound));
		case RULE_AT_MOST:
			return psprintf("%s occurs at most %s", subject, times(rule->bound));
		case RULE_BALANCE:
			return psprintf("%s does not outnumber \"%s\"", subject,
							profile->events.names[rule->others[0]]);
		default:
			return rule->event == BOUNDARY
					   ? psprintf("The first event is %s", list_successors(profile, rule))
					   : psprintf("%s is followed by %s", subject, list_successors(profile, rule));
	}
}

static char *
state_rule(const Profile *profile, const Rule *rule, const char *subject)
{
	return psprintf("%s in %s of %s normal traces%s.", claim(profile, rule, subject),
					format_count(rule->support - rule->exceptions), format_count(rule->support),
					rule->support < profile->traces ? " that have it" : "");
}

char *
describe_rule(const Profile *profile, const Rule *rule)
{
	return state_rule(profile, rule, successor(profile, rule->event));
}

char *
describe_unseen_event(const Profile *profile, const char *name)
{
	return psprintf("\"%s\" occurs here, and in none of %s normal traces.", name,
					format_count(profile->traces));
}

char *
describe_wrong_count(const Profile *profile, const Rule *rule, const int32 *counts)
{
	char *const *names = profile->events.names;
	char *found = how_often(names[rule->event], counts[rule->event]);

	if (rule->kind == RULE_BALANCE)
		return psprintf("%s, but %s. %s", found,
						how_often(names[rule->others[0]], counts[rule->others[0]]),
						state_rule(profile, rule, successor(profile, rule->event)));
	return psprintf("%s. %s", found, state_rule(profile, rule, "It"));
}

char *
describe_wrong_order(const Profile *profile, const Rule *rule, int32 next)
{
	const char *target = successor(profile, next);

	if (rule->event != BOUNDARY)
		return psprintf("%s after %s, %s",
						next == BOUNDARY ? "The trace ends" : psprintf("%s comes", target),
						successor(profile, rule->event), state_rule(profile, rule, "which"));
	if (next == BOUNDARY)
		return psprintf("The trace is empty. %s", describe_rule(profile, rule));
	return psprintf("The trace starts with %s. %s", target, describe_rule(profile, rule));
}

static char *
name_step(const Events *events, const Pairing *pairing)
{
	const char *source = events->names[pairing->source];
	const char *target = events->names[pairing->target];

	if (!source)
		return psprintf("Starting with \"%s\"", target);
	if (!target)
		return psprintf("Ending after \"%s\"", source);
	return source == target ? psprintf("Repeating \"%s\"", source)
							: psprintf("Going from \"%s\" to \"%s\"", source, target);
}

char *
format_measure(const Change *change, Period period)
{
	double value = change->values[period];

	if (change->measure == MEASURE_SHARE)
		return format_share(value);
	return change->measure == MEASURE_REPEATS
			   ? psprintf("%.*f", change->effect < 0.1 ? 2 : 1, value)
			   : format_duration(value);
}

char *
explain_change(const Diff *diff, const Change *change)
{
	const char *step = name_step(&diff->events, change->pairing);
	const char *before = format_measure(change, BEFORE);
	const char *after = format_measure(change, AFTER);
	const char *direction = change->values[AFTER] > change->values[BEFORE] ? "up" : "down";

	if (change->kind == CHANGE_NEW)
		return psprintf("%s is new, in %s of traces.", step, after);
	if (change->kind == CHANGE_GONE)
		return psprintf("%s is gone, from %s of traces.", step, before);
	if (change->measure == MEASURE_SHARE)
		return psprintf("%s occurs in %s of traces, %s from %s.", step, after, direction, before);
	if (change->measure == MEASURE_REPEATS)
		return psprintf("%s occurs %s times in a trace that has it, %s from %s.", step, after,
						direction, before);
	return psprintf("%s takes %s (%s), %s from %s.", step, after, measure_names[change->measure],
					direction, before);
}

char *
explain_empty_period(const Diff *diff)
{
	if (diff_traces(diff, AFTER) == 0)
		return psprintf("There are no traces, and the baseline has %s.",
						format_count(diff_traces(diff, BEFORE)));
	return pstrdup("The baseline has no traces to compare with.");
}
