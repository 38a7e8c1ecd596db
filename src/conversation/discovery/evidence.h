/* Tells a key from a field whose values merely repeat. */
#pragma once

#include "conversation/links.h"

/* The gain of a rule that may have its links cut, or make conversations that are not clean. */
#define STRONG_GAIN 1.0

typedef enum Verdict
{
	VERDICT_CHANCE,
	VERDICT_PLAUSIBLE, /* in a small log: no shuffle does better, or all values open alike */
	VERDICT_PROVEN,
} Verdict;

typedef struct Evidence
{
	Verdict verdict;
	double cost; /* bits a link, to say how far away and of what shape the next event is */
	double gain; /* how much lower that is than with the values shuffled */
} Evidence;

extern Evidence weigh_evidence(const Occurrences *occurrences, bool skips_hubs);
