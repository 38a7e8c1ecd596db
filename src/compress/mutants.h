/*
 * Makes invalid traces from valid ones, by the paper's three mutations. They work on sections:
 * runs of one event.
 */
#pragma once

#include "compress/draw.h"
#include "trace/traces.h"

#define MAX_NEGATIVES 10000000
#define MAX_NEGATIVE_EVENTS 100000000

#define MUTATIONS_A_ROUND 3
#define MUTATION_ROUNDS 4

/* A mutation makes up to four cuts. */
#define MOST_PIECES (1 + 4 * MUTATIONS_A_ROUND * MUTATION_ROUNDS)

/* From `first` up to `end`. */
typedef struct Piece
{
	int32 first;
	int32 end;
} Piece;

/* Pieces of a variant's events in a new order, so a long trace costs no more than a short one. */
typedef struct Mutant
{
	int32 variant;
	int piece_count;
	Piece pieces[MOST_PIECES];
} Mutant;

typedef struct Mutator Mutator;

/* Variants are picked in proportion to `weights`, or to their counts if that is NULL. */
extern Mutator *mutator_create(const Traces *traces, const int64 *weights, pg_prng_state *random);

/* Makes a mutant that is none of the traces. Returns false if they have no such mutant. */
extern bool mutator_next(Mutator *mutator, Mutant *mutant);

extern Traces *negative_traces(const Traces *traces, int32 count, int64 seed);
