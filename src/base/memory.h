/* Arrays whose size the data sets: checked arithmetic, and no ceiling at 1 GB. */
#pragma once

#include "utils/memutils.h"

#define alloc_array(type, count) ((type *) alloc_items(count, sizeof(type), 0))
#define alloc_zeroed(type, count) ((type *) alloc_items(count, sizeof(type), MCXT_ALLOC_ZERO))

/*
 * Makes room for `needed` items, zeroing the new ones; `capacity` is an int64. An array that is
 * still NULL is allocated in the current context, and any other stays in its own.
 */
#define grow_array(array, capacity, needed)                                                        \
	do                                                                                             \
	{                                                                                              \
		if (unlikely((int64) (needed) > (capacity)))                                               \
			(array) = grow_items(array, &(capacity), needed, sizeof(*(array)));                    \
	} while (0)

extern __attribute__((returns_nonnull)) void *alloc_items(int64 count, Size item_size, int flags);
extern __attribute__((returns_nonnull)) void *grow_items(void *items, int64 *capacity, int64 needed,
														 Size item_size);

/* A child of the current context. The name must be a constant. */
extern MemoryContext new_context(const char *name);
