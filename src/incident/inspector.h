/* Finds what is wrong with a trace that comes as text, and where. */
#pragma once

#include "base/text_array.h"
#include "incident/checker.h"

/* A profile made ready for traces that come as text. */
typedef struct Inspector
{
	Checker *checker;
	Interner *index;
	int32 *events; /* of the last trace, without its NULLs */
	int32 length;
	int64 capacity;
} Inspector;

typedef struct Anomaly
{
	const char *rule;
	int32 position; /* in the array, from 1; 0 if the fault has no one place */
	const char *event;
	const char *explanation;
} Anomaly;

extern Inspector *inspector_create(const Profile *profile);
extern bool inspector_flags(Inspector *inspector, ArrayType *trace);

/* Ordered by position, and closed by one with no rule. */
extern Anomaly *inspector_explain(Inspector *inspector, ArrayType *trace);
