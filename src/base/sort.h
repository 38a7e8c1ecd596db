/* Sorts that can be cancelled. For any other comparison, use qsort_interruptible. */
#pragma once

extern void sort_uint64(uint64 *values, size_t count);
extern void sort_int32(int32 *values, size_t count);

/* A radix sort on the upper 32 bits alone. The result replaces `values`, which it may free. */
extern uint64 *sort_by_high_half(uint64 *values, size_t count);

/* The numbers 0 to count - 1, ordered by `compare`, and by themselves where it gives 0. */
extern int32 *sorted_order(int32 count, int (*compare)(int32 a, int32 b, void *context),
						   void *context);
