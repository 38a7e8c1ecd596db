/* The last pass over a collector, which makes sure that each trace has only one order. */
#pragma once

#include "trace/collect/collector.h"

/* Receives each trace's steps in order, in one piece or several. */
typedef void (*TakeSteps)(void *state, const Step *steps, int64 count, bool ends_trace);

extern void collector_finish(Collector *collector, TakeSteps take, void *state);
