/* Numbers distinct byte strings 0, 1, 2... in order of first sight. */
#pragma once

#include "base/bytes.h"
#include "base/slots.h"

typedef struct Interned
{
	char *bytes; /* followed by a zero byte; never moves */
	Size length;
	int32 successor; /* for callers that guess the next string from the last; 0 at first */
} Interned;

typedef struct Interner
{
	Slots slots;
	Interned *strings; /* by id */
	int32 count;
	int64 capacity;
} Interner;

/* It allocates in the context that is current now, whichever is current later. */
extern Interner *interner_create(void);
extern int32 interner_insert(Interner *interner, const char *bytes, Size length);

/* The string's id, or -1. */
static inline int32
interner_find(const Interner *interner, const char *bytes, Size length)
{
	Probe probe = slots_probe(hash_string(bytes, length));
	int32 id;

	while ((id = slots_next(&interner->slots, &probe)) >= 0)
	{
		const Interned *string = &interner->strings[id];

		if (string->length == length && bytes_equal(string->bytes, bytes, length))
			break;
	}
	return id;
}

/* The string's id, which is new if the string is. */
static inline int32
intern(Interner *interner, const char *bytes, Size length)
{
	int32 id = interner_find(interner, bytes, length);

	return likely(id >= 0) ? id : interner_insert(interner, bytes, length);
}
