/*
 * A step is one log row within its trace. Encoded, it is its event and then each order column:
 * the difference from the step before if the type is passed by value, and its bytes otherwise.
 * A step of a numbered log takes two bytes, and no step begins with a zero byte.
 */
#pragma once

#include "base/varint.h"
#include "trace/collect/layout.h"

typedef struct Step
{
	Datum order[MAX_ORDER_COLUMNS]; /* the position, and the tiebreak or 0 */
	int32 event;
} Step;

typedef struct Steps
{
	Step *items;
	int64 count;
	int64 capacity;
	Step *spare; /* for sorting */
	int64 spare_capacity;
} Steps;

/* Steps of one trace, in order. */
typedef struct TracePiece
{
	const Step *steps;
	int64 count;
	bool ends_trace;
	bool may_tie; /* false if the trace's positions are known to differ */
} TracePiece;

/* Receives each trace in one piece or several. */
typedef struct StepSink
{
	void (*take)(struct StepSink *sink, const TraceKey *key, TracePiece piece);
} StepSink;

/* Empties the list, and gives it room for `count` steps in the context that holds it. */
extern void steps_reserve(Steps *steps, int64 count);

/* Fastest when the steps already form a few ordered stretches. */
extern void steps_sort(Steps *steps, Layout *layout);

extern int compare_steps_by_type(const Layout *layout, const Step *a, const Step *b);

static inline bool
step_precedes(const Layout *layout, const Step *a, const Step *b)
{
	if (unlikely(!layout->order_is_integer))
		return compare_steps_by_type(layout, a, b) < 0;
	return ((int64) a->order[0] < (int64) b->order[0]) |
		   ((a->order[0] == b->order[0]) & ((int64) a->order[1] < (int64) b->order[1]));
}

/* A copy that points into the current context, if anywhere. */
static inline Step
step_copy(const Layout *layout, const Step *step)
{
	Step copy = *step;

	for (int i = 0; i < layout->order_count && !layout->order_by_value; i++)
		copy.order[i] = column_copy(&layout->order[i], step->order[i]);
	return copy;
}

static inline Size
order_size(const Column *column, Datum value, Datum last)
{
	uint32 length;

	if (likely(column->by_value))
		return varint_size(zigzag(value - last));
	column_bytes(column, value, &length);
	return varint_size(length) + length;
}

/* Here and below, `last` is the order of the step before, and starts as zeros. */
static pg_attribute_always_inline Size
step_size(const Layout *layout, const Step *step, const Datum *last)
{
	Size size = varint_size(step->event) + order_size(&layout->order[0], step->order[0], last[0]);

	if (layout->order_count > 1)
		size += order_size(&layout->order[1], step->order[1], last[1]);
	return size;
}

static inline char *
order_encode(const Column *column, Datum value, Datum *last, char *to)
{
	uint64 difference = value - *last;
	uint32 length;

	*last = value;
	if (likely(column->by_value))
		return varint_put(to, zigzag(difference));

	const char *bytes = column_bytes(column, value, &length);

	return (char *) memcpy(varint_put(to, length), bytes, length) + length;
}

static pg_attribute_always_inline void
step_encode(const Layout *layout, const Step *step, Datum *last, char *to)
{
	to = order_encode(&layout->order[0], step->order[0], &last[0], varint_put(to, step->event));
	if (layout->order_count > 1)
		order_encode(&layout->order[1], step->order[1], &last[1], to);
}

static inline Datum
order_decode(const Column *column, Datum last, const char **from)
{
	uint64 number = varint_take(from);

	if (likely(column->by_value))
		return last + unzigzag(number);
	*from += number;
	return column_datum(column, *from - number, number);
}

/* Turns the step before into the next. Values passed by reference go in the current context. */
static inline void
step_decode(const Layout *layout, Step *step, const char **from)
{
	step->event = (int32) varint_take(from);
	step->order[0] = order_decode(&layout->order[0], step->order[0], from);
	if (layout->order_count > 1)
		step->order[1] = order_decode(&layout->order[1], step->order[1], from);
}
