/*
 * Learns a profile. Failures among the training traces would vouch for their own kind, so the
 * rules are mined twice: loosely, to find the suspects, and strictly, from the other traces.
 */
#include "base/base.h"

#include <math.h>

#include "base/progress.h"
#include "base/sort.h"
#include "incident/checker.h"
#include "incident/mining.h"

/* Even traces believed to be clean may break a rule once in this many. */
#define TRACES_PER_EXCEPTION 1000

/* But the rules together may flag only one of them in this many. */
#define TRACES_PER_ALARM 100
#define TOLERANCE_SHRINKAGE 4

/* A margin on the caller's estimate of the anomalous share. */
#define SHARE_MARGIN 0.003

/*
 * Rare normal traces look like failures, and a failure that stays in hides all of its kind. So for
 * each failure expected some more suspects are set aside, up to a share of the traces.
 */
#define SPARES_PER_FAILURE 2
#define MAX_SPARE_SHARE 0.05

/* Strongest first. Load and harmless races often make a normal trace odd in its counts or order. */
typedef enum Evidence
{
	EVIDENCE_PRESENCE, /* a rare event occurs, or a required one does not */
	EVIDENCE_COUNTS,
	EVIDENCE_ORDER,
	EVIDENCE_NONE,
} Evidence;

typedef struct Suspicion
{
	Evidence evidence;
	int64 exceptions; /* of the most widely obeyed rule that the trace breaks */
	bool is_set_aside;
} Suspicion;

typedef struct Screening
{
	const Traces *traces;
	Checker *checker;      /* of the loose rules */
	Suspicion *suspicions; /* by variant */
	int64 set_aside;
} Screening;

static Profile *
mine_rules(const Traces *traces, Tolerance tolerance)
{
	Profile *profile = alloc_zeroed(Profile, 1);
	const EventUse *uses = mine_count_rules(profile, traces, tolerance.counts);

	profile->events = traces->events;
	profile->traces = traces->trace_count;
	mine_balance_rules(profile, traces, uses, tolerance.counts);
	mine_order_rules(profile, traces, uses, tolerance);
	profile_sort_rules(profile);
	return profile;
}

static int
compare_suspicions(Suspicion a, Suspicion b)
{
	return a.evidence != b.evidence ? COMPARE(a.evidence, b.evidence)
									: COMPARE(a.exceptions, b.exceptions);
}

static int
compare_most_suspect_first(int32 a, int32 b, void *suspicions)
{
	return compare_suspicions(((Suspicion *) suspicions)[a], ((Suspicion *) suspicions)[b]);
}

static int32
check_variant(Screening *screening, int32 number)
{
	const Variant *variant = &screening->traces->variants[number];

	return checker_check(screening->checker, variant->events, variant->length);
}

/* For a rule that the trace last checked has broken. */
static Evidence
evidence_of(const Checker *checker, const Rule *rule)
{
	if (rule->kind == RULE_FOLLOWED_BY)
		return EVIDENCE_ORDER;
	return rule->kind == RULE_RARE || checker->bag.counts[rule->event] == 0 ? EVIDENCE_PRESENCE
																			: EVIDENCE_COUNTS;
}

static Suspicion
suspicion_of(Screening *screening, int32 variant)
{
	Suspicion strongest = {.evidence = EVIDENCE_NONE};

	for (int32 i = check_variant(screening, variant) - 1; i >= 0; i--)
	{
		const Rule *rule = screening->checker->violations[i].rule;
		Suspicion suspicion = {evidence_of(screening->checker, rule), rule->exceptions, false};

		if (compare_suspicions(suspicion, strongest) < 0)
			strongest = suspicion;
	}
	return strongest;
}

/* Most traces are normal, so most are kept whatever they look like. */
static void
set_aside(Screening *screening, int32 variant)
{
	int64 count = screening->traces->variants[variant].count;

	if (screening->set_aside + count <= screening->traces->trace_count / 2)
	{
		screening->suspicions[variant].is_set_aside = true;
		screening->set_aside += count;
	}
}

/*
 * The rarest oddities are not charged to the budget: a log with many rare events has so many that
 * they would use it up before any recurring failure is reached. Weaker evidence otherwise only
 * makes up the number of failures expected.
 */
