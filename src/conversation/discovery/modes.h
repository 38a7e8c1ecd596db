/* The modes in which a rule may be used. */
#pragma once

#include "conversation/links.h"

/* Each cut, with hubs and without. */
#define MAX_MODES (2 * (CUT_BIRTH + 1))

typedef struct RuleMode
{
	Rule rule;
	Links links;
	double cost; /* the quality that it must add to be worth its fields and its modes */
} RuleMode;

typedef struct Modes
{
	int32 count;
	RuleMode items[MAX_MODES];
} Modes;

/* The modes that the occurrences bear out, starting with the plain one. */
extern Modes fitting_modes(Rule rule, const Occurrences *occurrences);
