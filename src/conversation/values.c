/* A hash table of values that stay where the log has them. */
#include "base/base.h"

#include "base/memory.h"
#include "conversation/values.h"

Values *
values_create(void)
{
	Values *values = alloc_zeroed(Values, 1);

	slots_init(&values->slots);
	grow_array(values->stored, values->capacity, 1);
	return values;
}

static inline uint32
hash_value(const char *stored)
{
	Value value = stored_value(stored);

	return hash_string(value.bytes, value.length);
}

static inline int32
number_value(Values *values, const char *stored, uint32 hash)
{
	Value value = stored_value(stored);
	Probe probe = slots_probe(hash);
	int32 number;

	while ((number = slots_next(&values->slots, &probe)) >= 0)
	{
		Value known = value_of(values, number);

		if (known.length == value.length && bytes_equal(known.bytes, value.bytes, value.length))
			return number;
	}
	grow_array(values->stored, values->capacity, values->count + 1);
	values->stored[values->count] = stored;
	slots_add(&values->slots, hash, values->count);
	return values->count++;
}

/* A look-up reads three places, each found in the one before. A loop fetches each for all. */
void
values_number(Values *values, const char *const *stored, int32 count, int32 *numbers)
{
	uint32 hashes[VALUE_BATCH];

	for (int32 i = 0; i < count; i++)
	{
		hashes[i] = hash_value(stored[i]);
		__builtin_prefetch(&values->slots.slots[hashes[i] & values->slots.mask]);
	}
	for (int32 i = 0; i < count; i++)
	{
		Probe probe = slots_probe(hashes[i]);

		numbers[i] = slots_next(&values->slots, &probe);
		__builtin_prefetch(&values->stored[Max(numbers[i], 0)]);
	}
	for (int32 i = 0; i < count; i++)
		__builtin_prefetch(values->stored[Max(numbers[i], 0)]);
	for (int32 i = 0; i < count; i++)
		numbers[i] = number_value(values, stored[i], hashes[i]);
}

int32
values_join(Values *values, int32 first, int32 second)
{
	Value a = value_of(values, first);
	Value b = value_of(values, second);
	Size length = a.length + 1 + b.length;
	char *stored =
		MemoryContextAllocHuge(GetMemoryChunkContext(values), varint_size(length) + length);
	char *bytes = varint_put(stored, length);

	memcpy(bytes, a.bytes, a.length);
	bytes[a.length] = '\0';
	memcpy(bytes + a.length + 1, b.bytes, b.length);

	int32 number = number_value(values, stored, hash_value(stored));

	if (values->stored[number] != stored)
		pfree(stored);
	return number;
}
