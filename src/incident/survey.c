#include "base/base.h"

#include "base/memory.h"
#include "incident/survey.h"

Survey *
survey_create(const Diff *diff, int32 max_examples)
{
	Survey *survey = alloc_array(Survey, 1);
	int32 count = Min(diff->change_count, MAX_SURVEYED_CHANGES);

	*survey = (Survey){.diff = diff,
					   .context = CurrentMemoryContext,
					   .max_examples = max_examples,
					   .change_count = count,
					   .witnesses = alloc_zeroed(Witnesses, count),
					   .event_index = events_index(&diff->events),
					   .steps = intmap_create(),
					   .step_of_change = alloc_array(int32, count),
					   .step_counts = alloc_array(int32, count)};
	for (int32 i = 0; i < count; i++)
	{
		const Pairing *pairing = diff->changes[i].pairing;
		Witnesses *witnesses = &survey->witnesses[i];

		survey->step_of_change[i] =
			intmap_id(survey->steps, pair_key(pairing->source, pairing->target));
		witnesses->examples = alloc_array(Example, max_examples);
		for (Period period = BEFORE; period <= AFTER; period++)
			grow_array(witnesses->bits[period], witnesses->capacity[period], 1);
	}
	return survey;
}

static void
count_step(Survey *survey, int32 source, int32 target)
{
	int32 step = intmap_find(survey->steps, pair_key(source, target));

	if (step >= 0)
		survey->step_counts[step]++;
}

/* Returns false for a trace with no events, which a matrix does not count either. */
static bool
count_steps(Survey *survey, ArrayType *events)
{
	TextCursor cursor = text_cursor(events);
	int32 source = BOUNDARY;

	memset(survey->step_counts, 0, survey->steps->count * sizeof(int32));
	while (text_cursor_next(&cursor))
	{
		int32 target = interner_find(survey->event_index, cursor.bytes, cursor.length);

		CHECK_FOR_INTERRUPTS();
		count_step(survey, source, target);
		source = target;
	}
	count_step(survey, source, BOUNDARY);
	return source != BOUNDARY;
}

/* `count` is how often the trace takes the transition. Any that takes it stands for a duration. */
static bool
shows(const Change *change, int32 count)
{
	double halfway = (change->values[BEFORE] + change->values[AFTER]) / 2;

	if (change->measure == MEASURE_REPEATS)
		return change->kind == CHANGE_MORE ? count > halfway : count > 0 && count < halfway;
	return change->kind == CHANGE_GONE || change->kind == CHANGE_LESS ? count == 0 : count > 0;
}

/* The best example is the most extreme. */
static double
merit(const Change *change, int32 count, double seconds)
{
	if (is_duration_change(change))
		return change->kind == CHANGE_SLOWER ? seconds : -seconds;
	return change->kind == CHANGE_LESS ? -count : count;
}

static bool
is_better(double merit, const char *key, Example other)
{
	return merit != other.merit ? merit > other.merit : strcmp(key, other.key) < 0;
}

static void
offer_example(const Survey *survey, Witnesses *witnesses, const char *key, double merit)
{
	Example *examples = witnesses->examples;
	int32 place = witnesses->example_count;

	while (place > 0 && is_better(merit, key, examples[place - 1]))
		place--;
	if (place == survey->max_examples)
		return;
	if (witnesses->example_count == survey->max_examples)
		pfree(examples[--witnesses->example_count].key);
	memmove(examples + place + 1, examples + place,
			(witnesses->example_count++ - place) * sizeof(Example));
	examples[place] = (Example){MemoryContextStrdup(survey->context, key), merit};
}

void
survey_add(Survey *survey, Period period, const char *key, double seconds, ArrayType *events)
{
	int64 bit = survey->traces[period];
	bool has_bit = bit < MAX_SURVEYED_TRACES;

	if (!count_steps(survey, events))
		return;
	survey->traces[period] += has_bit;
	for (int32 i = 0; i < survey->change_count; i++)
	{
		const Change *change = &survey->diff->changes[i];
		Witnesses *witnesses = &survey->witnesses[i];
		int32 count = survey->step_counts[survey->step_of_change[i]];

		grow_array(witnesses->bits[period], witnesses->capacity[period],
				   survey_words(survey, period));
		if (!shows(change, count))
			continue;
		if (has_bit)
		{
			witnesses->bits[period][bit / 64] |= (uint64) 1 << bit % 64;
			witnesses->set_bits[period]++;
		}
		if (period == AFTER)
		{
			witnesses->traces++;
			offer_example(survey, witnesses, key, merit(change, count, seconds));
		}
	}
}
