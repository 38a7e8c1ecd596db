/*
 * Notes which traces show each of a diff's changes. A trace shows a change if it does what became
 * commoner, or fails to do what became rarer.
 */
#pragma once

#include "base/intmap.h"
#include "base/text_array.h"
#include "incident/diff.h"

/* Only this many changes, the most important, are surveyed. */
#define MAX_SURVEYED_CHANGES 1000

/* Past this many traces of a period, only their number and their examples are kept. */
#define MAX_SURVEYED_TRACES 100000

#define MAX_EXAMPLES 100

typedef struct Example
{
	char *key;
	double merit;
} Example;

/* The traces that show one change. */
typedef struct Witnesses
{
	uint64 *bits[2]; /* by Period, a bit a trace; see survey_words */
	int64 capacity[2];
	int64 set_bits[2];
	int64 traces;      /* of the later period, with or without a bit */
	Example *examples; /* of the later period, the best first */
	int32 example_count;
} Witnesses;

typedef struct Survey
{
	const Diff *diff;
	MemoryContext context;
	int32 max_examples;
	int32 change_count;
	Witnesses *witnesses; /* by change */
	int64 traces[2];      /* that have a bit, by Period */

	Interner *event_index;
	IntMap *steps; /* numbers the transitions that changed */
	int32 *step_of_change;
	int32 *step_counts; /* in the last trace */
} Survey;

/* It allocates in the context that is current now, whichever is current later. */
extern Survey *survey_create(const Diff *diff, int32 max_examples);

/* `seconds` is how long the trace lasted. */
extern void survey_add(Survey *survey, Period period, const char *key, double seconds,
					   ArrayType *events);

/* The length of each Witnesses.bits[period]. */
static inline int64
survey_words(const Survey *survey, Period period)
{
	return (survey->traces[period] + 63) / 64;
}
