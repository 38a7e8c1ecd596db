/* Algorithm 1 of Salva's paper: every set of conversations that meets the invariants. */
#pragma once

#include "conversation/metrics.h"
#include "conversation/sets/assignments.h"

/* A conversation so far. Both lists ascend. */
typedef struct Draft
{
	int32 event_count;
	int32 *events;
	int32 correlating_count;
	int32 *correlating; /* the assignments of its correlation sets */
} Draft;

/* The caller's invariants and metrics. Returns false, or adds the weighted metrics to `score`. */
typedef bool (*JudgeDraft)(const Draft *draft, double *score, void *context);

typedef struct SetOptions
{
	double weights[PAPER_METRICS];
	double min_quality;
	double stop_quality;
	bool key_based; /* all events share the correlation set, and not only the last two */
	bool request_first;
	TimeLimits limits;
	int64 max_steps;
	JudgeDraft judge; /* or NULL */
	void *judge_context;
} SetOptions;

typedef struct ConversationSet
{
	double quality;
	int32 *first;        /* by event: the first of its conversation */
	int32 *chosen_start; /* event e's correlation set is chosen[chosen_start[e]] up to e + 1's */
	int32 *chosen;
} ConversationSet;

/* One set for each partition of the log, which must not be empty. The best comes first. */
extern ConversationSet *find_conversation_sets(const Log *log, const Assignments *assignments,
											   const SetOptions *options, int32 *count);
