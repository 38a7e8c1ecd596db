/* Where the values of a field, or of a rule, occur in a log. */
#pragma once

#include "conversation/keys.h"
#include "conversation/values.h"

/* In order of event. */
typedef struct FieldColumn
{
	int32 count;
	int64 capacity;
	uint64 *cells; /* pairs of an event and a number in Columns.values */
} FieldColumn;

typedef struct Columns
{
	const Log *log;
	Values *values;
	FieldColumn *by_field;
	int32 *scratch; /* by value; all zero between calls */
	int64 scratch_capacity;
} Columns;

typedef struct Occurrence
{
	int32 event;
	int32 value; /* below value_count */
	int32 shape; /* below shape_count */
} Occurrence;

/* In order of event, with values and shapes numbered in order of first sight. */
typedef struct Occurrences
{
	int32 count;
	Occurrence *items;
	int32 value_count;
	int32 *values; /* their numbers in Columns.values */
	int32 shape_count;
	int32 event_count; /* of the whole log */
} Occurrences;

/* Gathers the fields that a rule names, or all fields if `rule` is NULL. */
extern Columns *columns_create(const Log *log, const Rule *rule);

extern Occurrences *occurrences_create(Columns *columns, const Rule *rule);
extern void occurrences_free(Occurrences *occurrences);
