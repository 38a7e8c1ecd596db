/* Numbers distinct 64-bit keys 0, 1, 2... in order of first sight. Keep values in arrays by id. */
#pragma once

#include "base/bytes.h"
#include "base/slots.h"

typedef struct IntMap
{
	Slots slots;
	uint64 *keys; /* by id */
	int32 count;
	int64 capacity;
} IntMap;

/* It allocates in the context that is current now, whichever is current later. */
extern IntMap *intmap_create(void);
extern int32 intmap_insert(IntMap *map, uint64 key);
extern void intmap_clear(IntMap *map);

/* The key's id, or -1. */
static inline int32
intmap_find(const IntMap *map, uint64 key)
{
	Probe probe = slots_probe(hash_word(key));
	int32 id;

	do
		id = slots_next(&map->slots, &probe);
	while (id >= 0 && map->keys[id] != key);
	return id;
}

/* The key's id, which is new if the key is. */
static inline int32
intmap_id(IntMap *map, uint64 key)
{
	int32 id = intmap_find(map, key);

	return likely(id >= 0) ? id : intmap_insert(map, key);
}

static inline uint64
pair_key(int32 first, int32 second)
{
	return (uint64) (uint32) first << 32 | (uint32) second;
}

static inline int32
pair_first(uint64 key)
{
	return (int32) (key >> 32);
}

static inline int32
pair_second(uint64 key)
{
	return (int32) key;
}
