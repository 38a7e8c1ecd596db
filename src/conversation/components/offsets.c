/*
 * No message arrives before it is sent, and no response comes before its request. So each such
 * pair of events on two hosts bounds the difference of their clocks from one side.
 */
#include "base/base.h"

#include <math.h>

#include "base/memory.h"
#include "base/sort.h"
#include "conversation/components/components.h"
#include "conversation/components/offsets.h"

/* The records of one exchange, in the order in which they come about. */
typedef enum Stage
{
	REQUEST_SENT,
	REQUEST_RECEIVED,
	RESPONSE_SENT,
	RESPONSE_RECEIVED,
} Stage;

typedef struct Record
{
	int32 conversation;
	Stage stage;
	uint64 channel;
	int64 at;
	int32 host;
} Record;

/* For two hosts: the least time from an event on the first to one that it causes on the second. */
typedef struct Delays
{
	IntMap *pairs;
	double *least;
	int64 capacity;
} Delays;

/* The step from a host to a neighbour. */
typedef struct Hop
{
	int32 from;
	int32 to;
	double ahead;
	double uncertainty; /* infinite with a bound on one side only */
} Hop;

static int
compare_runs(const Record *a, const Record *b)
{
	if (a->conversation != b->conversation)
		return COMPARE(a->conversation, b->conversation);
	return a->channel != b->channel ? COMPARE(a->channel, b->channel) : COMPARE(a->stage, b->stage);
}

static int
compare_records(const void *a, const void *b, void *unused pg_attribute_unused())
{
	int order = compare_runs(a, b);

	return order ? order : COMPARE(((const Record *) a)->at, ((const Record *) b)->at);
}

static Record *
list_records(const Partition *partition, int32 *count)
{
	const Log *log = partition->log;

	log_check_memory(log, log->count * sizeof(Record));

	Record *records = alloc_array(Record, log->count);

	*count = 0;
	for (int32 event = 0; event < log->count; event++)
	{
		const Symbol *symbol = log_symbol(log, event);
		Stage sent = symbol->kind == KIND_REQUEST ? REQUEST_SENT : RESPONSE_SENT;

		CHECK_FOR_INTERRUPTS();
		if (symbol->kind == KIND_NONE || !is_message(symbol))
			continue;
		if (symbol->host != symbol->source && symbol->host != symbol->target)
			ereport(
				ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("column \"host\" is neither the source nor the target at id %lld",
					   (long long) log->events[event].id),
				errhint("Let source and target name hosts, and host the one that logged the row."));
		records[(*count)++] =
			(Record){partition->conversation_of[event], sent + (symbol->host == symbol->target),
					 channel_of(symbol), log->events[event].at, symbol->host};
	}
	qsort_interruptible(records, *count, sizeof(Record), compare_records, NULL);
	return records;
}

/* However they overtake one another, the nth effect comes after the nth cause. */
static void
add_delays(Delays *delays, const Record *causes, const Record *effects, int32 count)
{
	int32 known = delays->pairs->count;
	int32 pair = intmap_id(delays->pairs, pair_key(causes->host, effects->host));

	grow_array(delays->least, delays->capacity, pair + 1);
	if (pair == known)
		delays->least[pair] = INFINITY;
	for (int32 i = 0; i < count; i++)
		delays->least[pair] =
			fmin(delays->least[pair], (double) ((int128) effects[i].at - causes[i].at));
}

/* Two stages are matched only if they have as many records, or a lost one would shift the rest. */
static Delays
measure_delays(const Partition *partition)
{
	Delays delays = {.pairs = intmap_create()};
	int32 count;
	Record *records = list_records(partition, &count);

	grow_array(delays.least, delays.capacity, 1);
	for (int32 before = 0, start = 0, end = 0; start < count; before = start, start = end)
	{
		const Record *causes = &records[before];
		const Record *effects = &records[start];

		CHECK_FOR_INTERRUPTS();
		while (end < count && compare_runs(effects, &records[end]) == 0)
			end++;
		if (end - start == start - before && causes->conversation == effects->conversation &&
			causes->channel == effects->channel && causes->host != effects->host)
			add_delays(&delays, causes, effects, end - start);
	}
	pfree(records);
	return delays;
}

