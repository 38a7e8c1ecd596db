/* Finds the keys of a log, given none. */
#pragma once

#include "conversation/partition.h"

/* Below this many events, statistics prove little, and weaker signs of a key are accepted. */
#define SMALL_LOG 100

typedef struct Alternatives
{
	int32 count;
	Keys *keys; /* the best first */
} Alternatives;

/* Searches the start of the log. There are no alternatives if its fields hold no key. */
extern Alternatives discover_keys(const Log *log, TimeLimits limits);

/* Returns the links of discovered keys, after choosing their modes again on the whole log. */
extern Links *settle_modes(const Log *log, Keys *keys, TimeLimits limits);
