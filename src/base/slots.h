/*
 * The index under every hash table here: from a hash to the numbers stored with it.
 * The caller keeps the keys, and compares them. A slot takes 8 bytes, and the table stays half
 * empty so that most probes end at once; simplehash.h fills to 90% and needs a status byte.
 */
#pragma once

typedef struct Slot
{
	uint32 hash;
	int32 value; /* -1 when empty */
} Slot;

typedef struct Slots
{
	Slot *slots;
	uint32 mask;
	uint32 count;
} Slots;

typedef struct Probe
{
	uint32 hash;
	uint32 index;
} Probe;

extern void slots_init(Slots *slots);
extern void slots_add(Slots *slots, uint32 hash, int32 value);
extern void slots_clear(Slots *slots);

static inline Probe
slots_probe(uint32 hash)
{
	return (Probe){hash, hash};
}

/* The next number stored with the probe's hash, or -1. */
static inline int32
slots_next(const Slots *slots, Probe *probe)
{
	for (;;)
	{
		Slot slot = slots->slots[probe->index++ & slots->mask];

		if (slot.hash == probe->hash || slot.value < 0)
			return slot.value;
	}
}

static inline Size
slots_memory(const Slots *slots)
{
	return ((Size) slots->mask + 1) * sizeof(Slot);
}
