#include "base/base.h"

#include "base/memory.h"

static Size
array_size(int64 count, Size item_size)
{
	if (count < 0 || (Size) count > MaxAllocHugeSize / item_size)
		ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory"),
				errdetail("Cannot hold %lld items of %zu bytes.", (long long) count, item_size));
	return count * item_size;
}

void *
alloc_items(int64 count, Size item_size, int flags)
{
	return palloc_extended(array_size(count, item_size), MCXT_ALLOC_HUGE | flags);
}

void *
grow_items(void *items, int64 *capacity, int64 needed, Size item_size)
{
	int64 grown = Max(needed, Max(*capacity * 2, 4));
	Size size = array_size(grown, item_size);
	Size kept = *capacity * item_size;

	items = items ? repalloc_huge(items, size) : palloc_extended(size, MCXT_ALLOC_HUGE);
	memset((char *) items + kept, 0, size - kept);
	*capacity = grown;
	return items;
}

MemoryContext
new_context(const char *name)
{
	return AllocSetContextCreateInternal(CurrentMemoryContext, name, ALLOCSET_START_SMALL_SIZES);
}
