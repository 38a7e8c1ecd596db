/* A log's events, grouped into conversations. */
#pragma once

#include "conversation/links.h"

#define NO_EVENT (-1)
#define NO_TIME_LIMIT PG_INT64_MAX

/* In microseconds. */
typedef struct TimeLimits
{
	int64 pause;    /* between an event and the latest one of its conversation */
	int64 duration; /* between it and the earliest one */
} TimeLimits;

/* Conversations are numbered from 0, in the order of their first events. */
typedef struct Partition
{
	const Log *log;
	int32 count;
	int32 *conversation_of; /* by event */
	int32 *starts;          /* conversation c is members[starts[c]] up to members[starts[c + 1]] */
	int32 *members;
} Partition;

typedef struct Conversation
{
	int32 size;
	const int32 *members; /* its events, in order */
} Conversation;

static inline bool
has_time_limits(TimeLimits limits)
{
	return limits.pause != NO_TIME_LIMIT || limits.duration != NO_TIME_LIMIT;
}

/* Whether an event at `at` may join a conversation that runs from `earliest` to `latest`. */
static inline bool
within_time_limits(TimeLimits limits, int64 earliest, int64 latest, int64 at)
{
	return (int128) at - latest <= limits.pause && (int128) earliest - at <= limits.pause &&
		   (int128) Max(latest, at) - Min(earliest, at) <= limits.duration;
}

/* With no rules, time alone decides: each event is linked to the one before. */
extern Partition partition_by_links(const Log *log, const Links *rules, int32 rule_count,
									TimeLimits limits);

/* As the query's column "conversation" has it. */
extern Partition partition_as_given(const Log *log);

extern void partition_free(Partition partition);

/* The links of each rule. */
extern Links *links_of_keys(const Log *log, const Keys *keys);

static inline Conversation
conversation_at(const Partition *partition, int32 conversation)
{
	const int32 *start = &partition->starts[conversation];

	return (Conversation){start[1] - start[0], partition->members + start[0]};
}

/* The number by which callers know a conversation. */
static inline int64
conversation_id(const Partition *partition, int32 conversation)
{
	const LogEvent *first =
		&partition->log->events[conversation_at(partition, conversation).members[0]];

	return partition->log->has_conversations ? first->conversation : first->id;
}
