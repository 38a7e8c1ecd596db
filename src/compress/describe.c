/* Puts into words what a step changes, and why. */
#include "base/base.h"

#include "compress/describe.h"

#define MOST_LISTED 3

/* What comes before item i of a list that is cut after MOST_LISTED. Returns false at the cut. */
static bool
begin_item(StringInfo out, int32 i, int32 count)
{
	if (i == MOST_LISTED)
		appendStringInfo(out, " and %d more", count - i);
	else if (i > 0)
		appendStringInfoString(out, i == count - 1 ? " and " : ", ");
	return i < MOST_LISTED;
}

char *
describe_change(const Partition *partition, const Step *step, char *const *names)
{
	StringInfoData out;

	initStringInfo(&out);
	appendStringInfoString(&out, "merged ");
	for (int32 i = 0; i < step->merged_count && begin_item(&out, i, step->merged_count); i++)
	{
		int32 state = step->merged[i];

		appendStringInfo(&out, "\"%s\"", names[partition->leader[state]]);
		if (partition->size[state] > 1)
			appendStringInfo(&out, " +%d", partition->size[state] - 1);
	}
	if (step->move_count > 0)
		appendStringInfoString(&out, "; moved ");
	for (int32 i = 0; i < step->move_count && begin_item(&out, i, step->move_count); i++)
		appendStringInfo(&out, "\"%s\" to \"%s\"", names[step->moves[i].event],
						 names[partition->leader[step->moves[i].state]]);
	return out.data;
}

static char *
describe_candidate(const Step *step, const char *kind)
{
	if (step->candidates == 1)
		return psprintf("%s at threshold %g", kind, step->measure);
	return psprintf("%s at threshold %g, best score of %d", kind, step->measure, step->candidates);
}

char *
describe_reason(const Step *step, Method method)
{
	const char *scope = method == METHOD_PHASES ? " in a phase" : "";

	/* Moves can save more than their merge costs, and rounding can give a negative zero. */
	double cost = Max(step->measure, 0);

	switch (step->reason)
	{
		case REASON_CHEAPEST_PAIR:
			return psprintf("cheapest pair%s, cost %.4f", scope, cost);
		case REASON_RAREST_STATE:
			return psprintf("rarest state and its cheapest partner%s, cost %.4f", scope, cost);
		case REASON_MODULARITY:
			return psprintf("closest phases, modularity %.4f lower", Max(-step->measure, 0));
		case REASON_CERTAIN_SUCCESSOR:
			return describe_candidate(step, "certain successor");
		case REASON_EQUAL_ROWS:
			return describe_candidate(step, "equal rows");
		case REASON_EQUAL_COLUMNS:
			return describe_candidate(step, "equal columns");
		case REASON_CHANCE:
			break;
	}
	return pstrdup("chosen at random");
}
