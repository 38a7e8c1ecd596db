/* Finds the events whose possible successors have all been seen. */
#include "base/base.h"

#include "base/memory.h"
#include "base/sort.h"
#include "incident/mining.h"
#include "matrix/matrix.h"

static int
compare_rarest_first(int32 a, int32 b, void *row)
{
	return COMPARE(((Transition *) row)[a].traces, ((Transition *) row)[b].traces);
}

/*
 * A successor that few traces take suggests that more are still unseen. So there is a rule only if
 * the rarest successor is common, once a few far rarer ones are put down as exceptions.
 */
static void
mine_row(Profile *profile, Rule rule, const Transition *row, int32 size, int64 tolerance)
{
	int32 *order = sorted_order(size, compare_rarest_first, (void *) row);
	int64 left_out = 0;

	for (int32 i = 0; i < size && left_out <= tolerance; i++)
	{
		if (is_sharp_bound(row[order[i]].traces, left_out))
		{
			rule.other_count = size - i;
			rule.exceptions = Min(left_out, rule.support);
		}
		left_out += row[order[i]].traces;
	}
	if (rule.other_count > 0)
	{
		rule.others = alloc_array(int32, rule.other_count);
		for (int32 i = 0; i < rule.other_count; i++)
			rule.others[i] = row[order[size - 1 - i]].target;
		sort_int32(rule.others, rule.other_count);
		profile_add_rule(profile, rule);
	}
	pfree(order);
}

void
mine_order_rules(Profile *profile, const Traces *traces, const EventUse *uses, Tolerance tolerance)
{
	const Matrix *matrix = matrix_from_traces(traces);

	for (int32 event = BOUNDARY; event <= matrix->events.count; event++)
	{
		int32 start = matrix->row_start[event];

		CHECK_FOR_INTERRUPTS();
		if (uses[event].traces > tolerance.counts)
			mine_row(profile, (Rule){RULE_FOLLOWED_BY, event, .support = uses[event].traces},
					 matrix->transitions + start, matrix->row_start[event + 1] - start,
					 tolerance.order);
	}
}
