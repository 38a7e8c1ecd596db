/* What the functions on conversations share: reading their arguments, and grouping the log. */
#pragma once

#include "fmgr.h"

#include "conversation/partition.h"
#include "conversation/query_sql.h"

#define NO_ARGUMENT (-1)

typedef struct Grouping
{
	char *query;
	Keys *keys; /* NULL when they are to be discovered */
	TimeLimits limits;
} Grouping;

/* The query is argument 0, and max_duration comes right after max_pause, if that is taken. */
extern Grouping grouping_arguments(FunctionCallInfo fcinfo, int keys_number, int pause_number);

/* Reads the log, with its times if the limits need them. Leaves the log's context current. */
extern Log *grouping_read_log(const Grouping *grouping, LogNeeds needs);

/*
 * Reads the log and groups it: as its column "conversation" says, by the given keys, or by
 * discovered ones. needs.wanted_fields lists the fields that the caller itself will read.
 */
extern Partition grouping_partition(const Grouping *grouping, LogNeeds needs);

/* The elements of a text[] argument, none of which may be NULL. */
extern char **strings_argument(FunctionCallInfo fcinfo, int number, const char *name, int32 *count);