static void
set_aside_most_suspect(Screening *screening, int64 failures, int64 margin)
{
	const Traces *traces = screening->traces;
	int32 *order =
		sorted_order(traces->variant_count, compare_most_suspect_first, screening->suspicions);
	int64 one_off = Max(traces->trace_count / TRACES_PER_EXCEPTION, 1);
	const int64 free_exceptions[] = {[EVIDENCE_PRESENCE] = one_off,
									 [EVIDENCE_COUNTS] = Max(one_off, margin),
									 [EVIDENCE_ORDER] = 0};
	int64 spare = (int64) Min(SPARES_PER_FAILURE * (double) failures,
							  MAX_SPARE_SHARE * (double) traces->trace_count);
	int64 budget = failures + spare + margin;

	for (int32 i = 0; i < traces->variant_count; i++)
	{
		Suspicion suspicion = screening->suspicions[order[i]];
		int64 count = traces->variants[order[i]].count;
		int64 room =
			suspicion.evidence == EVIDENCE_PRESENCE ? budget : failures - screening->set_aside;

		if (suspicion.evidence == EVIDENCE_NONE)
			break;
		if (suspicion.exceptions <= free_exceptions[suspicion.evidence])
			set_aside(screening, order[i]);
		else if (count / 2 < room)
		{
			set_aside(screening, order[i]);
			budget -= count;
		}
	}
}

/* When half of a rule's exceptions are set aside, the rest follow, or they would undo it. */
static void
set_aside_look_alikes(Screening *screening)
{
	const Traces *traces = screening->traces;
	const Checker *checker = screening->checker;
	const Rule *rules = checker->profile->rules;
	int64 *set_aside_by_rule = alloc_zeroed(int64, checker->profile->rule_count);

	for (int32 v = 0; v < traces->variant_count; v++)
		if (screening->suspicions[v].is_set_aside)
			for (int32 i = check_variant(screening, v) - 1; i >= 0; i--)
				set_aside_by_rule[checker->violations[i].rule - rules] += traces->variants[v].count;

	for (int32 v = 0; v < traces->variant_count; v++)
	{
		const Suspicion *suspicion = &screening->suspicions[v];

		if (suspicion->is_set_aside || suspicion->evidence != EVIDENCE_PRESENCE)
			continue;
		for (int32 i = check_variant(screening, v) - 1; i >= 0 && !suspicion->is_set_aside; i--)
		{
			const Rule *rule = checker->violations[i].rule;
			int64 gone = set_aside_by_rule[rule - rules];

			if (evidence_of(checker, rule) == EVIDENCE_PRESENCE && gone >= rule->exceptions - gone)
				set_aside(screening, v);
		}
	}
}

static const Traces *
without_suspects(const Traces *traces, int64 failures)
{
	int64 margin = (int64) (SHARE_MARGIN * (double) traces->trace_count);
	int64 tolerance = Min(failures + margin, traces->trace_count / 2);
	Screening screening = {
		.traces = traces,
		.checker = checker_create(mine_rules(traces, (Tolerance){tolerance, tolerance})),
		.suspicions = alloc_array(Suspicion, traces->variant_count)};
	TracesBuilder *kept = traces_builder_create();

	for (int32 v = 0; v < traces->variant_count; v++)
	{
		tick_progress("screening traces", v, traces->variant_count);
		screening.suspicions[v] = suspicion_of(&screening, v);
	}
	set_aside_most_suspect(&screening, failures, margin);
	set_aside_look_alikes(&screening);
	for (int32 v = 0; v < traces->variant_count; v++)
	{
		const Variant *variant = &traces->variants[v];

		CHECK_FOR_INTERRUPTS();
		if (!screening.suspicions[v].is_set_aside)
			traces_builder_add(kept, variant->events, variant->length, variant->count);
	}
	return traces_builder_finish(kept, traces->events.names);
}

static int64
count_flagged(const Profile *profile, const Traces *traces)
{
	Checker *checker = checker_create(profile);
	int64 flagged = 0;

	for (const Variant *variant = traces->variants;
		 variant < traces->variants + traces->variant_count; variant++)
		flagged += checker_flags(checker, variant->events, variant->length) ? variant->count : 0;
	return flagged;
}

/* Hundreds of rules with a few exceptions each would together flag many normal traces. */
static Profile *
mine_from_normal(const Traces *traces)
{
	Tolerance tolerance = {.counts = traces->trace_count / TRACES_PER_EXCEPTION};

	for (;; tolerance.counts /= TOLERANCE_SHRINKAGE)
	{
		MemoryContext attempt = new_context("masm profile");
		MemoryContext caller = MemoryContextSwitchTo(attempt);
		Profile *profile = mine_rules(traces, tolerance);
		bool is_quiet = tolerance.counts == 0 ||
						count_flagged(profile, traces) <= traces->trace_count / TRACES_PER_ALARM;

		MemoryContextSwitchTo(caller);
		if (is_quiet)
			return profile;
		MemoryContextDelete(attempt);
	}
}

Profile *
profile_learn(const Traces *traces, double anomalous_share)
{
	int64 failures = llround(anomalous_share * (double) traces->trace_count);
	const Traces *kept = failures > 0 ? without_suspects(traces, failures) : traces;
	Profile *profile = mine_from_normal(kept);

	profile->set_aside = traces->trace_count - kept->trace_count;
	return profile;
}
