/* masm.component_traces and masm.clock_offsets. */
#include "base/base.h"

#include "base/function.h"
#include "base/rows.h"
#include "conversation/components/components_sql.h"
#include "conversation/components/offsets.h"

Labels
labels_argument(FunctionCallInfo fcinfo, int number, LogNeeds *needs)
{
	Labels labels = {0};

	if (!PG_ARGISNULL(number))
		labels.paths = strings_argument(fcinfo, number, "labels", &labels.count);
	needs->fields |= labels.count > 0;
	needs->wanted_fields = interner_create();
	for (int32 i = 0; i < labels.count; i++)
	{
		labels.paths[i] = path_parse(labels.paths[i]);
		intern(needs->wanted_fields, labels.paths[i], strlen(labels.paths[i]));
	}
	return labels;
}

static void
put_trace(const ComponentTrace *trace, void *rows)
{
	put_text(rows, trace->component);
	put_int64(rows, trace->conversation);
	put_texts(rows, trace->event_names, trace->events, trace->length);
	rows_end(rows);
}

SQL_FUNCTION(masm_component_traces)
{
	Grouping grouping = grouping_arguments(fcinfo, 1, 3);
	LogNeeds needs = {.sources = true, .conversations = true};
	Labels labels = labels_argument(fcinfo, 2, &needs);
	Rows *rows = rows_begin(fcinfo);
	Partition partition = grouping_partition(&grouping, needs);

	each_component_trace(&partition, labels, put_trace, rows);
	log_release(partition.log);
	return (Datum) 0;
}

static int32
find_reference(const Log *log, const char *name)
{
	if (!name || log->count == 0)
		return NO_NAME;

	int32 host = interner_find(log->names, name, strlen(name));

	for (int32 event = 0; host >= 0 && event < log->count; event++)
		if (log_symbol(log, event)->host == host)
			return host;
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("the reference \"%s\" logged no event", name),
			errhint("Leave it out to compare with the host that logged the most."));
}

SQL_FUNCTION(masm_clock_offsets)
{
	Grouping grouping = grouping_arguments(fcinfo, 1, NO_ARGUMENT);
	LogNeeds needs = {
		.times = true, .sources = true, .targets = true, .hosts = true, .conversations = true};
	Rows *rows = rows_begin(fcinfo);
	Partition partition = grouping_partition(&grouping, needs);
	int32 reference = find_reference(partition.log, string_argument(fcinfo, 2));
	int32 count;
	ClockOffset *offsets = estimate_offsets(&partition, reference, &count);

	for (int32 i = 0; i < count; i++)
	{
		put_text(rows, log_name(partition.log, offsets[i].host));
		put_interval(rows, offsets[i].ahead);
		put_interval(rows, offsets[i].uncertainty);
		rows_end(rows);
	}
	log_release(partition.log);
	return (Datum) 0;
}
