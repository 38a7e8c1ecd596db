/*
 * A collector as bytes, from a parallel worker to its leader. A worker sees arbitrary pieces of
 * each trace, so it hands over steps and not counts: one run, its events' names, and a trailer.
 */
#pragma once

#include "trace/collect/collector.h"

extern bytea *handover_write(Collector *collector);
extern Signature handover_signature(const bytea *handover);
extern void handover_read(Collector *collector, const bytea *handover);
