/* The four metrics of Salva's paper, and the sizes of conversations. */
#pragma once

#include "conversation/partition.h"

#define PAPER_METRICS 4

/* What the metrics of one conversation depend on. */
typedef struct MetricCounts
{
	int32 events;
	int32 requests;
	int32 responses;
	int32 answered;    /* requests with a response, and so responses with a request */
	int32 assignments; /* distinct pairs of a field and a value */
	int32 correlating; /* those of them that link events */
} MetricCounts;

typedef struct Measures
{
	int32 conversations;
	int32 median_size;
	int32 largest_size;
	double coverage;               /* the share of events that are not alone */
	double metrics[PAPER_METRICS]; /* means over the conversations */
} Measures;

/* Counts an event. `pending` is the number of unanswered requests on its channel. */
extern void metrics_count_event(MetricCounts *counts, Kind kind, int32 *pending);

extern void metrics_from_counts(const MetricCounts *counts, double metrics[PAPER_METRICS]);

/* The log must not be empty. */
extern Measures measure_partition(const Partition *partition, const Keys *keys, const Links *links);
