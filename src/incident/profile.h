/* The profile type: rules that normal traces obey. */
#pragma once

#include "trace/traces.h"

#define MAX_ANOMALOUS_SHARE 0.5

typedef enum RuleKind
{
	RULE_RARE,        /* the event does not occur; this also holds for any that the profile lacks */
	RULE_AT_LEAST,    /* it occurs at least `bound` times */
	RULE_AT_MOST,     /* it occurs at most `bound` times */
	RULE_BALANCE,     /* it occurs no more often than others[0] */
	RULE_FOLLOWED_BY, /* one of `others` comes next; either side may be BOUNDARY */
} RuleKind;

typedef struct Rule
{
	RuleKind kind;
	int32 event;
	int32 bound;
	int32 other_count;
	int32 *others;    /* in order */
	int64 support;    /* the traces that the rule was tried on */
	int64 exceptions; /* those of them that broke it */
} Rule;

typedef struct Profile
{
	Events events;
	int64 traces;    /* that the rules were learned from */
	int64 set_aside; /* as suspect, beforehand */
	int32 rule_count;
	int64 rule_capacity;
	Rule *rules; /* ordered by event and kind; only balance rules repeat a kind for an event */
} Profile;

extern const ValueType profile_type;
extern const char *const rule_names[]; /* by RuleKind */

extern void profile_add_rule(Profile *profile, Rule rule);
extern void profile_sort_rules(Profile *profile);

/* Learns from traces of which about `anomalous_share` are not normal. */
extern Profile *profile_learn(const Traces *traces, double anomalous_share);
