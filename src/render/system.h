/* Pictures of a system of components: who talks to whom, and one conversation. */
#pragma once

#include "conversation/components/components.h"
#include "render/graph.h"

/* A box for each component, an arrow for what one sends another, and a dashed one for responses. */
extern Graph *system_graph(const Log *log, int32 max_components, int32 max_arrows);

/* Mermaid text for these events of the log. Those past `max_events` are only counted. */
extern char *sequence_diagram(const Log *log, const int32 *events, int32 count, Labels labels,
							  int32 max_events);
