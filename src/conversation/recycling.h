/* Finds where an id that is handed out again passes from one conversation to the next. */
#pragma once

#include "conversation/links.h"

/* Cuts those links. Returns whether they look like recycling, and not like pauses or loops. */
extern bool cut_recycled(Links *links, Cut cut);

/* The share of histogram a that fits under b, when b is `stretch` times as large as a. */
extern double histogram_overlap(const double *a, const double *b, int32 count, double stretch);
