/* Finding the time at which a line was written. */
#pragma once

#include "log/stamp.h"

/* False if the line has none, or one that is ambiguous. `near` is within the years 1 to 9999. */
extern bool log_time(const char *line, Size length, TimestampTz near, FieldOrder order,
					 TimestampTz *instant);
