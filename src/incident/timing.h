/* Tests whether a transition has become slower or faster. */
#pragma once

#include "incident/statistics.h"
#include "matrix/matrix.h"

/*
 * Both take two transitions that have durations. The first looks at the bulk of them, and the
 * second at the slowest twentieth.
 */
extern Verdict test_typical_duration(const Transition *before, const Transition *after);
extern Verdict test_slowest_durations(const Transition *before, const Transition *after);
