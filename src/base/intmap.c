#include "base/base.h"

#include "base/intmap.h"
#include "base/memory.h"

IntMap *
intmap_create(void)
{
	IntMap *map = alloc_zeroed(IntMap, 1);

	slots_init(&map->slots);
	grow_array(map->keys, map->capacity, 1);
	return map;
}

/* Adds a key that is not there yet. */
int32
intmap_insert(IntMap *map, uint64 key)
{
	grow_array(map->keys, map->capacity, map->count + 1);
	map->keys[map->count] = key;
	slots_add(&map->slots, hash_word(key), map->count);
	return map->count++;
}

void
intmap_clear(IntMap *map)
{
	slots_clear(&map->slots);
	map->count = 0;
}
