/* The modes in which a rule may be used. */
#pragma once

#include "conversation/links.h"

/* Each cut, with hubs and without. */
#define MAX_MODES (2 * (CUT_BIRTH + 1))

typedef struct RuleMode
{
	Rule rule;
	Links links;
} RuleMode;

typedef struct Modes
{
	int32 count;
	RuleMode items[MAX_MODES];
} Modes;

/* The modes that the occurrences bear out, starting with the plain one. */
extern Modes fitting_modes(Rule rule, const Occurrences *occurrences);

/* The quality that a rule must add to be worth its fields and its modes. */
extern double rule_cost(const Rule *rule);
