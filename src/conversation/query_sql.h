/* Reads a log from the caller's query. */
#pragma once

#include "conversation/log.h"

/* The columns that must be there, besides "id" and "event". */
typedef struct LogNeeds
{
	bool times;
	bool sources;
	bool targets;
	bool hosts;         /* "kind", and "host" if that is not the source */
	bool conversations; /* "conversation", or else "fields" */
	bool fields;
	Interner *wanted_fields; /* NULL for all */
} LogNeeds;

/* Leaves a new context current, which holds the log and all later work on it. */
extern Log *log_from_query(const char *query, LogNeeds needs);

/* Frees all that, and makes the earlier context current again. */
extern void log_release(const Log *log);
