/* masm.conversations and masm.correlations. */
#include "base/base.h"

#include "base/function.h"
#include "base/memory.h"
#include "base/rows.h"
#include "base/sort.h"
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

typedef struct Correlation
{
	Keys keys;
	double quality;
	Measures measures;
} Correlation;

/* On the whole log, of which the search saw only the start. */
static Correlation
measure_keys(const Log *log, const Grouping *grouping, Keys keys)
{
	MemoryContext scratch = new_context("masm correlation");
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	Links *links =
		grouping->keys ? links_of_keys(log, &keys) : settle_modes(log, &keys, grouping->limits);
	Partition partition = partition_by_links(log, links, keys.count, grouping->limits);
	Score score = score_partition(scorer_create(log, grouping->limits), &partition);
	Correlation measured = {keys, score.quality, measure_partition(&partition, &keys, links)};

	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	return measured;
}

/* The search's choice stays first, though its fragments may score a little higher. */
static int
compare_correlations(int32 a, int32 b, void *correlations)
{
	if (a == 0 || b == 0)
		return COMPARE(a, b);
	return COMPARE(((Correlation *) correlations)[b].quality,
				   ((Correlation *) correlations)[a].quality);
}

static void
put_correlation(Rows *rows, int32 rank, const Correlation *correlation, double best_quality)
{
	put_int32(rows, rank);
	put_texts(rows, keys_spelling(&correlation->keys), NULL, correlation->keys.count);
	put_float(rows, Min(correlation->quality, best_quality));
	put_int64(rows, correlation->measures.conversations);
	put_float(rows, correlation->measures.coverage);
	put_int64(rows, correlation->measures.median_size);
	put_int64(rows, correlation->measures.largest_size);
	for (int i = 0; i < PAPER_METRICS; i++)
		put_float(rows, correlation->measures.metrics[i]);
	rows_end(rows);
}

SQL_FUNCTION(masm_correlations)
{
	Grouping grouping = grouping_arguments(fcinfo, 1, 2);
	Rows *rows = rows_begin(fcinfo);
	Log *log = grouping_read_log(&grouping, (LogNeeds){.fields = true});
	Alternatives found = grouping.keys ? (Alternatives){log->count > 0, grouping.keys}
									   : discover_keys(log, grouping.limits);
	Correlation *correlations = alloc_array(Correlation, found.count);
	Interner *listed = interner_create();

	for (int32 i = 0; i < found.count; i++)
		correlations[i] = measure_keys(log, &grouping, found.keys[i]);

	int32 *order = sorted_order(found.count, compare_correlations, correlations);

	for (int32 i = 0; i < found.count; i++)
	{
		const Correlation *correlation = &correlations[order[i]];
		char *spelling = keys_text(correlation->keys);
		int32 known = listed->count;

		/* Two alternatives may have settled on the same modes. */
		if (intern(listed, spelling, strlen(spelling)) == known)
			put_correlation(rows, listed->count, correlation, correlations[0].quality);
	}
	log_release(log);
	return (Datum) 0;
}
