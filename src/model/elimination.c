/*
 * Eliminates a chain's nodes, successors first. As in the method of Grassmann, Taksar and Heyman,
 * a pivot is the sum of the ways out of a node, so that no subtraction loses digits.
 */
#include "base/base.h"

#include "lib/binaryheap.h"

#include "base/memory.h"
#include "base/progress.h"
#include "model/elimination.h"

typedef struct Term
{
	int32 rank; /* of a node, in the order of elimination */
	double weight;
} Term;

typedef struct Row
{
	int64 earlier; /* where its terms for earlier nodes begin */
	int64 later;   /* and those for later ones, which are divided by the pivot */
	double pivot;
	double stop; /* divided by the pivot */
} Row;

struct Elimination
{
	int32 size;
	int32 *nodes; /* by rank */
	Row *rows;    /* by rank, and one more to end the last */
	Term *terms;
	int64 term_count;
	int64 term_capacity;
	double *scratch;
};

/* The row that is being worked on. */
typedef struct Work
{
	int32 fill;
	int32 rank;
	double stop;
	double negligible_share;
	double negligible;
	double *weights;     /* by rank; 0 where there is no term */
	int32 *moved_to;     /* by rank: the last row with a move of its own there, plus 1 */
	binaryheap *earlier; /* ranks, lowest first */
	Term *later;
	int32 later_count;
} Work;

#define ST_SORT sort_heaviest_first
#define ST_ELEMENT_TYPE Term
#define ST_COMPARE(a, b) COMPARE((b)->weight, (a)->weight)
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

/* The order in which a depth-first search leaves the nodes. */
static int32 *
successors_first(const Chain *chain)
{
	int32 *order = alloc_array(int32, chain->size);
	int32 *stack = alloc_array(int32, chain->size);
	int32 *followed = alloc_zeroed(int32, chain->size); /* moves, plus 1 once the node is met */
	int32 count = 0;

	for (int32 root = 0; root < chain->size; root++)
	{
		int32 depth = 0;

		for (int32 node = root; depth > 0 || followed[node] == 0;)
		{
			CHECK_FOR_INTERRUPTS();
			if (followed[node] == 0)
			{
				followed[node] = 1;
				stack[depth++] = node;
			}

			int32 top = stack[depth - 1];
			int32 move = chain->row_start[top] + followed[top]++ - 1;

			if (move < chain->row_start[top + 1])
				node = chain->moves[move].target;
			else
				order[count++] = stack[--depth];
		}
	}
	pfree(stack);
	pfree(followed);
	return order;
}

static int
lowest_first(Datum a, Datum b, void *context pg_attribute_unused())
{
	return COMPARE(DatumGetInt32(b), DatumGetInt32(a));
}

/* A way back to the row's own node only delays the others, and is left out. */
static inline void
add_weight(Work *work, int32 rank, double weight)
{
	if (rank == work->rank || weight == 0)
		return;
	if (work->weights[rank] == 0 && rank < work->rank)
		binaryheap_add(work->earlier, Int32GetDatum(rank));
	else if (work->weights[rank] == 0)
		work->later[work->later_count++].rank = rank;
	work->weights[rank] += weight;
}

static Term
take_term(Work *work, int32 rank)
{
	Term term = {rank, work->weights[rank]};

	work->weights[rank] = 0;
	return term;
}

static void
keep_term(Elimination *elimination, Term term)
{
	grow_array(elimination->terms, elimination->term_capacity, elimination->term_count + 1);
	elimination->terms[elimination->term_count++] = term;
}

/* Replaces each move to an earlier node with that node's own moves. What is dropped stops. */
static void
substitute_earlier(Elimination *elimination, Work *work)
{
	for (int32 filled = 0; !binaryheap_empty(work->earlier);)
	{
		Term term = take_term(work, DatumGetInt32(binaryheap_remove_first(work->earlier)));
		const Row *row = &elimination->rows[term.rank];

		if (work->moved_to[term.rank] != work->rank + 1 &&
			(term.weight < work->negligible || filled++ >= work->fill))
		{
			work->stop += term.weight;
			continue;
		}
		keep_term(elimination, term);
		work->stop += term.weight * row->stop;
		for (int64 i = row->later; i < row[1].earlier; i++)
			add_weight(work, elimination->terms[i].rank,
					   term.weight * elimination->terms[i].weight);
	}
}

