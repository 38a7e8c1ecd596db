#include "base/base.h"

#include "base/interner.h"
#include "base/memory.h"

Interner *
interner_create(void)
{
	Interner *interner = alloc_zeroed(Interner, 1);

	slots_init(&interner->slots);
	grow_array(interner->strings, interner->capacity, 1);
	return interner;
}

/* Adds a string that is not there yet. */
int32
interner_insert(Interner *interner, const char *bytes, Size length)
{
	char *copy = MemoryContextAllocHuge(GetMemoryChunkContext(interner), length + 1);

	memcpy(copy, bytes, length);
	copy[length] = '\0';
	grow_array(interner->strings, interner->capacity, interner->count + 1);
	interner->strings[interner->count] = (Interned){copy, length, 0};
	slots_add(&interner->slots, hash_string(bytes, length), interner->count);
	return interner->count++;
}
