/* Pictures of a system of components: who talks to whom, and one conversation. */
#pragma once

#include "conversation/components/components.h"
#include "render/graph.h"

/* A box for each component, an arrow for what one sends another, and a dashed one for responses. */
extern Graph *system_graph(const Log *log, int32 max_components, int32 max_arrows);

/* Mermaid text for a conversation. The events past `max_events` are only counted. */
extern char *sequence_diagram(const Log *log, Conversation events, Labels labels, int32 max_events);
