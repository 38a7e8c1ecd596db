/* Reduces valid traces and their mutants to their gaps. */
#include "base/base.h"

#include "base/memory.h"
#include "base/progress.h"
#include "compress/mutants.h"
#include "compress/trials.h"
#include "compress/walks.h"

/* The standard error of a specificity is then at most 0.008. */
#define MUTANTS 4000

/* Mutants of traces that have gaps must be read whole. Fewer are made once this much is read. */
#define ENOUGH_EVENTS_READ 50000000

typedef struct Builder
{
	const Matrix *matrix;
	const int32 *in_matrix; /* by the traces' event numbers */
	Trials *trials;
	int64 trial_capacity;
	int64 gap_capacity;
	int64 gap_count;
	int64 events_read;
	bool unknown_event; /* in the trace being read */
} Builder;

static void
read_transition(Builder *builder, int32 from, int32 to)
{
	Gap gap = {builder->in_matrix[from], builder->in_matrix[to]};

	if (gap.source < 0 || gap.target < 0)
		builder->unknown_event = true;
	else if (!matrix_find(builder->matrix, gap.source, gap.target))
	{
		grow_array(builder->trials->gaps, builder->gap_capacity, builder->gap_count + 1);
		builder->trials->gaps[builder->gap_count++] = gap;
	}
}

static void
read_inside(Builder *builder, const int32 *events, Piece piece)
{
	for (int32 i = piece.first + 1; i < piece.end && !builder->unknown_event; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (i < piece.first + 2 || events[i] != events[i - 1] || events[i] != events[i - 2])
			read_transition(builder, events[i - 1], events[i]);
	}
	builder->events_read += piece.end - piece.first;
}

/* Adds the trace that the pieces make, and returns whether the matrix accepts it. */
static bool
add_trace(Builder *builder, const int32 *events, const Piece *pieces, int piece_count,
		  bool pieces_are_gapless, Trial trial)
{
	Trials *trials = builder->trials;
	int32 previous = BOUNDARY;

	trial.first_gap = builder->gap_count;
	builder->unknown_event = false;
	for (int i = 0; i < piece_count; i++)
	{
		read_transition(builder, previous, events[pieces[i].first]);
		if (!pieces_are_gapless)
			read_inside(builder, events, pieces[i]);
		previous = events[pieces[i].end - 1];
	}
	read_transition(builder, previous, BOUNDARY);
	trial.end_gap = builder->gap_count;

	trials->total[trial.valid] += trial.count;
	if (builder->unknown_event)
		builder->gap_count = trial.first_gap;
	else if (trial.end_gap > trial.first_gap)
	{
		grow_array(trials->items, builder->trial_capacity, trials->count + 1);
		trials->items[trials->count++] = trial;
	}
	else
	{
		trials->gapless[trial.valid] += trial.count;
		return true;
	}
	return false;
}

/* Returns, by variant, whether the matrix accepts it. */
static bool *
add_valid(Builder *builder, const Traces *traces, const int64 *weights, bool known_gapless)
{
	bool *gapless = alloc_zeroed(bool, traces->variant_count);

	for (int32 i = 0; i < traces->variant_count; i++)
	{
		const Variant *variant = &traces->variants[i];
		Piece whole = {0, variant->length};
		Trial trial = {.valid = true, .count = weights ? weights[i] : variant->count};

		tick_progress("evaluating traces", i, traces->variant_count);
		if (trial.count > 0)
			gapless[i] = add_trace(builder, variant->events, &whole, 1, known_gapless, trial);
	}
	return gapless;
}

Trials *
make_trials(const Matrix *matrix, const Traces *traces, const int64 *weights, pg_prng_state random)
{
	const Traces *valid = traces ? traces : draw_walks(matrix, &random);
	Builder builder = {
		.matrix = matrix,
		.in_matrix = events_match(&valid->events, &matrix->events),
		.trials = alloc_zeroed(Trials, 1),
	};
	const bool *gapless = add_valid(&builder, valid, weights, !traces);
	Mutator *mutator = mutator_create(valid, weights, &random);
	Mutant mutant;

	builder.events_read = 0;
	for (int made = 0; made < MUTANTS && builder.events_read < ENOUGH_EVENTS_READ &&
					   mutator_next(mutator, &mutant);
		 made++)
		add_trace(&builder, valid->variants[mutant.variant].events, mutant.pieces,
				  mutant.piece_count, gapless[mutant.variant], (Trial){.count = 1});
	return builder.trials;
}
