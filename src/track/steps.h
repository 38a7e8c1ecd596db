/* The steps type: the rows of one key, with all that it takes to put a late row among them. */
#pragma once

#include "datatype/timestamp.h"

#include "value/events.h"
#include "value/value.h"

#define MAX_TRACE_EVENTS 20000000

/* The years 1 to 9999. Times outside are no log's, and would overflow when added to. */
#define FIRST_STEP_TIME (-730119 * USECS_PER_DAY)
#define LAST_STEP_TIME (2921940 * USECS_PER_DAY - 1)

typedef struct Step
{
	TimestampTz at;
	int64 id;            /* 0 where ids are text */
	const char *text_id; /* empty where they are numbers */
	int32 event;
	int32 origin; /* for the caller's use; it is not stored */
} Step;

typedef struct Steps
{
	char **names; /* by event, from 1; some may be unused */
	int32 event_count;
	int64 count; /* at least 1 */
	Step *steps; /* in order of time */
} Steps;

extern const ValueType steps_type;

/* By time, then id. Equal steps are versions of one row of the log. */
static inline int
compare_rows(const Step *a, const Step *b)
{
	if (a->at != b->at)
		return COMPARE(a->at, b->at);
	return a->id != b->id ? COMPARE(a->id, b->id) : strcmp(a->text_id, b->text_id);
}

/* The versions of a row go by their origin. */
extern void steps_put_in_order(Steps *steps);
