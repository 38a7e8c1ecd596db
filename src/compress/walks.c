/* Draws traces from a matrix. */
#include "base/base.h"

#include "base/memory.h"
#include "compress/flow.h"
#include "compress/walks.h"

#define WALKS 1000

/* No walk begins once this many events are drawn, and one this long heads for the end. */
#define ENOUGH_EVENTS 1000000

typedef struct Sampler
{
	const Matrix *matrix;
	int64 *totals;     /* by transition: the running count in its row, without the self-loop */
	int64 *loops;      /* by event */
	int32 *toward_end; /* by event, once a walk needs it */
	int32 *events;
	int64 capacity;
} Sampler;

/* By event, the next one on a shortest way to the end. */
static int32 *
ways_to_end(const Matrix *matrix)
{
	Flow *flow = flow_create(matrix, NULL);
	int32 *next = alloc_array(int32, flow->size);
	int32 *queue = alloc_array(int32, flow->size);
	int32 queued = 1;

	memset(next, -1, flow->size * sizeof(int32));
	next[BOUNDARY] = queue[0] = BOUNDARY;
	for (int32 i = 0; i < queued; i++)
		for_each_link(link, flow_links(flow, queue[i], SIDE_IN))
			if (next[link->state] < 0)
			{
				next[link->state] = queue[i];
				queue[queued++] = link->state;
			}
	return next;
}

static int32
next_event(Sampler *sampler, int32 event, int32 length, pg_prng_state *random)
{
	const Matrix *matrix = sampler->matrix;
	int32 first = matrix->row_start[event];
	int32 count = matrix->row_start[event + 1] - first;

	if (length < ENOUGH_EVENTS)
		return matrix->transitions[first + draw_weighted(random, sampler->totals + first, count)]
			.target;
	if (!sampler->toward_end)
		sampler->toward_end = ways_to_end(matrix);
	return sampler->toward_end[event];
}

/* Returns the length. */
static int32
walk(Sampler *sampler, pg_prng_state *random)
{
	int32 length = 0;
	int32 event = BOUNDARY;

	while ((event = next_event(sampler, event, length, random)) != BOUNDARY)
	{
		int64 loops = sampler->loops[event];

		CHECK_FOR_INTERRUPTS();
		grow_array(sampler->events, sampler->capacity, length + 2);
		sampler->events[length++] = event;
		if (loops > 0 && random_below(random, sampler->matrix->visits[event]) < loops)
			sampler->events[length++] = event;
	}
	return length;
}

Traces *
draw_walks(const Matrix *matrix, pg_prng_state *random)
{
	TracesBuilder *builder = traces_builder_create();
	Sampler sampler = {
		.matrix = matrix,
		.totals = alloc_array(int64, matrix->transition_count),
		.loops = alloc_zeroed(int64, matrix->events.count + 1),
	};
	int64 total = 0;

	for (int32 i = 0; i < matrix->transition_count; i++)
	{
		const Transition *transition = &matrix->transitions[i];

		if (i == matrix->row_start[transition->source])
			total = 0;
		if (transition->source == transition->target)
			sampler.loops[transition->source] = transition->count;
		else
			total += transition->count;
		sampler.totals[i] = total;
	}

	for (int32 walks = 0, drawn = 0;
		 matrix->events.count > 0 && walks < WALKS && drawn < ENOUGH_EVENTS; walks++)
	{
		int32 length = walk(&sampler, random);

		traces_builder_add(builder, sampler.events, length, 1);
		drawn += length;
	}
	return traces_builder_finish(builder, matrix->events.names);
}
