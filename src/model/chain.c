/* Questions about a model's chain that come down to a linear system. */
#include "base/base.h"

#include "base/memory.h"
#include "model/solve.h"

Chain
chain_of(const Model *model)
{
	int32 size = chain_size(model);
	Chain chain = {size, alloc_array(double, size), alloc_zeroed(int32, size + 1),
				   alloc_array(Move, model->edge_count + model->row_start[INITIAL_STATE + 1])};
	int32 count = 0;

	for (int32 node = 0; node < size; node++)
	{
		CHECK_FOR_INTERRUPTS();
		chain.stop[node] = chain_stop(model, node);
		for (const Edge *edge = chain_first_edge(model, node); edge < chain_end_edge(model, node);
			 edge++)
			if (chain_move(model, node, edge) > 0)
				chain.moves[count++] =
					(Move){node, chain_target(model, edge), chain_move(model, node, edge), edge};
		chain.row_start[node + 1] = count;
	}
	return chain;
}

/* By state of a Markov model: the share of its visits that are by a wanted event. */
static double *
wanted_shares(const Model *model, const bool *wanted)
{
	int64 *visits = alloc_zeroed(int64, model->state_count);
	double *shares = alloc_zeroed(double, chain_size(model));

	for (int32 event = 1; model->matrix && event <= model->events.count; event++)
		if (wanted[event])
			visits[model->state_of[event]] += model->matrix->visits[event];
	for (int32 state = 0; state < model->state_count; state++)
		if (visits[state] > 0)
			shares[state] = (double) visits[state] / (double) model->states[state].visits;
	return shares;
}

/* Meeting a wanted event stops the chain, and gains 1. */
double *
reach_probabilities(const Model *model, const bool *wanted)
{
	Chain chain = chain_of(model);
	double *shares = wanted_shares(model, wanted);
	double *gains = alloc_zeroed(double, chain.size);

	for (Move *move = chain.moves; move < chain.moves + chain.row_start[chain.size]; move++)
	{
		double met = model->matrix ? shares[move->target] : wanted[move->edge->event];

		gains[move->source] += move->probability * met;
		chain.stop[move->source] += move->probability * met;
		move->probability *= 1 - met;
	}

	double *later = expected_gains(&chain, gains);

	/* The event that entered a Markov model's state counts too. */
	for (int32 state = 0; state < model->state_count; state++)
		later[state] = Min(Max(shares[state] + (1 - shares[state]) * later[state], 0), 1);
	return later;
}

double *
expected_steps(const Model *model)
{
	Chain chain = chain_of(model);
	double *gains = alloc_array(double, chain.size);

	for (int32 node = 0; node < chain.size; node++)
		gains[node] = 1 - chain.stop[node];
	return expected_gains(&chain, gains);
}
