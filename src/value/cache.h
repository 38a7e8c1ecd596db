/*
 * Keeps unpacked values between the rows of a query. A value is known by its toast pointer or
 * its fingerprint, so a large one costs no more per row than a small one, and a join may
 * alternate among many.
 */
#pragma once

#include "value/value.h"

typedef struct ValueCache ValueCache;

/*
 * Turns an unpacked value into what the function needs for each row. It runs in a context that
 * lives as long as its result stays cached, which is at least until the next lookup.
 */
typedef void *(*PrepareValue)(void *value);

/* The cache lives in `context`. With no `prepare`, it holds the values themselves. */
extern ValueCache *value_cache_create(MemoryContext context, const ValueType *type,
									  PrepareValue prepare);
extern void *value_cache_get(ValueCache *cache, Datum datum);

/* The same for one argument of a function that has no other use for fn_extra. */
extern void *cached_argument(FunctionCallInfo fcinfo, int number, const ValueType *type,
							 PrepareValue prepare);
