/* Computes the paper's metrics, for one conversation and for a whole partition. */
#include "base/base.h"

#include "base/memory.h"
#include "base/progress.h"
#include "base/sort.h"
#include "conversation/metrics.h"

typedef struct Pending
{
	int32 conversation; /* that `count` is for */
	int32 count;
} Pending;

typedef struct Scratch
{
	IntMap *channels;
	Pending *pending; /* by channel */
	int64 pending_capacity;
	uint64 *hashes;
	int64 hash_capacity;
} Scratch;

void
metrics_count_event(MetricCounts *counts, Kind kind, int32 *pending)
{
	counts->events++;
	counts->requests += kind == KIND_REQUEST;
	counts->responses += kind == KIND_RESPONSE;
	if (kind == KIND_REQUEST)
		++*pending;
	else if (kind == KIND_RESPONSE && *pending > 0)
	{
		--*pending;
		counts->answered++;
	}
}

void
metrics_from_counts(const MetricCounts *counts, double metrics[PAPER_METRICS])
{
	metrics[0] = (counts->answered + 1.0) / (counts->requests + 1.0);
	metrics[1] = (counts->answered + 1.0) / (counts->responses + 1.0);
	metrics[2] = counts->events > 1;
	metrics[3] =
		1 - (double) counts->correlating / Max(Max(counts->assignments, 1), counts->correlating);
}

/* By conversation: how many assignments link its events. */
static int32 *
count_correlating(const Partition *partition, const Keys *keys, const Links *links)
{
	int32 *counts = alloc_zeroed(int32, partition->count);

	for (int32 rule = 0; rule < keys->count; rule++)
	{
		const Occurrences *found = links[rule].occurrences;
		int32 *counted_in = alloc_zeroed(int32, found->value_count);

		for (int32 i = 0; i < found->count; i++)
		{
			int32 previous = links[rule].previous[i];
			int32 conversation = partition->conversation_of[found->items[i].event];

			CHECK_FOR_INTERRUPTS();
			if (previous == NO_LINK ||
				partition->conversation_of[found->items[previous].event] != conversation ||
				counted_in[found->items[i].value] == conversation + 1)
				continue;
			counted_in[found->items[i].value] = conversation + 1;
			counts[conversation] += keys->rules[rule].width;
		}
		pfree(counted_in);
	}
	return counts;
}

static MetricCounts
count_conversation(const Partition *partition, int32 conversation, Scratch *scratch)
{
	const Log *log = partition->log;
	Conversation events = conversation_at(partition, conversation);
	MetricCounts counts = {0};
	int64 hash_count = 0;

	for (int32 i = 0; i < events.size; i++)
	{
		int32 event = events.members[i];
		const Symbol *symbol = log_symbol(log, event);
		const char *cells = log->events[event].cells;
		int32 channel = intmap_id(scratch->channels, channel_of(symbol));
		Cell cell;

		CHECK_FOR_INTERRUPTS();
		grow_array(scratch->pending, scratch->pending_capacity, channel + 1);
		if (scratch->pending[channel].conversation != conversation)
			scratch->pending[channel] = (Pending){conversation, 0};
		metrics_count_event(&counts, symbol->kind, &scratch->pending[channel].count);
		while (next_cell(&cells, &cell))
		{
			if (hash_count == scratch->hash_capacity)
				log_check_memory(log, hash_count * sizeof(uint64));
			grow_array(scratch->hashes, scratch->hash_capacity, hash_count + 1);
			scratch->hashes[hash_count++] =
				hash_string(cell.value.bytes, cell.value.length) + cell.field;
		}
	}
	sort_uint64(scratch->hashes, hash_count);
	for (int64 i = 0; i < hash_count; i++)
		counts.assignments += i == 0 || scratch->hashes[i] != scratch->hashes[i - 1];
	return counts;
}

Measures
measure_partition(const Partition *partition, const Keys *keys, const Links *links)
{
	int32 event_count = partition->log->count;
	int32 *correlating = count_correlating(partition, keys, links);
	int32 *sizes = alloc_array(int32, partition->count);
	Scratch scratch = {.channels = intmap_create()};
	Measures measures = {0};

	grow_array(scratch.pending, scratch.pending_capacity, 1);
	grow_array(scratch.hashes, scratch.hash_capacity, 1);
	for (int32 conversation = 0; conversation < partition->count; conversation++)
	{
		tick_progress("measuring conversations", conversation, partition->count);

		MetricCounts counts = count_conversation(partition, conversation, &scratch);
		double metrics[PAPER_METRICS];

		counts.correlating = correlating[conversation];
		metrics_from_counts(&counts, metrics);
		for (int i = 0; i < PAPER_METRICS; i++)
			measures.metrics[i] += metrics[i];
		measures.coverage += counts.events > 1 ? counts.events : 0;
		sizes[measures.conversations++] = counts.events;
	}
	for (int i = 0; i < PAPER_METRICS; i++)
		measures.metrics[i] /= measures.conversations;
	sort_int32(sizes, measures.conversations);
	measures.median_size = sizes[(measures.conversations - 1) / 2];
	measures.largest_size = sizes[measures.conversations - 1];
	measures.coverage /= event_count;
	return measures;
}
