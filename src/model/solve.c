/*
 * Solves x = gains + P x by restarted GMRES, with an incomplete elimination as its preconditioner.
 * Plain iteration would need as many rounds as the traces are long, many times over, and a full
 * elimination the cube of the states.
 */
#include "base/base.h"

#include <math.h>

#include "base/memory.h"
#include "base/progress.h"
#include "model/elimination.h"
#include "model/solve.h"

#define MAX_SOLVER_ROUNDS 200

/* A round searches this many directions, or as many as fit in memory. */
#define DIRECTIONS 80
#define LEAST_DIRECTIONS 8
#define DIRECTION_BYTES ((Size) 256 << 20)

/* The residual to reach, relative to the answer. Any more may hide a large error. */
#define AIM 1e-14

/* After a round that met its aim, what is left up to this is rounding in the residual itself. */
#define ROUNDING 1e-10

/* The first elimination is cheap: it takes this many operations, and drops small terms. */
#define FIRST_WORK 1e7
#define FIRST_NEGLIGIBLE 1e-5
#define LEAST_FILL 8

/* A round that shrinks the residual less than this calls for a fuller one, within a memory bound.
 */
#define GOOD_ROUND 1e-4
#define FILL_GROWTH 3
#define MOST_TERMS 8000000

typedef struct Solver
{
	const Chain *chain;
	Elimination *elimination;
	MemoryContext elimination_context;
	int32 fill;
	int32 direction_count;
	double *directions[DIRECTIONS + 1]; /* orthonormal; allocated as they are needed */

	/* The least-squares problem, kept triangular by Givens rotations. */
	double columns[DIRECTIONS][DIRECTIONS + 1];
	double cosines[DIRECTIONS];
	double sines[DIRECTIONS];
	double goal[DIRECTIONS + 1];
} Solver;

static double
dot_product(const double *a, const double *b, int32 size)
{
	double sum = 0;

	CHECK_FOR_INTERRUPTS();
	for (int32 i = 0; i < size; i++)
		sum += a[i] * b[i];
	return sum;
}

static void
add_multiple(double *to, double factor, const double *from, int32 size)
{
	for (int32 i = 0; i < size; i++)
		to[i] += factor * from[i];
}

/* Scales the vector to length 1, and returns the length it had. */
static double
normalise(double *vector, int32 size)
{
	double length = sqrt(dot_product(vector, vector, size));

	for (int32 i = 0; length > 0 && i < size; i++)
		vector[i] /= length;
	return length;
}

/* x - P x, summed as differences so that large values of x do not cancel. */
static void
apply_chain(const Chain *chain, const double *x, double *result)
{
	for (int32 node = 0; node < chain->size; node++)
	{
		CHECK_FOR_INTERRUPTS();
		result[node] = chain->stop[node] * x[node];
		for (int32 i = chain->row_start[node]; i < chain->row_start[node + 1]; i++)
			result[node] += chain->moves[i].probability * (x[node] - x[chain->moves[i].target]);
	}
}

static void
rotate(double *pair, double cosine, double sine)
{
	double first = cosine * pair[0] + sine * pair[1];

	pair[1] = cosine * pair[1] - sine * pair[0];
	pair[0] = first;
}

/* Adds the direction after `last`, and returns the residual that is then within reach. */
static double
add_direction(Solver *solver, int32 last)
{
	int32 size = solver->chain->size;
	double *column = solver->columns[last];

	if (!solver->directions[last + 1])
		solver->directions[last + 1] = alloc_array(double, size);

	double *next = solver->directions[last + 1];

	apply_chain(solver->chain, solver->directions[last], next);
	elimination_solve(solver->elimination, next);
	for (int32 i = 0; i <= last; i++)
	{
		column[i] = dot_product(next, solver->directions[i], size);
		add_multiple(next, -column[i], solver->directions[i], size);
	}
	column[last + 1] = normalise(next, size);

	for (int32 i = 0; i < last; i++)
		rotate(&column[i], solver->cosines[i], solver->sines[i]);

	double length = hypot(column[last], column[last + 1]);

	solver->cosines[last] = column[last] / length;
	solver->sines[last] = column[last + 1] / length;
	column[last] = length;
	solver->goal[last + 1] = 0;
	rotate(&solver->goal[last], solver->cosines[last], solver->sines[last]);
	return fabs(solver->goal[last + 1]);
}

/* The first direction is that of the residual, whose length is given. True if it met its aim. */
static bool
improve(Solver *solver, double *x, double residual, double aim)
{
	int32 count = 0;

	solver->goal[0] = residual;
	while (count < solver->direction_count && residual > aim)
		residual = add_direction(solver, count++);
	while (count-- > 0)
	{
		double distance = solver->goal[count] / solver->columns[count][count];

		add_multiple(solver->goal, -distance, solver->columns[count], count);
		add_multiple(x, distance, solver->directions[count], solver->chain->size);
	}
	return residual <= aim;
}

static double
find_residual(Solver *solver, const double *gains, const double *x)
{
	double *residual = solver->directions[0];

	apply_chain(solver->chain, x, residual);
	for (int32 node = 0; node < solver->chain->size; node++)
		residual[node] = gains[node] - residual[node];
	elimination_solve(solver->elimination, residual);
	return normalise(residual, solver->chain->size);
}

static void
prepare_elimination(Solver *solver, int32 fill, double negligible_share)
{
	MemoryContext caller = MemoryContextSwitchTo(solver->elimination_context);

	MemoryContextReset(solver->elimination_context);
	solver->fill = fill;
	solver->elimination = eliminate(solver->chain, fill, negligible_share);
	MemoryContextSwitchTo(caller);
}

static Solver *
solver_create(const Chain *chain)
{
	Solver *solver = alloc_zeroed(Solver, 1);
	Size fitting = DIRECTION_BYTES / (chain->size * sizeof(double));
	int32 fill = (int32) Max(sqrt(FIRST_WORK / chain->size), LEAST_FILL);

	solver->chain = chain;
	solver->elimination_context = new_context("masm elimination");
	solver->direction_count = (int32) Min(Max(fitting, LEAST_DIRECTIONS), DIRECTIONS);
	solver->directions[0] = alloc_array(double, chain->size);
	prepare_elimination(solver, fill, fill < chain->size ? FIRST_NEGLIGIBLE : 0);
	return solver;
}

double *
expected_gains(const Chain *chain, const double *gains)
{
	Solver *solver = solver_create(chain);
	double *x = alloc_array(double, chain->size);
	int32 most_fill = Min(MOST_TERMS / chain->size, chain->size);
	double last_residual = INFINITY;
	bool met_aim = false;

	memcpy(x, gains, chain->size * sizeof(double));
	elimination_solve(solver->elimination, x);
	for (int32 round = 0; round < MAX_SOLVER_ROUNDS; round++)
	{
		double residual = find_residual(solver, gains, x);
		double length = sqrt(dot_product(x, x, chain->size));

		if (!isfinite(residual + length))
			break;
		if (residual <= length * (met_aim ? ROUNDING : AIM))
			return x;
		report_progress("solving the chain", round, 0);
		if (residual > last_residual * GOOD_ROUND && solver->fill < most_fill)
		{
			prepare_elimination(solver, Min(solver->fill * FILL_GROWTH, most_fill), 0);
			residual = find_residual(solver, gains, x);
		}
		met_aim = improve(solver, x, residual, length * AIM);
		last_residual = residual;
	}
	ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			errmsg("the chain's equations did not settle in %d rounds", MAX_SOLVER_ROUNDS),
			errdetail("Some of its states are almost never left."),
			errhint("Ask a smaller model, such as one from masm.fit."));
}
