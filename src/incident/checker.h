/* Checks traces against a profile's rules. */
#pragma once

#include "base/intmap.h"
#include "incident/bag.h"
#include "incident/profile.h"

/* In a trace that is checked, the number of any event that the profile lacks. */
#define UNSEEN_EVENT 0

typedef struct Violation
{
	const Rule *rule; /* NULL when the trace has unseen events */
	int32 index; /* for an order rule, of the event that came instead; the length for the end */
} Violation;

typedef struct EventChecks EventChecks;

typedef struct Checker
{
	const Profile *profile;
	EventChecks *checks;   /* by event */
	const Rule **required; /* the at_least rules */
	int32 required_count;
	IntMap *allowed_steps;
	int64 *reported; /* by event: the last trace in which its order rule was found broken */
	int64 trace_number;

	/* Of the last trace. Each rule is listed once. */
	Bag bag;
	Violation *violations;
	int32 violation_count;
} Checker;

/* It points to the profile. */
extern Checker *checker_create(const Profile *profile);

/* Whether the trace breaks a rule. It takes time linear in the trace, however many it breaks. */
extern bool checker_flags(Checker *checker, const int32 *events, int32 length);

/* Lists the violations, and returns their number. */
extern int32 checker_check(Checker *checker, const int32 *events, int32 length);
