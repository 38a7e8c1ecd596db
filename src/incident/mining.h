/* Finds the rules that nearly all of some traces obey. */
#pragma once

#include "incident/profile.h"

/* How many traces it takes to show a habit. */
#define MIN_SUPPORT 10

/* How many traces may break a rule. */
typedef struct Tolerance
{
	int64 counts; /* for rules on how often events occur */
	int64 order;  /* for rules on what comes next */
} Tolerance;

/* What the traces do with one event. */
typedef struct EventUse
{
	int64 traces;
	int64 occurrences;
	int32 at_least; /* the bound of its rule, or 0 */
	int32 at_most;  /* likewise */
} EventUse;

/*
 * Whether a bound is a law of the system, and not merely where a long tail happened to end: many
 * traces reach it for each one that crosses it.
 */
static inline bool
is_sharp_bound(int64 reached, int64 crossed)
{
	return reached / MIN_SUPPORT > crossed;
}

/* Adds the rare, at_least and at_most rules, and returns each event's use. */
extern EventUse *mine_count_rules(Profile *profile, const Traces *traces, int64 tolerance);

extern void mine_balance_rules(Profile *profile, const Traces *traces, const EventUse *uses,
							   int64 tolerance);
extern void mine_order_rules(Profile *profile, const Traces *traces, const EventUse *uses,
							 Tolerance tolerance);
