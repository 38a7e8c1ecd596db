/*
 * A run holds traces in the order of compare_keys, each with its steps in order. It is what a
 * full buffer becomes on disk, and what a parallel worker hands to its leader.
 *
 * It is a series of fragments, each of which has, as varints: the key's hash minus the one
 * before, the key's length, twice the step count plus 1 if the trace goes on in the next fragment,
 * and the size of the steps. The key and the steps follow.
 */
#pragma once

#include "storage/buffile.h"

#include "base/intmap.h"
#include "trace/collect/step.h"

#define FRAGMENT_STEPS 512

/* One temporary file holds the runs of all the groups of an aggregate. */
typedef struct SpillFile
{
	MemoryContext context;
	BufFile *file; /* NULL until something is written */
	int64 size;
} SpillFile;

typedef struct Run
{
	char *bytes; /* NULL if the run is in the spill file */
	int64 offset;
	int64 size;
	int32 *events; /* for a worker's run: our number for each of its events */
	int merges;    /* how many merges its steps have been through */
} Run;

extern void spill_write(SpillFile *spill, const char *bytes, Size size);
extern void spill_close(SpillFile *spill);

typedef struct RunWriter
{
	StepSink sink;
	const Layout *layout;
	SpillFile *spill;   /* NULL to keep the whole run in `out` */
	IntMap *renumbered; /* if set, events are written as their ids in it */
	int64 offset;
	StringInfoData out;
	uint32 last_hash;
	StringInfoData fragment;
	int32 fragment_steps;
	Datum last[MAX_ORDER_COLUMNS];
} RunWriter;

extern RunWriter *run_writer_create(const Layout *layout, SpillFile *spill);
extern Run run_writer_finish_spill(RunWriter *writer);

typedef struct RunReader
{
	Run unread;
	SpillFile *spill;
	const char *next; /* the bytes that are at hand */
	const char *end;
	char *window; /* holds them, for a run on disk */
	int64 window_size;

	/* The present fragment. Its pointers last until the next is read. */
	TraceKey key;
	bool continues;
	int32 step_count;
	const char *steps;
} RunReader;

extern RunReader run_reader(const Run *run, SpillFile *spill);

/* Moves to the next fragment. False at the end. */
extern bool run_reader_next(RunReader *reader);
extern void run_reader_decode(const RunReader *reader, const Layout *layout, Step *to);
