/* Reading and writing the profile type. */
#include "base/base.h"

#include "base/memory.h"
#include "base/sort.h"
#include "incident/profile.h"

#define MAX_RULES (10 * MAX_EVENT_TYPES)

const char *const rule_names[] = {
	[RULE_RARE] = "rare",       [RULE_AT_LEAST] = "at_least",       [RULE_AT_MOST] = "at_most",
	[RULE_BALANCE] = "balance", [RULE_FOLLOWED_BY] = "followed_by",
};

void
profile_add_rule(Profile *profile, Rule rule)
{
	grow_array(profile->rules, profile->rule_capacity, profile->rule_count + 1);
	profile->rules[profile->rule_count++] = rule;
}

static int
compare_rules(const void *first, const void *second, void *unused pg_attribute_unused())
{
	const Rule *a = first;
	const Rule *b = second;

	if (a->event != b->event)
		return COMPARE(a->event, b->event);
	if (a->kind != b->kind)
		return COMPARE(a->kind, b->kind);
	return a->kind == RULE_BALANCE ? COMPARE(a->others[0], b->others[0]) : 0;
}

void
profile_sort_rules(Profile *profile)
{
	if (profile->rule_count > 1)
		qsort_interruptible(profile->rules, profile->rule_count, sizeof(Rule), compare_rules, NULL);
}

static bool
has_bound(RuleKind kind)
{
	return kind == RULE_AT_LEAST || kind == RULE_AT_MOST;
}

static bool
has_others(RuleKind kind)
{
	return kind == RULE_BALANCE || kind == RULE_FOLLOWED_BY;
}

static RuleKind
read_kind(Reader *reader)
{
	const char *name = read_string(reader, "rule");

	for (RuleKind kind = 0; kind < lengthof(rule_names); kind++)
		if (strcmp(name, rule_names[kind]) == 0)
			return kind;
	read_fail(reader, "there is no rule \"%s\"", name);
}

static void
read_others(Reader *reader, const Events *events, Rule *rule, int32 first_event)
{
	rule->other_count =
		read_list_begin(reader, "others", rule->kind == RULE_BALANCE ? 1 : events->count + 1);
	if (rule->other_count == 0)
		read_fail(reader, "a rule's \"others\" is empty");
	rule->others = alloc_array(int32, rule->other_count);
	for (int32 i = 0; i < rule->other_count; i++)
		rule->others[i] = read_event(reader, NULL, events, first_event);
	read_list_end(reader);

	sort_int32(rule->others, rule->other_count);
	for (int32 i = 1; i < rule->other_count; i++)
		if (rule->others[i - 1] == rule->others[i])
			read_fail(reader, "a rule's \"others\" lists an event twice");
}

static Rule
read_rule(Reader *reader, const Profile *profile)
{
	read_record_begin(reader, NULL);

	Rule rule = {.kind = read_kind(reader)};
	int32 first_event = rule.kind == RULE_FOLLOWED_BY ? BOUNDARY : 1;

	rule.event = read_event(reader, "event", &profile->events, first_event);
	if (has_bound(rule.kind))
		rule.bound = (int32) read_int(reader, "bound", 1, PG_INT32_MAX);
	if (has_others(rule.kind))
		read_others(reader, &profile->events, &rule, first_event);
	rule.support = read_int(reader, "support", 1, profile->traces);
	rule.exceptions = read_int(reader, "exceptions", 0, rule.support);
	read_record_end(reader);
	return rule;
}

static void *
read_profile(Reader *reader)
{
	Profile *profile = alloc_zeroed(Profile, 1);

	profile->events = read_events(reader, "events");
	profile->traces = read_int(reader, "traces", 0, PG_INT64_MAX);
	profile->set_aside = read_int(reader, "set_aside", 0, PG_INT64_MAX);
	for (int32 left = read_list_begin(reader, "rules", MAX_RULES); left > 0; left--)
		profile_add_rule(profile, read_rule(reader, profile));
	read_list_end(reader);

	profile_sort_rules(profile);
	for (int32 i = 1; i < profile->rule_count; i++)
		if (compare_rules(&profile->rules[i - 1], &profile->rules[i], NULL) == 0)
			read_fail(reader, "an event has the same \"%s\" rule twice",
					  rule_names[profile->rules[i].kind]);
	return profile;
}

static void
write_rule(Writer *writer, const Rule *rule)
{
	write_record_begin(writer, NULL);
	write_string(writer, "rule", rule_names[rule->kind]);
	write_int(writer, "event", rule->event);
	if (has_bound(rule->kind))
		write_int(writer, "bound", rule->bound);
	if (has_others(rule->kind))
	{
		write_list_begin(writer, "others", rule->other_count);
		for (int32 i = 0; i < rule->other_count; i++)
			write_int(writer, NULL, rule->others[i]);
		write_list_end(writer);
	}
	write_int(writer, "support", rule->support);
	write_int(writer, "exceptions", rule->exceptions);
	write_record_end(writer);
}

static void
write_profile(Writer *writer, const void *value)
{
	const Profile *profile = value;

	write_events(writer, "events", &profile->events);
	write_int(writer, "traces", profile->traces);
	write_int(writer, "set_aside", profile->set_aside);
	write_list_begin(writer, "rules", profile->rule_count);
	for (int32 i = 0; i < profile->rule_count; i++)
		write_rule(writer, &profile->rules[i]);
	write_list_end(writer);
}

const ValueType profile_type = {"profile", 1, read_profile, write_profile};
