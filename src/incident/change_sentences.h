/* Puts changes into words. */
#pragma once

#include "incident/diff.h"

extern char *explain_change(const Diff *diff, const Change *change);

/* The value that a change has in one period, such as 12% or 1.5 s. */
extern char *format_measure(const Change *change, Period period);

/* For a diff in which one period has no traces. */
extern char *explain_empty_period(const Diff *diff);

/* For the finding that gathers the changes from `first` on. */
extern char *explain_remaining_changes(const Diff *diff, int32 first);
