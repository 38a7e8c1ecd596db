/* Puts rules, and the ways in which a trace breaks them, into words. */
#include "base/base.h"

#include "base/format.h"
#include "incident/rule_sentences.h"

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
