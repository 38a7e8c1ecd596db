/* The caller's own metrics and invariants: SQL functions of one conversation. */
#pragma once

#include "fmgr.h"

#include "conversation/sets/sets.h"

typedef struct Functions
{
	int count;
	FmgrInfo *items;
} Functions;

typedef struct Judges
{
	Functions metrics;
	Functions invariants;
	const double *weights; /* of the metrics */
	const Log *log;
	const Assignments *assignments;
	MemoryContext scratch;
} Judges;

/* Reads a regproc[] of functions that take (jsonb, jsonb), and that the caller may run. */
extern Functions functions_argument(FunctionCallInfo fcinfo, int number, const char *name,
									Oid result_type);

/* A JudgeDraft, whose context is a Judges. */
extern bool call_judges(const Draft *draft, double *score, void *context);

/* The assignments as a jsonb object. */
extern Datum assignments_jsonb(const Assignments *assignments, const int32 *picks, int32 count);
