/* Makes invalid traces from valid ones. */
#include "base/base.h"

#include "base/memory.h"
#include "base/progress.h"
#include "base/search.h"
#include "compress/mutants.h"

/* A variant is given up on after this many fresh starts that gave only valid traces. */
#define ATTEMPTS 32

/* The weights are added up anew after this many draws in a row that gave no mutant. */
#define WASTED_DRAWS 64

typedef enum Mutation
{
	MUTATION_DELETE,
	MUTATION_SWAP_ADJACENT,
	MUTATION_SWAP_ANY,
	MUTATION_KINDS,
} Mutation;

/* Section s of a variant is its events from starts[s] up to starts[s + 1]. */
typedef struct Sections
{
	int32 *starts;
	int32 count;
} Sections;

struct Mutator
{
	const Traces *traces;
	pg_prng_state *random;
	int64 *weights; /* by variant; 0 once it is known to have no mutant */
	int64 *totals;
	Sections *sections; /* by variant, once it has been drawn */
};

static void
add_up_weights(Mutator *mutator)
{
	int64 total = 0;

	for (int32 i = 0; i < mutator->traces->variant_count; i++)
		mutator->totals[i] = total += mutator->weights[i];
}

static bool
is_one_section(const Variant *variant)
{
	for (int32 i = 1; i < variant->length; i++)
		if (variant->events[i] != variant->events[0])
			return false;
	return true;
}

Mutator *
mutator_create(const Traces *traces, const int64 *weights, pg_prng_state *random)
{
	Mutator *mutator = alloc_array(Mutator, 1);

	*mutator = (Mutator){
		.traces = traces,
		.random = random,
		.weights = alloc_zeroed(int64, traces->variant_count),
		.totals = alloc_array(int64, traces->variant_count),
		.sections = alloc_zeroed(Sections, traces->variant_count),
	};
	for (int32 i = 0; i < traces->variant_count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (!is_one_section(&traces->variants[i]))
			mutator->weights[i] = weights ? weights[i] : traces->variants[i].count;
	}
	add_up_weights(mutator);
	return mutator;
}

static Sections
find_sections(const Variant *variant)
{
	Sections sections = {alloc_array(int32, variant->length + (int64) 1), 1};

	sections.starts[0] = 0;
	for (int32 i = 1; i < variant->length; i++)
	{
		sections.starts[sections.count] = i;
		sections.count += variant->events[i] != variant->events[i - 1];
	}
	sections.starts[sections.count] = variant->length;
	return sections;
}

/* Makes a piece begin at a position, and returns that piece. Pieces count sections here. */
static int
cut_at(Mutant *mutant, int32 position)
{
	Piece *pieces = mutant->pieces;
	int i = 0;

	for (; i < mutant->piece_count && position >= pieces[i].end - pieces[i].first; i++)
		position -= pieces[i].end - pieces[i].first;
	if (position == 0)
		return i;
	memmove(pieces + i + 1, pieces + i, (mutant->piece_count++ - i) * sizeof(Piece));
	pieces[i].end = pieces[i + 1].first = pieces[i].first + position;
	return i + 1;
}

/* Returns a piece that holds just the section at a position. Earlier pieces keep their places. */
static Piece *
isolate(Mutant *mutant, int32 position)
{
	int piece = cut_at(mutant, position);

	cut_at(mutant, position + 1);
	return &mutant->pieces[piece];
}

static void
swap_sections(Mutant *mutant, int32 earlier, int32 later)
{
	Piece *first = isolate(mutant, earlier);
	Piece *second = isolate(mutant, later);
	Piece held = *first;

	*first = *second;
	*second = held;
}

/* Takes and returns the number of sections. */
static int32
mutate(Mutant *mutant, int32 count, pg_prng_state *random)
{
	Mutation kind = (Mutation) random_below(random, MUTATION_KINDS);
	int32 any = (int32) random_below(random, count);
	int32 not_last = (int32) random_below(random, count - 1);

	if (kind == MUTATION_DELETE)
	{
		Piece *piece = isolate(mutant, any);

		memmove(piece, piece + 1, (mutant->pieces + --mutant->piece_count - piece) * sizeof(Piece));
		return count - 1;
	}
	if (kind == MUTATION_SWAP_ADJACENT)
		swap_sections(mutant, not_last, not_last + 1);
	else if (not_last < any)
		swap_sections(mutant, not_last, any);
	else
		swap_sections(mutant, any, not_last + 1);
	return count;
}

