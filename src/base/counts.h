/* Arithmetic on counts that fails rather than wraps. */
#pragma once

#include "common/int.h"

extern __attribute__((noreturn)) void count_overflow(void);

static inline int64
count_add(int64 a, int64 b)
{
	int64 sum;

	if (unlikely(pg_add_s64_overflow(a, b, &sum)))
		count_overflow();
	return sum;
}

static inline int64
count_multiply(int64 a, int64 b)
{
	int64 product;

	if (unlikely(pg_mul_s64_overflow(a, b, &product)))
		count_overflow();
	return product;
}
