/* Learning from lines that are records, in JSON or logfmt. One key's value is their message. */
#pragma once

#include "syntax/learn/layout.h"
#include "syntax/learn/samples.h"

/* Whether the line is a record. If so, `shape` covers the values that could be its message. */
extern bool record_shape(Piece line, uint64 *shape);

/* A Layout for each key that holds messages, in the order in which to try them. */
extern List *record_layouts(const Sample *samples, int32 count);
