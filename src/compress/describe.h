/* Puts into words what a step changes, and why. */
#pragma once

#include "compress/partition.h"

/* The partition has not taken the step yet. `names` is by event. */
extern char *describe_change(const Partition *partition, const Step *step, char *const *names);
extern char *describe_reason(const Step *step, Method method);
