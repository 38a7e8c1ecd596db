/* Learning from lines that are records, in JSON or logfmt. One key's value is their message. */
#pragma once

#include "syntax/learn/layout.h"
#include "syntax/learn/samples.h"

/* The shape of any line. For a record it covers the values that could be its message. */
extern uint64 line_shape(Piece line);

/* A Layout for each key that holds messages, in the order in which to try them. */
extern List *record_layouts(const Sample *samples, int32 count);
