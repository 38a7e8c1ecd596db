/*
 * Scores a partition. In true conversations each event predicts the next, the events lie close
 * together in the log, and the opening event seldom comes again.
 */
#include "base/base.h"

#include <math.h>

#include "base/memory.h"
#include "conversation/discovery/quality.h"

#define ORDER_WEIGHT 0.75
#define CLOSENESS_WEIGHT 0.25

/* Past this, the conversations are heaps of others, and their quality is cut to a share. */
#define HEAP_REOPENING 0.8
#define HEAP_SHARE 0.25

/* One conversation is a heap if it lasts for half the log, and reopens this often. */
#define HEAP_REOPENINGS 8

/* A context is a symbol, with how often the conversation has had it, up to this count. */
#define COUNTED_REPEATS 3

/* As a context the start of a conversation, and as a symbol its end. */
#define EDGE 0

typedef struct Seen
{
	int64 conversation; /* that `count` is for */
	int32 count;
} Seen;

struct Scorer
{
	const Log *log;
	TimeLimits limits;
	int32 *symbols; /* by event, from 1 */
	int32 symbol_count;
	double plain_bits; /* to write the log's symbols with no context */

	/* By symbol. */
	bool *is_response;
	int32 *lone_counts;
	Seen *seen;

	int64 conversations_walked;
	IntMap *steps; /* from a context to a symbol */
	int32 *step_counts;
	int64 step_capacity;
	int32 *context_counts; /* all zero between calls */
};

Scorer *
scorer_create(const Log *log, TimeLimits limits)
{
	Scorer *scorer = alloc_zeroed(Scorer, 1);
	int32 *numbers = alloc_zeroed(int32, log->symbols->count);
	int32 *counts = alloc_zeroed(int32, log->symbols->count + 1);

	scorer->log = log;
	scorer->limits = limits;
	scorer->is_response = alloc_array(bool, log->symbols->count + 1);
	scorer->lone_counts = alloc_zeroed(int32, log->symbols->count + 1);
	scorer->symbols = alloc_array(int32, log->count);
	for (int32 event = 0; event < log->count; event++)
	{
		int32 *number = &numbers[log->events[event].symbol];

		CHECK_FOR_INTERRUPTS();
		if (*number == 0)
		{
			*number = ++scorer->symbol_count;
			scorer->is_response[*number] = log_symbol(log, event)->kind == KIND_RESPONSE;
		}
		scorer->symbols[event] = *number;
		counts[*number]++;
	}
	for (int32 symbol = 1; symbol <= scorer->symbol_count; symbol++)
		scorer->plain_bits += counts[symbol] * log2((double) log->count / counts[symbol]) +
							  log2(scorer->symbol_count + 1);
	scorer->seen = alloc_zeroed(Seen, scorer->symbol_count + 1);
	scorer->context_counts =
		alloc_zeroed(int32, (int64) scorer->symbol_count * COUNTED_REPEATS + 1);
	scorer->steps = intmap_create();
	grow_array(scorer->step_counts, scorer->step_capacity, 1);
	pfree(numbers);
	pfree(counts);
	return scorer;
}

static inline void
count_step(Scorer *scorer, int32 context, int32 symbol, int32 count)
{
	int32 step = intmap_id(scorer->steps, pair_key(context, symbol));

	grow_array(scorer->step_counts, scorer->step_capacity, step + 1);
	scorer->step_counts[step] += count;
	scorer->context_counts[context] += count;
}

/* Counts the steps of a conversation, and returns how often its first symbol comes again. */
static int32
count_steps(Scorer *scorer, const int32 *members, int32 size)
{
	int64 conversation = ++scorer->conversations_walked;
	int32 opener = scorer->symbols[members[0]];
	int32 context = EDGE;

	for (int32 i = 0; i < size; i++)
	{
		int32 symbol = scorer->symbols[members[i]];
		Seen *seen = &scorer->seen[symbol];

		CHECK_FOR_INTERRUPTS();
		count_step(scorer, context, symbol, 1);
		*seen = (Seen){conversation, seen->conversation == conversation ? seen->count + 1 : 1};
		context = (symbol - 1) * COUNTED_REPEATS + Min(seen->count, COUNTED_REPEATS);
	}
	count_step(scorer, context, EDGE, 1);
	return scorer->seen[opener].count - 1;
}

