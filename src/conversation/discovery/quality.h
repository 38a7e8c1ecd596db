/* How well a partition explains a log. */
#pragma once

#include "conversation/partition.h"

typedef struct Score
{
	double quality;   /* from 0 to 1 */
	double reopening; /* from 0 to 1: how often conversations repeat their opening event */
	int32 conversations;
	int32 linked_conversations; /* of several events */
	int32 linked_events;
	int32 lasting_events; /* in conversations that span half the log */
	int32 largest;
	double effective_count; /* of linked conversations, were they of one size */

} Score;

typedef struct Scorer Scorer;

/* The log must not be empty. */
extern Scorer *scorer_create(const Log *log, TimeLimits limits);
extern Score score_partition(Scorer *scorer, const Partition *partition);
extern Score score_links(Scorer *scorer, const Links *rules, int32 rule_count);
