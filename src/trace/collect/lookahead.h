/*
 * For rows in no order, where each finds its trace outside the processor's cache. They wait here
 * in a batch, so that memory can fetch all their traces at once.
 */
#pragma once

#include "trace/collect/buffer.h"

typedef struct Lookahead Lookahead;

extern Lookahead *lookahead_create(MemoryContext context, Layout *layout, StepBuffer *buffer);
extern void lookahead_add(Lookahead *lookahead, Datum key, Step step);

/* Appends the waiting rows to the buffer. */
extern void lookahead_flush(Lookahead *lookahead);
