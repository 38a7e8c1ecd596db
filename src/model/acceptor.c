/* Decides whether traces are paths of a model: by a table of bits if it can, or else by walking. */
#include "base/base.h"

#include "base/memory.h"
#include "model/acceptor.h"
#include "model/walker.h"

/* The table then takes up to 8 MB. */
#define TABLE_STATES 8192

struct Acceptor
{
	const Model *model;
	bits8 *allowed; /* a bit for each pair of states */
	Walker *walker; /* when there is no table */
};

static inline uint32
cell_of(const Model *model, int32 source, int32 target)
{
	return (uint32) source * model->state_count + target;
}

Acceptor *
acceptor_create(const Model *model)
{
	Acceptor *acceptor = alloc_zeroed(Acceptor, 1);

	acceptor->model = model;
	if (model->kind != MODEL_MARKOV || model->state_count > TABLE_STATES)
	{
		acceptor->walker = walker_create(model);
		return acceptor;
	}
	acceptor->allowed =
		alloc_zeroed(bits8, cell_of(model, model->state_count, 0) / BITS_PER_BYTE + 1);
	for (const Edge *edge = model->edges; edge < model->edges + model->edge_count; edge++)
	{
		uint32 cell = cell_of(model, edge->source, edge->target);

		acceptor->allowed[cell / BITS_PER_BYTE] |= 1 << cell % BITS_PER_BYTE;
	}
	return acceptor;
}

static inline bool
allows(const Acceptor *acceptor, int32 source, int32 target)
{
	uint32 cell = cell_of(acceptor->model, source, target);

	return acceptor->allowed[cell / BITS_PER_BYTE] >> cell % BITS_PER_BYTE & 1;
}

static bool
table_accepts(const Acceptor *acceptor, const int32 *events, int32 length)
{
	const int32 *state_of = acceptor->model->state_of;
	int32 state = INITIAL_STATE;

	for (int32 i = 0; i < length; i++)
	{
		if (events[i] < 0 || !allows(acceptor, state, state_of[events[i]]))
			return false;
		state = state_of[events[i]];
	}
	return allows(acceptor, state, markov_end(acceptor->model));
}

static bool
walker_accepts(Walker *walker, const int32 *events, int32 length)
{
	walker_restart(walker);
	for (int32 i = 0; i < length; i++)
		if (!walker_step(walker, events[i]).allowed)
			return false;
	return walker_step(walker, BOUNDARY).allowed;
}

bool
acceptor_accepts(Acceptor *acceptor, const int32 *events, int32 length)
{
	CHECK_FOR_INTERRUPTS();
	return acceptor->walker ? walker_accepts(acceptor->walker, events, length)
							: table_accepts(acceptor, events, length);
}