/* Lone events are many, so their two steps are counted together. Resets their counts. */
static void
count_lone_steps(Scorer *scorer)
{
	for (int32 symbol = 1; symbol <= scorer->symbol_count; symbol++)
		if (scorer->lone_counts[symbol] > 0)
		{
			count_step(scorer, EDGE, symbol, scorer->lone_counts[symbol]);
			count_step(scorer, (symbol - 1) * COUNTED_REPEATS + 1, EDGE,
					   scorer->lone_counts[symbol]);
			scorer->lone_counts[symbol] = 0;
		}
}

/* The bits to write the counted steps, and the table of them. Resets the counts. */
static double
take_step_bits(Scorer *scorer)
{
	const IntMap *steps = scorer->steps;
	double bits = steps->count * log2(scorer->symbol_count + 1);

	for (int32 step = 0; step < steps->count; step++)
	{
		double count = scorer->step_counts[step];

		CHECK_FOR_INTERRUPTS();
		bits += count * log2(scorer->context_counts[pair_first(steps->keys[step])] / count);
		scorer->step_counts[step] = 0;
	}
	for (int32 step = 0; step < steps->count; step++)
		scorer->context_counts[pair_first(steps->keys[step])] = 0;
	intmap_clear(scorer->steps);
	return bits;
}

/* Up to 1 for each event that follows the last sooner than it would if they lay at random. */
static double
closeness_of(const int32 *members, int32 size, int32 event_count)
{
	double density = (size + 1.0) / event_count;
	double closeness = 0;

	for (int32 i = 1; i < size; i++)
	{
		double sooner = 1 - (members[i] - members[i - 1]) * density;

		closeness += Max(sooner, 0);
	}
	return closeness;
}

Score
score_partition(Scorer *scorer, const Partition *partition)
{
	const Log *log = scorer->log;
	Score score = {.conversations = partition->count};
	double closeness = 0;
	double reopenings = 0;
	double squared_sizes = 0;
	double heaped_events = 0;

	for (int32 conversation = 0; conversation < partition->count; conversation++)
	{
		Conversation events = conversation_at(partition, conversation);

		score.largest = Max(score.largest, events.size);
		if (events.size == 1)
		{
			scorer->lone_counts[scorer->symbols[events.members[0]]]++;
			continue;
		}

		int32 repeats = count_steps(scorer, events.members, events.size);
		bool lasts = events.members[events.size - 1] - events.members[0] > log->count / 2;

		score.linked_conversations++;
		score.linked_events += events.size;
		score.lasting_events += lasts ? events.size : 0;
		heaped_events += lasts && repeats >= HEAP_REOPENINGS ? events.size : 0;
		squared_sizes += (double) events.size * events.size;
		closeness += closeness_of(events.members, events.size, log->count);
		reopenings += scorer->is_response[scorer->symbols[events.members[0]]] ? 0 : repeats;
	}
	count_lone_steps(scorer);

	double order = 1 - take_step_bits(scorer) / scorer->plain_bits;

	score.effective_count = pow(score.linked_events, 2) / Max(squared_sizes, 1);
	score.reopening = reopenings / Max(reopenings + score.linked_conversations, 1);
	score.quality = ORDER_WEIGHT * Max(order, 0) +
					CLOSENESS_WEIGHT * closeness / log->count * (1 - pow(score.reopening, 2));
	score.quality *= pow(1 - heaped_events / Max(score.linked_events, 1), 2);
	if (score.reopening > HEAP_REOPENING)
		score.quality *= HEAP_SHARE;
	return score;
}

Score
score_links(Scorer *scorer, const Links *rules, int32 rule_count)
{
	Partition partition = partition_by_links(scorer->log, rules, rule_count, scorer->limits);
	Score score = score_partition(scorer, &partition);

	partition_free(partition);
	return score;
}
