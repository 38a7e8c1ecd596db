/*
 * What learning keeps of the lines: for each shape a count and its least line. Neither depends on
 * the order of the lines, or on how they were shared among workers.
 */
#pragma once

#include "lib/stringinfo.h"

#include "base/intmap.h"
#include "syntax/pairs.h"

#define MAX_SHAPES 500000
#define MAX_SAMPLE_MB 512

typedef struct Sample
{
	Piece line;
	int64 count;
} Sample;

typedef struct Samples
{
	MemoryContext context;
	IntMap *shapes;
	Sample *items; /* by id in `shapes` */
	int64 capacity;
	int64 bytes;
} Samples;

/* It allocates in the context that is current now. */
extern Samples *samples_create(void);
extern void samples_add_line(Samples *samples, Piece line);
extern void samples_merge(Samples *into, const Samples *from);
extern void samples_send(const Samples *samples, StringInfo message);
extern Samples *samples_receive(StringInfo message);

/* A copy of the items, in byte order of their lines. */
extern Sample *samples_sorted(const Samples *samples);

/* The shorter line, or else the first in byte order. */
extern bool is_better_sample(Piece line, Piece other);

/* Raises the error for lines of too many kinds, with two of them that are nearly alike. */
extern __attribute__((noreturn)) void refuse_variety(const char *problem, const Sample *sorted,
													 int32 count);
