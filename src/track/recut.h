/* Merges changed rows into the stored traces of one key, and cuts the result into traces again. */
#pragma once

#include "track/steps.h"

/* A step's origin is the number of its stored trace, from 0, or one of these. */
#define ORIGIN_ADDED (-1)
#define ORIGIN_REMOVED (-2)

typedef struct Recut
{
	Interner *events;
	Steps merged;
	int64 capacity;
	int64 next; /* the first step of the next trace */
} Recut;

extern Recut *recut_create(void);
extern void recut_add(Recut *recut, const Steps *steps, int32 origin);

/* Call it after the last recut_add. A row that was given twice stays once. */
extern void recut_merge(Recut *recut);

/*
 * The next trace, which ends at a pause of more than `idle` microseconds or before the event
 * `starts`, unless that is NULL. False after the last.
 */
extern bool recut_next(Recut *recut, int64 idle, const char *starts, Steps *trace);
