/* Reading and writing the traces type. */
#include "base/base.h"

#include "base/counts.h"
#include "base/memory.h"
#include "trace/traces.h"

static inline int
compare_variants(const Variant *a, const Variant *b)
{
	int32 shared = Min(a->length, b->length);

	for (int32 i = 0; i < shared; i++)
		if (a->events[i] != b->events[i])
			return COMPARE(a->events[i], b->events[i]);
	return COMPARE(a->length, b->length);
}

#define ST_SORT sort_variants
#define ST_ELEMENT_TYPE Variant
#define ST_COMPARE(a, b) compare_variants(a, b)
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

void
traces_sort(Traces *traces)
{
	sort_variants(traces->variants, traces->variant_count);
}

static Variant
read_variant(Reader *reader, const Events *events, bool *used)
{
	Variant variant;

	read_record_begin(reader, NULL);
	variant.count = read_int(reader, "count", 1, PG_INT64_MAX);
	variant.length = read_list_begin(reader, "events", PG_INT32_MAX);
	if (variant.length == 0)
		read_fail(reader, "a variant has no events");
	variant.events = alloc_array(int32, variant.length);
	for (int32 i = 0; i < variant.length; i++)
	{
		variant.events[i] = read_event(reader, NULL, events, 1);
		used[variant.events[i]] = true;
	}
	read_list_end(reader);
	read_record_end(reader);
	return variant;
}

static void
check_traces(const Reader *reader, Traces *traces, const bool *used)
{
	int64 transitions = 0;

	for (int32 event = 1; event <= traces->events.count; event++)
		if (!used[event])
			read_fail(reader, "no variant has the event \"%s\"", traces->events.names[event]);
	for (int32 i = 0; i < traces->variant_count; i++)
	{
		const Variant *variant = &traces->variants[i];

		if (i > 0 && compare_variants(variant - 1, variant) == 0)
			read_fail(reader, "a variant is listed twice");
		transitions = count_add(transitions, count_multiply(variant->count, variant->length + 1));
		traces->trace_count += variant->count;
	}
}

static void *
read_traces(Reader *reader)
{
	Traces *traces = alloc_zeroed(Traces, 1);

	traces->events = read_events(reader, "events");

	bool *used = alloc_zeroed(bool, traces->events.count + 1);

	traces->variant_count = read_list_begin(reader, "variants", PG_INT32_MAX);
	traces->variants = alloc_array(Variant, traces->variant_count);
	for (int32 i = 0; i < traces->variant_count; i++)
		traces->variants[i] = read_variant(reader, &traces->events, used);
	read_list_end(reader);
	if (read_has(reader, "skipped"))
		traces->skipped = read_int(reader, "skipped", 0, PG_INT64_MAX);

	traces_sort(traces);
	check_traces(reader, traces, used);
	return traces;
}

static void
write_traces(Writer *writer, const void *value)
{
	const Traces *traces = value;

	write_events(writer, "events", &traces->events);
	write_list_begin(writer, "variants", traces->variant_count);
	for (int32 i = 0; i < traces->variant_count; i++)
	{
		const Variant *variant = &traces->variants[i];

		write_record_begin(writer, NULL);
		write_int(writer, "count", variant->count);
		write_list_begin(writer, "events", variant->length);
		for (int32 at = 0; at < variant->length; at++)
			write_int(writer, NULL, variant->events[at]);
		write_list_end(writer);
		write_record_end(writer);
	}
	write_list_end(writer);
	if (write_has(writer, traces->skipped > 0))
		write_int(writer, "skipped", traces->skipped);
}

const ValueType traces_type = {"traces", 1, read_traces, write_traces};
