#include "base/base.h"

#include "base/memory.h"
#include "base/slots.h"

#define INITIAL_SLOTS 8
#define MAX_ENTRIES (1 << 30)

/* A second probe is a mispredicted branch, so tables that fit the cache anyway are kept emptier. */
#define SPARSE_FROM 64
#define SPARSE_SLOTS 16384

static Slots
empty_slots(MemoryContext context, Size size)
{
	Slots slots = {MemoryContextAllocHuge(context, size * sizeof(Slot)), size - 1, 0};

	slots_clear(&slots);
	return slots;
}

static inline void
place(Slots *slots, Slot slot)
{
	uint32 index = slot.hash;

	while (slots->slots[index & slots->mask].value >= 0)
		index++;
	slots->slots[index & slots->mask] = slot;
	slots->count++;
}

static void
grow(Slots *slots)
{
	if (slots->count >= MAX_ENTRIES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("more than %d distinct values", MAX_ENTRIES),
				errhint("Work on a part of the log at a time."));

	Slots grown = empty_slots(GetMemoryChunkContext(slots->slots), ((Size) slots->mask + 1) * 2);

	for (Size i = 0; i <= slots->mask; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (slots->slots[i].value >= 0)
			place(&grown, slots->slots[i]);
	}
	pfree(slots->slots);
	*slots = grown;
}

void
slots_init(Slots *slots)
{
	*slots = empty_slots(CurrentMemoryContext, INITIAL_SLOTS);
}

void
slots_add(Slots *slots, uint32 hash, int32 value)
{
	bool stay_sparse = slots->count >= SPARSE_FROM && slots->mask < SPARSE_SLOTS - 1;

	if (slots->count > slots->mask / (stay_sparse ? 16 : 2))
		grow(slots);
	place(slots, (Slot){hash, value});
}

void
slots_clear(Slots *slots)
{
	memset(slots->slots, 0xFF, slots_memory(slots));
	slots->count = 0;
}
