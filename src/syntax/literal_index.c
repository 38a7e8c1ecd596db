/*
 * Each alternative of a pattern is filed under one gram, four bytes of its literal text, chosen
 * so that few other patterns have it. A search looks up the gram at each position of the line.
 */
#include "base/base.h"

#include "port/pg_bitutils.h"

#include "base/intmap.h"
#include "base/memory.h"
#include "syntax/literal_index.h"

#define GRAM 4

/* Setting this bit makes both cases of a letter equal, and some signs too, which does no harm. */
#define FOLD 0x20
#define FOLD_GRAM 0x20202020

/* A sparse table lets nearly every position of a line through on one well-predicted test. */
#define BUCKETS_PER_PATTERN 128
#define MIN_BUCKET_BITS 12
#define MAX_BUCKET_BITS 20

typedef struct Entry
{
	const char *literal;
	int32 length;
	int32 gram_offset;
	int32 pattern;
	int32 next; /* with the same gram, or -1 */
} Entry;

struct LiteralIndex
{
	bool *is_used; /* by bucket */
	int shift;
	IntMap *grams;
	int32 *first_entry; /* by gram id, or -1 */
	Entry *entries;
	int32 entry_count;
	int64 entry_capacity;
	int32 words;
	uint64 *unindexed;
	uint64 *found;
};

static inline uint32
gram_at(const char *text)
{
	return load32(text) | FOLD_GRAM;
}

static inline uint32
bucket_of(uint32 gram, int shift)
{
	return gram * UINT32_C(0x9E3779B1) >> shift;
}

/* How often each gram occurs in the patterns, by its id in `grams`. */
static int32 *
count_grams(IntMap *grams, const Literals *patterns, int32 count)
{
	int32 *uses = NULL;
	int64 capacity = 0;
	ListCell *alternative, *run;

	grow_array(uses, capacity, 1);
	for (int32 pattern = 0; pattern < count; pattern++)
		foreach(alternative, patterns[pattern].alternatives)
			foreach(run, (List *) lfirst(alternative))
			{
				const char *literal = lfirst(run);

				CHECK_FOR_INTERRUPTS();
				for (int32 at = (int32) strlen(literal) - GRAM; at >= 0; at--)
				{
					int32 id = intmap_id(grams, gram_at(literal + at));

					grow_array(uses, capacity, id + 1);
					uses[id]++;
				}
			}
	return uses;
}

/* Files the runs of one alternative under their rarest gram. False if all are too short. */
static bool
add_alternative(LiteralIndex *index, const int32 *uses, List *runs, int32 pattern)
{
	Entry best = {0};
	int32 best_id = -1;
	ListCell *run;

	foreach(run, runs)
	{
		const char *literal = lfirst(run);
		int32 length = (int32) strlen(literal);

		for (int32 at = 0; at + GRAM <= length; at++)
		{
			int32 id = intmap_find(index->grams, gram_at(literal + at));

			if (best_id < 0 || uses[id] < uses[best_id] ||
				(uses[id] == uses[best_id] && length > best.length))
			{
				best = (Entry){literal, length, at, pattern, index->first_entry[id]};
				best_id = id;
			}
		}
	}
	if (best_id < 0)
		return false;
	grow_array(index->entries, index->entry_capacity, index->entry_count + 1);
	index->entries[index->entry_count] = best;
	index->first_entry[best_id] = index->entry_count++;
	index->is_used[bucket_of(gram_at(best.literal + best.gram_offset), index->shift)] = true;
	return true;
}

LiteralIndex *
literal_index_create(const Literals *patterns, int32 count)
{
	LiteralIndex *index = alloc_zeroed(LiteralIndex, 1);
	int bits = (int) pg_ceil_log2_32(count * BUCKETS_PER_PATTERN);

	bits = Min(Max(bits, MIN_BUCKET_BITS), MAX_BUCKET_BITS);
	index->is_used = alloc_zeroed(bool, 1 << bits);
	index->shift = 32 - bits;
	index->words = SET_WORDS(count);
	index->unindexed = alloc_zeroed(uint64, index->words);
	index->found = alloc_array(uint64, index->words);
	index->grams = intmap_create();

	int32 *uses = count_grams(index->grams, patterns, count);

	index->first_entry = alloc_array(int32, index->grams->count);
	memset(index->first_entry, -1, index->grams->count * sizeof(int32));
	for (int32 pattern = 0; pattern < count; pattern++)
	{
		bool is_indexed = patterns[pattern].alternatives != NIL;
		ListCell *alternative;

		CHECK_FOR_INTERRUPTS();
		foreach(alternative, patterns[pattern].alternatives)
			is_indexed = is_indexed && add_alternative(index, uses, lfirst(alternative), pattern);
		if (!is_indexed)
			set_add(index->unindexed, pattern);
	}
	pfree(uses);
	return index;
}

static bool
equal_folded(const char *a, const char *b, int32 length)
{
	for (int32 i = 0; i < length; i++)
		if ((a[i] | FOLD) != (b[i] | FOLD))
			return false;
	return true;
}

static pg_noinline void
check_position(LiteralIndex *index, const char *text, int32 length, int32 at)
{
	int32 id = intmap_find(index->grams, gram_at(text + at));

	CHECK_FOR_INTERRUPTS();
	for (int32 i = id < 0 ? -1 : index->first_entry[id]; i >= 0; i = index->entries[i].next)
	{
		const Entry *entry = &index->entries[i];
		int32 start = at - entry->gram_offset;

		if (start >= 0 && entry->length <= length - start &&
			equal_folded(text + start, entry->literal, entry->length))
			set_add(index->found, entry->pattern);
	}
}

const uint64 *
literal_index_search(LiteralIndex *index, const char *text, int32 length)
{
	const bool *is_used = index->is_used;
	int shift = index->shift;

	memcpy(index->found, index->unindexed, index->words * sizeof(uint64));
#pragma GCC unroll 4
	for (int32 at = 0; at <= length - GRAM; at++)
		if (unlikely(is_used[bucket_of(gram_at(text + at), shift)]))
			check_position(index, text, length, at);
	return index->found;
}
