/* Reading and writing the steps type. A step is stored as its distance from the one before. */
#include "base/base.h"

#include "base/memory.h"
#include "track/steps.h"

/* Its event, its time's distance, and the direction and distance of its id. */
#define ITEMS_PER_STEP 4

static inline int
compare_versions(const Step *a, const Step *b)
{
	int order = compare_rows(a, b);

	return order != 0 ? order : COMPARE(a->origin, b->origin);
}

#define ST_SORT sort_steps
#define ST_ELEMENT_TYPE Step
#define ST_COMPARE(a, b) compare_versions(a, b)
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

void
steps_put_in_order(Steps *steps)
{
	sort_steps(steps->steps, steps->count);
}

static Step
read_step(Reader *reader, const Events *events, const Step *previous)
{
	Step step = {.text_id = ""};

	step.event = read_event(reader, NULL, events, 1);
	step.at = previous->at + read_int(reader, NULL, 0, LAST_STEP_TIME - previous->at);

	bool falls = read_int(reader, NULL, 0, 1);
	uint64 distance = read_int(reader, NULL, 0, PG_INT64_MAX);

	step.id = (int64) (previous->id + (falls ? ~distance : distance));
	return step;
}

static void
read_text_ids(Reader *reader, Steps *steps)
{
	if (read_list_begin(reader, "ids", MAX_TRACE_EVENTS) != steps->count)
		read_fail(reader, "it does not have one id for each step");
	for (int64 i = 0; i < steps->count; i++)
		steps->steps[i].text_id = read_string(reader, NULL);
	read_list_end(reader);
}

static void *
read_steps(Reader *reader)
{
	Events events = read_events(reader, "events");
	int32 items = read_list_begin(reader, "steps", MAX_TRACE_EVENTS * ITEMS_PER_STEP);
	Steps *steps = alloc_array(Steps, 1);
	Step previous = {.at = FIRST_STEP_TIME};

	if (items == 0 || items % ITEMS_PER_STEP != 0)
		read_fail(reader, "steps must be one or more groups of %d numbers", ITEMS_PER_STEP);
	*steps = (Steps){events.names, events.count, items / ITEMS_PER_STEP,
					 alloc_array(Step, items / ITEMS_PER_STEP)};
	for (int64 i = 0; i < steps->count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		previous = steps->steps[i] = read_step(reader, &events, &previous);
	}
	read_list_end(reader);
	if (read_has(reader, "ids"))
		read_text_ids(reader, steps);
	return steps;
}

static void
write_step(Writer *writer, const Step *step, int32 event, const Step *previous)
{
	int64 distance = (int64) ((uint64) step->id - (uint64) previous->id);

	write_int(writer, NULL, event);
	write_int(writer, NULL, step->at - previous->at);
	write_int(writer, NULL, distance < 0);
	write_int(writer, NULL, distance < 0 ? ~distance : distance);
}

static void
write_text_ids(Writer *writer, const Steps *steps)
{
	write_list_begin(writer, "ids", steps->count);
	for (int64 i = 0; i < steps->count; i++)
		write_string(writer, NULL, steps->steps[i].text_id);
	write_list_end(writer);
}

static void
write_steps(Writer *writer, const void *value)
{
	const Steps *steps = value;
	const Step start = {.at = FIRST_STEP_TIME};
	IntMap *used = intmap_create();
	int32 *used_ids = alloc_array(int32, steps->count);
	bool has_text_ids = false;

	if (steps->count > MAX_TRACE_EVENTS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a tracked trace has more than %d events", MAX_TRACE_EVENTS),
				errhint("Track the log with a finer key, a shorter idle, or a starting event."));
	intmap_insert(used, BOUNDARY);
	for (int64 i = 0; i < steps->count; i++)
	{
		used_ids[i] = intmap_id(used, steps->steps[i].event);
		has_text_ids |= steps->steps[i].text_id[0] != '\0';
	}

	Events events = events_subset(steps->names, used);

	write_events(writer, "events", &events);
	write_list_begin(writer, "steps", steps->count * ITEMS_PER_STEP);
	for (int64 i = 0; i < steps->count; i++)
		write_step(writer, &steps->steps[i], events.renumbered[used_ids[i]],
				   i > 0 ? &steps->steps[i - 1] : &start);
	write_list_end(writer);
	if (write_has(writer, has_text_ids))
		write_text_ids(writer, steps);
}

const ValueType steps_type = {"steps", 1, read_steps, write_steps};
