/* The parameter assignments of each event, as the paper's search sees them. */
#pragma once

#include "conversation/partition.h"

#define NO_USE (-1)

typedef struct Assignment
{
	const char *name; /* a field's path, or a rule */
	Value value;
	bool may_correlate;
} Assignment;

/* One event's having one assignment. */
typedef struct Use
{
	int32 event;
	int32 assignment;
	int32 previous; /* the use of this assignment before, or NO_USE */
	int32 earlier;  /* how many there were */
	bool is_last;
} Use;

/* Assignments are in order of name, and so are the uses of each event. */
typedef struct Assignments
{
	int32 count;
	Assignment *items;
	Use *uses;
	int32 *use_start; /* those of event e are use_start[e] up to use_start[e + 1] */
} Assignments;

/*
 * With keys, only their values may correlate. A value that comes again outside the time limits
 * is a new assignment. With no rules, each stretch of time within the limits is one.
 */
extern Assignments assignments_create(const Log *log, const Keys *keys, TimeLimits limits);

/* A JSON object of the picked assignments, which ascend. Several values of a name form an array. */
extern void append_assignments(StringInfo out, const Assignments *assignments, const int32 *picks,
							   int32 count);
