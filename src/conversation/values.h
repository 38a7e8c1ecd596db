/*
 * Numbers the distinct values of fields. A log can hold one for each event, so unlike an Interner
 * this copies nothing, and takes them in batches that wait for memory together.
 */
#pragma once

#include "conversation/log.h"

#define VALUE_BATCH 64

typedef struct Values
{
	Slots slots;
	const char **stored; /* by number; read with stored_value */
	int32 count;
	int64 capacity;
} Values;

/* It allocates in the context that is current now, whichever is current later. */
extern Values *values_create(void);

/* Numbers up to VALUE_BATCH values that are stored in a log. */
extern void values_number(Values *values, const char *const *stored, int32 count, int32 *numbers);

/* The number of two values together, with a zero byte between them. */
extern int32 values_join(Values *values, int32 first, int32 second);

static inline Value
value_of(const Values *values, int32 number)
{
	return stored_value(values->stored[number]);
}
