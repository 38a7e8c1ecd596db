#include "base/base.h"

#include "base/search.h"
#include "base/sort.h"
#include "incident/inspector.h"
#include "incident/rule_sentences.h"

/* The anomalies of one trace, and what it takes to place them. */
typedef struct Report
{
	const Inspector *inspector;
	const Profile *profile;
	int32 *positions;    /* in the array, by index in the inspector's events */
	uint64 *occurrences; /* each (event, index), in order */
	Anomaly *anomalies;
	int32 count;
	int64 capacity;
} Report;

Inspector *
inspector_create(const Profile *profile)
{
	Inspector *inspector = alloc_zeroed(Inspector, 1);

	inspector->checker = checker_create(profile);
	inspector->index = events_index(&profile->events);
	grow_array(inspector->events, inspector->capacity, 1);
	return inspector;
}

static void
number_events(Inspector *inspector, ArrayType *trace)
{
	TextCursor cursor = text_cursor(trace);
	int32 length = 0;

	grow_array(inspector->events, inspector->capacity, cursor.count);
	while (text_cursor_next(&cursor))
	{
		int32 event = interner_find(inspector->index, cursor.bytes, cursor.length);

		inspector->events[length++] = Max(event, UNSEEN_EVENT);
		CHECK_FOR_INTERRUPTS();
	}
	inspector->length = length;
}

bool
inspector_flags(Inspector *inspector, ArrayType *trace)
{
	number_events(inspector, trace);
	return checker_flags(inspector->checker, inspector->events, inspector->length);
}

static void
add_anomaly(Report *report, Anomaly anomaly)
{
	grow_array(report->anomalies, report->capacity, report->count + 1);
	report->anomalies[report->count++] = anomaly;
	CHECK_FOR_INTERRUPTS();
}

/* Also reports each unseen event, at its first position. */
static void
locate_events(Report *report, ArrayType *trace)
{
	const Inspector *inspector = report->inspector;
	TextCursor cursor = text_cursor(trace);
	Interner *unseen = event_interner_create();

	report->positions = alloc_array(int32, inspector->length);
	report->occurrences = alloc_array(uint64, inspector->length);
	for (int32 i = 0; text_cursor_next(&cursor); i++)
	{
		CHECK_FOR_INTERRUPTS();
		report->positions[i] = cursor.position;
		report->occurrences[i] = pair_key(inspector->events[i], i);
		if (inspector->events[i] != UNSEEN_EVENT ||
			interner_find(unseen, cursor.bytes, cursor.length) >= 0)
			continue;

		int32 id = intern_event(unseen, cursor.bytes, cursor.length);
		const char *name = unseen->strings[id].bytes;

		add_anomaly(report, (Anomaly){"unseen", cursor.position, name,
									  describe_unseen_event(report->profile, name)});
	}
	sort_uint64(report->occurrences, inspector->length);
}

/* Where an event occurs once more than `allowed`. */
static int32
position_of_excess(const Report *report, int32 event, int32 allowed)
{
	const uint64 *occurrences = report->occurrences;
	int32 first = first_where(i, 0, report->inspector->length, pair_first(occurrences[i]) >= event);

	return report->positions[pair_second(occurrences[first + allowed])];
}

static Anomaly
wrong_count(const Report *report, const Rule *rule)
{
	const int32 *counts = report->inspector->checker->bag.counts;
	int32 allowed = rule->kind == RULE_BALANCE ? counts[rule->others[0]] : rule->bound;

	return (Anomaly){rule_names[rule->kind],
					 rule->kind == RULE_AT_LEAST ? 0
												 : position_of_excess(report, rule->event, allowed),
					 report->profile->events.names[rule->event],
					 describe_wrong_count(report->profile, rule, counts)};
}

/* It points at the event that came instead or, if the trace ends too soon, at its last. */
static Anomaly
wrong_order(const Report *report, Violation violation)
{
	const Inspector *inspector = report->inspector;
	int32 index = Min(violation.index, inspector->length - 1);
	int32 event = index < 0 ? BOUNDARY : inspector->events[index];

	return (Anomaly){rule_names[RULE_FOLLOWED_BY], index < 0 ? 0 : report->positions[index],
					 report->profile->events.names[event],
					 describe_wrong_order(report->profile, violation.rule,
										  index == violation.index ? event : BOUNDARY)};
}

/* Those with no position come last. */
static int
compare_positions(int32 a, int32 b, void *anomalies)
{
	return COMPARE((uint32) ((Anomaly *) anomalies)[a].position - 1,
				   (uint32) ((Anomaly *) anomalies)[b].position - 1);
}

Anomaly *
inspector_explain(Inspector *inspector, ArrayType *trace)
{
	Checker *checker = inspector->checker;
	Report report = {.inspector = inspector, .profile = checker->profile};

	number_events(inspector, trace);
	if (checker_check(checker, inspector->events, inspector->length) == 0)
		return alloc_zeroed(Anomaly, 1);
	locate_events(&report, trace);
	for (int32 i = 0; i < checker->violation_count; i++)
	{
		Violation violation = checker->violations[i];

		if (violation.rule)
			add_anomaly(&report, violation.rule->kind == RULE_FOLLOWED_BY
									 ? wrong_order(&report, violation)
									 : wrong_count(&report, violation.rule));
	}

	int32 *order = sorted_order(report.count, compare_positions, report.anomalies);
	Anomaly *sorted = alloc_zeroed(Anomaly, report.count + 1);

	for (int32 i = 0; i < report.count; i++)
		sorted[i] = report.anomalies[order[i]];
	return sorted;
}