static void
finish_row(Elimination *elimination, Work *work)
{
	Row *row = &elimination->rows[work->rank];
	int32 count = 0;

	row->pivot = work->stop;
	for (int32 i = 0; i < work->later_count; i++)
	{
		Term term = take_term(work, work->later[i].rank);

		row->pivot += term.weight;
		if (term.weight < work->negligible)
			work->stop += term.weight;
		else
			work->later[count++] = term;
	}
	if (count > work->fill)
		sort_heaviest_first(work->later, count);
	row->later = elimination->term_count;
	for (int32 i = 0; i < count; i++)
		if (i < work->fill)
			keep_term(elimination, (Term){work->later[i].rank, work->later[i].weight / row->pivot});
		else
			work->stop += work->later[i].weight;
	row->stop = work->stop / row->pivot;
	row[1].earlier = elimination->term_count;
}

static void
load_row(Work *work, const Chain *chain, const int32 *ranks, int32 node)
{
	double leaving = chain->stop[node];

	work->rank = ranks[node];
	work->stop = chain->stop[node];
	work->later_count = 0;
	for (int32 i = chain->row_start[node]; i < chain->row_start[node + 1]; i++)
	{
		const Move *move = &chain->moves[i];

		work->moved_to[ranks[move->target]] = work->rank + 1;
		add_weight(work, ranks[move->target], move->probability);
		leaving += move->target == node ? 0 : move->probability;
	}
	work->negligible = leaving * work->negligible_share;
}

Elimination *
eliminate(const Chain *chain, int32 fill, double negligible_share)
{
	int32 size = chain->size;
	Elimination *elimination = alloc_array(Elimination, 1);
	int32 *ranks = alloc_array(int32, size);
	Work work = {.fill = fill,
				 .negligible_share = negligible_share,
				 .weights = alloc_zeroed(double, size),
				 .moved_to = alloc_zeroed(int32, size),
				 .earlier = binaryheap_allocate(size, lowest_first, NULL),
				 .later = alloc_array(Term, size)};

	*elimination = (Elimination){.size = size,
								 .nodes = successors_first(chain),
								 .rows = alloc_zeroed(Row, size + 1),
								 .terms = alloc_array(Term, size),
								 .term_capacity = size,
								 .scratch = alloc_array(double, size)};
	for (int32 rank = 0; rank < size; rank++)
		ranks[elimination->nodes[rank]] = rank;
	for (int32 rank = 0; rank < size; rank++)
	{
		tick_progress("eliminating states", rank, size);
		load_row(&work, chain, ranks, elimination->nodes[rank]);
		substitute_earlier(elimination, &work);
		finish_row(elimination, &work);
	}
	return elimination;
}

static double
weighted_sum(const Elimination *elimination, int64 first, int64 end)
{
	double sum = 0;

	CHECK_FOR_INTERRUPTS();
	for (const Term *term = elimination->terms + first; term < elimination->terms + end; term++)
		sum += term->weight * elimination->scratch[term->rank];
	return sum;
}

void
elimination_solve(const Elimination *elimination, double *values)
{
	const Row *rows = elimination->rows;
	double *by_rank = elimination->scratch;

	for (int32 rank = 0; rank < elimination->size; rank++)
		by_rank[rank] = (values[elimination->nodes[rank]] +
						 weighted_sum(elimination, rows[rank].earlier, rows[rank].later)) /
						rows[rank].pivot;
	for (int32 rank = elimination->size - 1; rank >= 0; rank--)
	{
		by_rank[rank] += weighted_sum(elimination, rows[rank].later, rows[rank + 1].earlier);
		values[elimination->nodes[rank]] = by_rank[rank];
	}
}
