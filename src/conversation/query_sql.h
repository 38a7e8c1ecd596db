/* Reads a log from the caller's query. */
#pragma once

#include "conversation/log.h"

typedef struct LogNeeds
{
	bool times;              /* column "at" */
	bool sources;            /* column "source" */
	bool exchanges;          /* columns "target" and "kind" */
	bool conversations;      /* use column "conversation", if it is there */
	bool fields;             /* column "fields", even beside "conversation" */
	Interner *wanted_fields; /* NULL for all */
} LogNeeds;

/* Leaves a new context current, which holds the log and all later work on it. */
extern Log *log_from_query(const char *query, LogNeeds needs);

/* Frees all that, and makes the earlier context current again. */
extern void log_release(const Log *log);
