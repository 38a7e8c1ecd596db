/* Merges runs in bounded memory, however long a trace is. */
#pragma once

#include "trace/collect/run.h"

/* The sink gets the traces in the order of compare_keys. */
extern void merge_runs(const Run *runs, int count, SpillFile *spill, Layout *layout,
					   StepSink *sink);