static int
compare_hops(const void *first, const void *second, void *name_ranks)
{
	const Hop *a = first;
	const Hop *b = second;

	if (a->from != b->from)
		return COMPARE(a->from, b->from);
	return COMPARE(((int32 *) name_ranks)[a->to], ((int32 *) name_ranks)[b->to]);
}

/* In order of the host that they start from. */
static Hop *
list_hops(Delays delays, int32 *name_ranks, int64 *count)
{
	Hop *hops = alloc_array(Hop, 2 * (int64) delays.pairs->count);

	*count = 0;
	for (int32 pair = 0; pair < delays.pairs->count; pair++)
	{
		int32 a = pair_first(delays.pairs->keys[pair]);
		int32 b = pair_second(delays.pairs->keys[pair]);
		int32 back = intmap_find(delays.pairs, pair_key(b, a));
		double there = delays.least[pair];

		CHECK_FOR_INTERRUPTS();
		if (back >= 0)
			hops[(*count)++] =
				(Hop){a, b, (there - delays.least[back]) / 2, fabs(there + delays.least[back]) / 2};
		else
		{
			hops[(*count)++] = (Hop){a, b, there, INFINITY};
			hops[(*count)++] = (Hop){b, a, -there, INFINITY};
		}
	}
	qsort_interruptible(hops, *count, sizeof(Hop), compare_hops, name_ranks);
	return hops;
}

/* Goes breadth first from the reference: by hops that are bounded on both sides, then by any. */
static void
spread_offsets(ClockOffset *offsets, int32 name_count, int32 reference, const Hop *hops,
			   int64 hop_count)
{
	int64 *first_hop = alloc_zeroed(int64, name_count);
	int32 *reached = alloc_array(int32, name_count);
	int32 count = 0;

	for (int64 i = hop_count - 1; i >= 0; i--)
		first_hop[hops[i].from] = i;
	offsets[reference] = (ClockOffset){reference, 0, 0};
	reached[count++] = reference;
	for (int32 bounded = 0, any = 0; any < count;)
	{
		bool takes_any = bounded == count;
		ClockOffset from = offsets[reached[takes_any ? any++ : bounded++]];

		for (int64 i = first_hop[from.host]; i < hop_count && hops[i].from == from.host; i++)
		{
			Hop hop = hops[i];

			CHECK_FOR_INTERRUPTS();
			if (!isnan(offsets[hop.to].ahead) || (isinf(hop.uncertainty) && !takes_any))
				continue;
			offsets[hop.to].ahead = from.ahead + hop.ahead;
			offsets[hop.to].uncertainty =
				isinf(hop.uncertainty) ? NAN : from.uncertainty + hop.uncertainty;
			reached[count++] = hop.to;
		}
	}
}

ClockOffset *
estimate_offsets(const Partition *partition, int32 reference, int32 *count)
{
	const Log *log = partition->log;
	int32 name_count = log->names->count;
	int32 *ranks = rank_names(log);
	int32 *event_counts = alloc_zeroed(int32, name_count);
	ClockOffset *offsets = alloc_array(ClockOffset, name_count);
	ClockOffset *listed = alloc_array(ClockOffset, name_count);
	int32 busiest = 0;
	int64 hop_count;
	Hop *hops = list_hops(measure_delays(partition), ranks, &hop_count);

	for (int32 event = 0; event < log->count; event++)
		if (log_symbol(log, event)->host != NO_NAME)
			event_counts[log_symbol(log, event)->host]++;
	for (int32 name = 0; name < name_count; name++)
	{
		int order = COMPARE(event_counts[name], event_counts[busiest]);

		offsets[name] = (ClockOffset){name, NAN, NAN};
		if (order > 0 || (order == 0 && ranks[name] < ranks[busiest]))
			busiest = name;
	}
	if (name_count > 0)
		spread_offsets(offsets, name_count, reference == NO_NAME ? busiest : reference, hops,
					   hop_count);
	for (int32 name = 0; name < name_count; name++)
		listed[ranks[name]] = offsets[name];
	*count = 0;
	for (int32 rank = 0; rank < name_count; rank++)
		if (event_counts[listed[rank].host] > 0)
			listed[(*count)++] = listed[rank];
	return listed;
}