/* In the order of the variants. */
static int
compare_with_variant(const Mutant *mutant, const int32 *events, const Variant *variant)
{
	int32 done = 0;

	for (int i = 0; i < mutant->piece_count; i++)
	{
		Piece piece = mutant->pieces[i];

		if (events == variant->events && piece.first == done)
		{
			done += piece.end - piece.first;
			continue;
		}
		for (int32 at = piece.first; at < piece.end; at++, done++)
		{
			if (done == variant->length)
				return 1;
			if (events[at] != variant->events[done])
				return COMPARE(events[at], variant->events[done]);
		}
	}
	return COMPARE(done, variant->length);
}

static bool
is_valid(const Traces *traces, const Mutant *mutant)
{
	const int32 *events = traces->variants[mutant->variant].events;
	int32 place = first_where(i, 0, traces->variant_count,
							  compare_with_variant(mutant, events, &traces->variants[i]) <= 0);

	return place < traces->variant_count &&
		   compare_with_variant(mutant, events, &traces->variants[place]) == 0;
}

/* A mutant that is a valid trace is mutated again, a few times. */
static bool
attempt_mutant(Mutator *mutator, int32 variant, Mutant *mutant)
{
	const Sections *sections = &mutator->sections[variant];
	int32 count = sections->count;
	Mutant draft = {.piece_count = 1, .pieces = {{0, count}}};

	for (int round = 0; round < MUTATION_ROUNDS && count > 1; round++)
	{
		for (int64 i = random_below(mutator->random, MUTATIONS_A_ROUND); i >= 0 && count > 1; i--)
			count = mutate(&draft, count, mutator->random);

		mutant->variant = variant;
		mutant->piece_count = draft.piece_count;
		for (int i = 0; i < draft.piece_count; i++)
			mutant->pieces[i] = (Piece){sections->starts[draft.pieces[i].first],
										sections->starts[draft.pieces[i].end]};
		if (!is_valid(mutator->traces, mutant))
			return true;
	}
	return false;
}

bool
mutator_next(Mutator *mutator, Mutant *mutant)
{
	int32 count = mutator->traces->variant_count;

	for (int64 draws = 1; count > 0 && mutator->totals[count - 1] > 0; draws++)
	{
		int32 variant = draw_weighted(mutator->random, mutator->totals, count);

		if (!mutator->sections[variant].starts)
			mutator->sections[variant] = find_sections(&mutator->traces->variants[variant]);
		for (int attempt = 0; attempt < ATTEMPTS && mutator->weights[variant] > 0; attempt++)
		{
			CHECK_FOR_INTERRUPTS();
			if (attempt_mutant(mutator, variant, mutant))
				return true;
		}
		mutator->weights[variant] = 0;
		if (draws % WASTED_DRAWS == 0)
			add_up_weights(mutator);
	}
	return false;
}

static void
check_size_of_negatives(const Mutator *mutator, int32 count)
{
	double events = 0;
	double traces = 0;

	for (int32 i = 0; i < mutator->traces->variant_count; i++)
	{
		events += (double) mutator->weights[i] * mutator->traces->variants[i].length;
		traces += (double) mutator->weights[i];
	}
	if (events * count > traces * MAX_NEGATIVE_EVENTS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("%d mutants of these traces would hold about %.0f events", count,
					   events * count / traces),
				errdetail("The limit is %d.", MAX_NEGATIVE_EVENTS), errhint("Ask for fewer."));
}

Traces *
negative_traces(const Traces *traces, int32 count, int64 seed)
{
	pg_prng_state random = random_stream(seed, STREAM_NEGATIVES);
	Mutator *mutator = mutator_create(traces, NULL, &random);
	TracesBuilder *builder = traces_builder_create();
	int64 capacity = 1;
	int32 *events = alloc_array(int32, capacity);

	check_size_of_negatives(mutator, count);
	for (int32 made = 0; made < count; made++)
	{
		const Variant *original;
		Mutant mutant;
		int32 length = 0;

		tick_progress("making mutants", made, count);
		if (!mutator_next(mutator, &mutant))
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("these traces have no invalid mutants"),
					errdetail("No deletion or swap gives a trace that is not among them."),
					errhint("A trace needs at least two different events to be mutated."));
		original = &traces->variants[mutant.variant];
		grow_array(events, capacity, original->length);
		for (int i = 0; i < mutant.piece_count; i++)
			for (int32 at = mutant.pieces[i].first; at < mutant.pieces[i].end; at++)
				events[length++] = original->events[at];
		traces_builder_add(builder, events, length, 1);
	}
	return traces_builder_finish(builder, traces->events.names);
}
