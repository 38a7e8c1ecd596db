/* Puts into words the rules, the ways in which a trace breaks them, and changes. */
#pragma once

#include "incident/diff.h"
#include "incident/profile.h"

extern char *describe_rule(const Profile *profile, const Rule *rule);
extern char *describe_unseen_event(const Profile *profile, const char *name);

/* `counts` is by event. */
extern char *describe_wrong_count(const Profile *profile, const Rule *rule, const int32 *counts);

/* `next` came in place of the rule's successors, and may be BOUNDARY. */
extern char *describe_wrong_order(const Profile *profile, const Rule *rule, int32 next);

extern char *explain_change(const Diff *diff, const Change *change);

/* The value that a change has in one period, such as 12% or 1.5 s. */
extern char *format_measure(const Change *change, Period period);

/* For a diff in which one period has no traces. */
extern char *explain_empty_period(const Diff *diff);
