/* A rule links each occurrence of a value to the one before, unless the rule's mode cuts it. */
#pragma once

#include "conversation/occurrences.h"

#define NO_LINK (-1)

typedef struct Links
{
	const Occurrences *occurrences;
	int32 *previous; /* for each occurrence, the one that it is linked to, or NO_LINK */
	bool *is_hub;    /* by value; NULL unless hubs are skipped */
	int32 count;

	/* Whether the mode cut anything, and the log bears out that it should. */
	bool mode_fits;

	/* Whether the cut links are far longer than the rest. */
	bool cuts_stand_out;
} Links;

extern Links links_create(const Occurrences *occurrences, Cut cut, bool skips_hubs);

/* How many events of the log apart the two ends of occurrence i's link are. */
static inline int32
link_gap(const Links *links, int32 i)
{
	const Occurrence *items = links->occurrences->items;

	return items[i].event - items[links->previous[i]].event;
}
