/* Measuring what it would mean to give some columns to the header. */
#pragma once

#include "syntax/learn/columns.h"

#define NEARLY_ALL 0.95
#define MOST 0.7

typedef struct RowGroup
{
	Row **rows;
	int32 count;
	char delimiter;
} RowGroup;

/* The next landmark lies from `nearest` to `farthest` columns ahead. */
typedef struct HeaderStep
{
	Trait trait;
	int nearest;
	int farthest;
} HeaderStep;

/* What a step would take from the lines, and what it would leave. */
typedef struct Outcome
{
	double keeps_words; /* share of lines */
	int32 names;        /* distinct sets of words taken */
	int32 messages;     /* distinct sets of words left */
	bool is_informative;
	bool is_crossed; /* most messages come with several names */
} Outcome;

/* The column at which the step lands in a row, or -1. */
extern int landing(const Row *row, HeaderStep step);

/* The lesser of the shares by line and by shape, so that one busy message does not decide. */
extern double support_of(const RowGroup *group, HeaderStep step);

/* The message is taken to begin `ignored` columns after the step, where a line is that long. */
extern Outcome outcome_of(const RowGroup *group, HeaderStep step, int ignored);
