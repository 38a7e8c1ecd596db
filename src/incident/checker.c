#include "base/base.h"

#include "incident/checker.h"

struct EventChecks
{
	const Rule *rules; /* those on how often it occurs */
	int32 rule_count;
	bool is_rare;
	const Rule *order;
};

Checker *
checker_create(const Profile *profile)
{
	Checker *checker = alloc_array(Checker, 1);
	int32 event_types = profile->events.count;

	*checker = (Checker){.profile = profile,
						 .checks = alloc_zeroed(EventChecks, event_types + 1),
						 .required = alloc_array(const Rule *, event_types),
						 .allowed_steps = intmap_create(),
						 .reported = alloc_zeroed(int64, event_types + 1),
						 .bag = bag_create(event_types),
						 .violations = alloc_array(Violation, profile->rule_count + 1)};
	for (int32 r = 0; r < profile->rule_count; r++)
	{
		const Rule *rule = &profile->rules[r];
		EventChecks *checks = &checker->checks[rule->event];

		CHECK_FOR_INTERRUPTS();
		if (rule->kind == RULE_FOLLOWED_BY)
		{
			checks->order = rule;
			for (int32 i = 0; i < rule->other_count; i++)
				intmap_insert(checker->allowed_steps, pair_key(rule->event, rule->others[i]));
			continue;
		}
		if (checks->rule_count++ == 0)
			checks->rules = rule;
		checks->is_rare |= rule->kind == RULE_RARE;
		if (rule->kind == RULE_AT_LEAST)
			checker->required[checker->required_count++] = rule;
	}
	return checker;
}

static inline void
report(Checker *checker, const Rule *rule, int32 index)
{
	checker->violations[checker->violation_count++] = (Violation){rule, index};
}

/* For an event that occurs. */
static inline bool
breaks_count_rule(const Rule *rule, const int32 *counts)
{
	switch (rule->kind)
	{
		case RULE_AT_LEAST:
			return counts[rule->event] < rule->bound;
		case RULE_AT_MOST:
			return counts[rule->event] > rule->bound;
		case RULE_BALANCE:
			return counts[rule->event] > counts[rule->others[0]];
		default:
			return true;
	}
}

/* Checks the events that occur, and returns how many required ones do not. */
static int32
check_counts(Checker *checker)
{
	const Bag *bag = &checker->bag;
	int32 missing = checker->required_count;

	if (bag->counts[UNSEEN_EVENT] > 0)
		report(checker, NULL, 0);
	for (int32 i = 0; i < bag->size; i++)
	{
		const EventChecks *checks = &checker->checks[bag->events[i]];

		for (int32 r = 0; r < checks->rule_count; r++)
		{
			missing -= checks->rules[r].kind == RULE_AT_LEAST;
			if (unlikely(breaks_count_rule(&checks->rules[r], bag->counts)))
				report(checker, &checks->rules[r], 0);
		}
	}
	return missing;
}

static inline void
check_step(Checker *checker, int32 source, int32 target, int32 index)
{
	const Rule *rule = checker->checks[source].order;

	if (rule && unlikely(intmap_find(checker->allowed_steps, pair_key(source, target)) < 0) &&
		checker->reported[source] != checker->trace_number)
	{
		checker->reported[source] = checker->trace_number;
		report(checker, rule, index);
	}
}

/* A step to or from a rare or unseen event is left out: that event is reported already. */
static void
check_order(Checker *checker, const int32 *events, int32 length)
{
	int32 source = BOUNDARY;
	bool source_is_usual = true;

	for (int32 i = 0; i < length; i++)
	{
		bool is_usual = events[i] != UNSEEN_EVENT && !checker->checks[events[i]].is_rare;

		if (source_is_usual && is_usual)
			check_step(checker, source, events[i], i);
		source = events[i];
		source_is_usual = is_usual;
	}
	if (source_is_usual)
		check_step(checker, source, BOUNDARY, length);
}

bool
checker_flags(Checker *checker, const int32 *events, int32 length)
{
	checker->trace_number++;
	checker->violation_count = 0;
	bag_fill(&checker->bag, events, length);

	int32 missing = check_counts(checker);

	check_order(checker, events, length);
	return missing > 0 || checker->violation_count > 0;
}

int32
checker_check(Checker *checker, const int32 *events, int32 length)
{
	if (checker_flags(checker, events, length))
		for (int32 i = 0; i < checker->required_count; i++)
			if (checker->bag.counts[checker->required[i]->event] == 0)
				report(checker, checker->required[i], 0);
	return checker->violation_count;
}
