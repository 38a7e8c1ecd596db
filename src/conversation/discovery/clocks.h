/* Recognises times and counters. Neighbouring events share their values, yet they are no keys. */
#pragma once

#include "conversation/links.h"

/* Whether most of the values are spelled as dates or times of day. */
extern bool spelled_as_times(const Columns *columns, const Occurrences *occurrences);

/* Whether the values are numbers that step on at events of no particular kind. */
extern bool ticks_like_clock(const Columns *columns, const Links *links);

/* The same for numbers that interleave: unrelated fields of numbers share values by chance. */
extern bool coincide_like_counters(const Columns *columns, const Links *links);

/* Whether cut links leave bursts that start anywhere. `gain` is that of the rule's Evidence. */
extern bool take_turns_like_threads(const Links *links, double gain);
