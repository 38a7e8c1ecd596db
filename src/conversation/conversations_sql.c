/* masm.conversations and masm.correlations. */
#include "base/base.h"

#include "base/function.h"
#include "base/memory.h"
#include "base/rows.h"
#include "conversation/discovery/discovery.h"
#include "conversation/discovery/quality.h"
#include "conversation/grouping_sql.h"
#include "conversation/metrics.h"

SQL_FUNCTION(masm_conversations)
{
	Grouping grouping = grouping_arguments(fcinfo, 1, 2);
	Rows *rows = rows_begin(fcinfo);
	Partition partition = grouping_partition(&grouping, (LogNeeds){.fields = true});
	int64 *ids = alloc_array(int64, partition.count);

	for (int32 conversation = 0; conversation < partition.count; conversation++)
		ids[conversation] = conversation_id(&partition, conversation);
	for (int32 event = 0; event < partition.log->count; event++)
	{
		put_int64(rows, partition.log->events[event].id);
		put_int64(rows, ids[partition.conversation_of[event]]);
		rows_end(rows);
	}
	log_release(partition.log);
	return (Datum) 0;
}

/* Returns the quality shown, which is at most `ceiling`. */
static double
put_correlation(Rows *rows, const Log *log, const Grouping *grouping, Keys keys, double ceiling)
{
	Links *links =
		grouping->keys ? links_of_keys(log, &keys) : settle_modes(log, &keys, grouping->limits);
	Partition partition = partition_by_links(log, links, keys.count, grouping->limits);
	Score score = score_partition(scorer_create(log, grouping->limits), &partition);
	Measures measures = measure_partition(&partition, &keys, links);
	double quality = Min(score.quality, ceiling);

	put_texts(rows, keys_spelling(&keys), NULL, keys.count);
	put_float(rows, quality);
	put_int64(rows, measures.conversations);
	put_float(rows, measures.coverage);
	put_int64(rows, measures.median_size);
	put_int64(rows, measures.largest_size);
	for (int i = 0; i < PAPER_METRICS; i++)
		put_float(rows, measures.metrics[i]);
	return quality;
}

SQL_FUNCTION(masm_correlations)
{
	Grouping grouping = grouping_arguments(fcinfo, 1, 2);
	Rows *rows = rows_begin(fcinfo);
	Log *log = grouping_read_log(&grouping, (LogNeeds){.fields = true});
	Alternatives found = {log->count > 0, grouping.keys};
	double quality = 1;

	if (!grouping.keys)
		found = discover_keys(log, grouping.limits);

	MemoryContext scratch = new_context("masm correlation");

	MemoryContextSwitchTo(scratch);
	for (int32 i = 0; i < found.count; i++)
	{
		put_int32(rows, i + 1);
		quality = put_correlation(rows, log, &grouping, found.keys[i], quality);
		rows_end(rows);
		MemoryContextReset(scratch);
	}
	log_release(log);
	return (Datum) 0;
}
