/*
 * k-Tail: each trace is a path from the initial state back to it, and the states whose futures of
 * k events are equal become one.
 *
 * A future runs on through the initial state, so it is a set of words. All the words from the
 * initial state begin with one stem, and then fork. So "the rest of the trace, the stem, a fork
 * mark", cut to k symbols, identifies the set. These strings are numbered by doubling their
 * length, which takes log k passes over the traces.
 */
#include "base/base.h"

#include "base/memory.h"
#include "base/progress.h"
#include "model/automaton.h"

#define FORK BOUNDARY

/*
 * The places where a future can begin. Place 0 is the initial state, and places 1 to stem_length
 * lie along the stem, the last at the fork. Then come the inner states of each variant.
 */
typedef struct Futures
{
	const Traces *traces;
	int32 stem_length;
	int32 place_count;
	int32 *classes; /* by place: equal where the futures are */
	int32 class_count;
} Futures;

/* How far the variants agree when each is repeated for ever, up to `length`. */
static int32
measure_stem(const Traces *traces, const Variant *shortest, int32 length)
{
	for (int32 i = 0; i < traces->variant_count; i++)
	{
		const Variant *variant = &traces->variants[i];
		/* Two repetitions that agree for the sum of their periods agree for ever. */
		int32 decisive = variant->length + shortest->length;

		CHECK_FOR_INTERRUPTS();
		for (int32 at = 0; at < Min(length, decisive); at++)
			if (variant->events[at % variant->length] != shortest->events[at % shortest->length])
				length = at;
	}
	return length;
}

/* Classes by the next event alone. */
static Futures
first_futures(const Traces *traces, const Variant *shortest, int32 k)
{
	Futures futures = {.traces = traces, .stem_length = measure_stem(traces, shortest, k)};
	int32 place = 0;

	futures.place_count = futures.stem_length + 1;
	for (int32 i = 0; i < traces->variant_count; i++)
		futures.place_count += traces->variants[i].length - 1;
	futures.classes = alloc_zeroed(int32, futures.place_count);
	futures.class_count = traces->events.count + 1;
	if (k == 0)
		return futures;

	for (; place < futures.stem_length; place++)
		futures.classes[place] = shortest->events[place % shortest->length];
	futures.classes[place++] = FORK;
	for (int32 i = 0; i < traces->variant_count; i++)
	{
		const Variant *variant = &traces->variants[i];

		CHECK_FOR_INTERRUPTS();
		memcpy(futures.classes + place, variant->events + 1, (variant->length - 1) * sizeof(int32));
		place += variant->length - 1;
	}
	return futures;
}

/* Lengthens the futures by `step`, which is at most their present length. */
static void
lengthen(Futures *futures, int32 step, IntMap *pairs)
{
	const int32 *old = futures->classes;
	int32 *classes = alloc_array(int32, futures->place_count);
	int32 fork = futures->stem_length;
	int32 place = 0;

	intmap_clear(pairs);
	for (; place <= fork; place++)
	{
		CHECK_FOR_INTERRUPTS();
		classes[place] = intmap_id(pairs, pair_key(old[place], old[Min(place + step, fork)]));
	}
	for (int32 i = 0; i < futures->traces->variant_count; i++)
		for (int32 left = futures->traces->variants[i].length - 1; left > 0; left--, place++)
		{
			int32 later = step < left ? place + step : Min(step - left, fork);

			tick_progress("comparing futures", place, futures->place_count);
			classes[place] = intmap_id(pairs, pair_key(old[place], old[later]));
			if (unlikely(pairs->count - fork > MAX_STATES))
				require_model_size(pairs->count - fork, 0);
		}
	pfree(futures->classes);
	futures->classes = classes;
	futures->class_count = pairs->count;
}

static Futures
classify_futures(const Traces *traces, int32 k)
{
	const Variant *shortest = &traces->variants[0];
	int32 longest = 0;

	for (int32 i = 0; i < traces->variant_count; i++)
	{
		if (traces->variants[i].length < shortest->length)
			shortest = &traces->variants[i];
		longest = Max(longest, traces->variants[i].length);
	}
	/* By then each future has forked, or never will. */
	k = Min(k, 2 * longest + shortest->length);

	Futures futures = first_futures(traces, shortest, k);
	IntMap *pairs = intmap_create();

	for (int32 length = 1; length < k; length *= 2)
	{
		int32 known = pairs->count;

		lengthen(&futures, Min(length, k - length), pairs);
		/* If that split no class, no longer future will. */
		if (pairs->count == known)
			break;
	}
	return futures;
}

typedef struct EdgeCounter
{
	IntMap *departures; /* source and event */
	IntMap *numbers;    /* departure and target */
	Edge *edges;
	int64 capacity;
} EdgeCounter;

static void
count_edge(EdgeCounter *counter, Edge edge)
{
	int32 departure = intmap_id(counter->departures, pair_key(edge.source, edge.event));
	int32 known = counter->numbers->count;
	int32 number = intmap_id(counter->numbers, pair_key(departure, edge.target));

	if (number < known)
	{
		counter->edges[number].count += edge.count;
		return;
	}
	require_model_size(Max(edge.source, edge.target) + 1, number + 1);
	grow_array(counter->edges, counter->capacity, number + 1);
	counter->edges[number] = edge;
}

Model *
ktails(const Traces *traces, int32 k)
{
	if (traces->variant_count == 0)
		return automaton_create(MODEL_IOLTS, traces->events, 1, NULL, 0, 0);

	MemoryContext scratch = new_context("masm ktails");
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	Futures futures = classify_futures(traces, k);
	EdgeCounter counter = {.departures = intmap_create(), .numbers = intmap_create()};
	int32 *state_of_class = alloc_array(int32, futures.class_count);
	int32 state_count = 0;
	int32 place = futures.stem_length + 1;

	MemoryContextSwitchTo(caller);
	grow_array(counter.edges, counter.capacity, 1);
	memset(state_of_class, -1, futures.class_count * sizeof(int32));
	state_of_class[futures.classes[0]] = state_count++;
	for (int32 i = 0; i < traces->variant_count; i++)
	{
		const Variant *variant = &traces->variants[i];
		int32 source = INITIAL_STATE;

		for (int32 at = 0; at < variant->length; at++)
		{
			int32 *target =
				&state_of_class[futures.classes[at + 1 < variant->length ? place++ : 0]];

			tick_progress("merging states", place, futures.place_count);
			if (*target < 0)
				*target = state_count++;
			count_edge(&counter, (Edge){source, *target, variant->events[at], variant->count, 0});
			source = *target;
		}
	}

	int32 edge_count = counter.numbers->count;

	MemoryContextDelete(scratch);
	return automaton_create(MODEL_IOLTS, traces->events, state_count, counter.edges, edge_count,
							traces->trace_count);
}
