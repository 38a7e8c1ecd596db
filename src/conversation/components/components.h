/* What each component does in each conversation: Algorithm 2 of Salva's paper. */
#pragma once

#include "conversation/partition.h"

/* The fields whose values are kept in the names of events. */
typedef struct Labels
{
	int32 count;
	char **paths;
} Labels;

/* Appends an event's name, like order(item=a). The event must have one. */
extern void append_label(StringInfo out, const Log *log, int32 event, Labels labels);

typedef struct ComponentTrace
{
	const char *component; /* NULL for events that name none */
	int64 conversation;
	int32 length;
	const int32 *events;
	char *const *event_names; /* each starts with ? or ! */
} ComponentTrace;

/* Calls `take` in order of conversation, then of component. */
extern void each_component_trace(const Partition *partition, Labels labels,
								 void (*take)(const ComponentTrace *trace, void *context),
								 void *context);

/* By number in Log.names: the name's place in byte order, from 0. */
extern int32 *rank_names(const Log *log);
