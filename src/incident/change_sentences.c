/* Puts changes into words. */
#include "base/base.h"

#include "base/format.h"
#include "incident/change_sentences.h"

static char *
name_step(const Events *events, const Pairing *pairing)
{
	const char *source = events->names[pairing->source];
	const char *target = events->names[pairing->target];

	if (!source)
		return psprintf("Starting with \"%s\"", target);
	if (!target)
		return psprintf("Ending after \"%s\"", source);
	return source == target ? psprintf("Repeating \"%s\"", source)
							: psprintf("Going from \"%s\" to \"%s\"", source, target);
}

char *
format_measure(const Change *change, Period period)
{
	double value = change->values[period];

	if (change->measure == MEASURE_SHARE)
		return format_share(value);
	return change->measure == MEASURE_REPEATS
			   ? psprintf("%.*f", change->effect < 0.1 ? 2 : 1, value)
			   : format_duration(value);
}

char *
explain_change(const Diff *diff, const Change *change)
{
	const char *step = name_step(&diff->events, change->pairing);
	const char *before = format_measure(change, BEFORE);
	const char *after = format_measure(change, AFTER);
	const char *direction = change->values[AFTER] > change->values[BEFORE] ? "up" : "down";

	if (change->kind == CHANGE_NEW)
		return psprintf("%s is new, in %s of traces.", step, after);
	if (change->kind == CHANGE_GONE)
		return psprintf("%s is gone, from %s of traces.", step, before);
	if (change->measure == MEASURE_SHARE)
		return psprintf("%s occurs in %s of traces, %s from %s.", step, after, direction, before);
	if (change->measure == MEASURE_REPEATS)
		return psprintf("%s occurs %s times in a trace that has it, %s from %s.", step, after,
						direction, before);
	return psprintf("%s takes %s (%s), %s from %s.", step, after, measure_names[change->measure],
					direction, before);
}

char *
explain_empty_period(const Diff *diff)
{
	if (diff_traces(diff, AFTER) == 0)
		return psprintf("There are no traces, and the baseline has %s.",
						format_count(diff_traces(diff, BEFORE)));
	return pstrdup("The baseline has no traces to compare with.");
}

char *
explain_remaining_changes(const Diff *diff, int32 first)
{
	return psprintf("Changes ranked below %s are not grouped, and there are %s in all. %s",
					format_count(first), format_count(diff->change_count),
					explain_change(diff, &diff->changes[first]));
}
