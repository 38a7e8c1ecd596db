/* What the SQL functions on two matrices share. */
#pragma once

#include "base/rows.h"
#include "incident/diff.h"

/* From three arguments in a row, starting at `first`: before, after and max_q. */
extern Diff *diff_of_arguments(FunctionCallInfo fcinfo, int first);

/* Puts the columns source, target, change, q_value and effect. */
extern void put_change(Rows *rows, const Diff *diff, const Change *change);
