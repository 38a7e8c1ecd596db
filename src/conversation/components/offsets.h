/* Estimates how far the clocks of hosts are apart, from their requests and responses. */
#pragma once

#include "conversation/partition.h"

/* In microseconds, or NaN where that is not known. */
typedef struct ClockOffset
{
	int32 host;   /* in Log.names */
	double ahead; /* of the reference */
	double uncertainty;
} ClockOffset;

/* One for each host, in order of name. With NO_NAME, the reference is the host with most events. */
extern ClockOffset *estimate_offsets(const Partition *partition, int32 reference, int32 *count);
