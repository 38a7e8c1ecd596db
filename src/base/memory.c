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

#ifdef MASM_GUARD_ARRAYS
#include <sanitizer/asan_interface.h>

/* ASan sees only blocks from malloc, so make each array large enough to get one to itself. */
#define OWN_BLOCK_SIZE 16384
#define padded(size) Max(size, OWN_BLOCK_SIZE)
#define guard(items, size)                                                                         \
	ASAN_POISON_MEMORY_REGION((char *) (items) + (size), padded(size) - (size))
#else
#define padded(size) (size)
#define guard(items, size) ((void) 0)
#endif

void *
alloc_items(int64 count, Size item_size, int flags)
{
	Size size = array_size(count, item_size);
	void *items = palloc_extended(padded(size), MCXT_ALLOC_HUGE | flags);

	guard(items, size);
	return items;
}

void *
grow_items(void *items, int64 *capacity, int64 needed, Size item_size)
{
	int64 grown = Max(needed, Max(*capacity * 2, 4));
	Size size = array_size(grown, item_size);
	Size kept = *capacity * item_size;

	items =
		items ? repalloc_huge(items, padded(size)) : palloc_extended(padded(size), MCXT_ALLOC_HUGE);
	memset((char *) items + kept, 0, size - kept);
	guard(items, size);
	*capacity = grown;
	return items;
}

MemoryContext
new_context(const char *name)
{
	return AllocSetContextCreateInternal(CurrentMemoryContext, name, ALLOCSET_START_SMALL_SIZES);
}
