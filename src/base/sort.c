#include "base/base.h"

#include "base/memory.h"
#include "base/sort.h"

#define ST_SORT sort_uint64
#define ST_ELEMENT_TYPE uint64
#define ST_COMPARE(a, b) COMPARE(*(a), *(b))
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE
#define ST_DEFINE
#include "lib/sort_template.h"

#define ST_SORT sort_int32
#define ST_ELEMENT_TYPE int32
#define ST_COMPARE(a, b) COMPARE(*(a), *(b))
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE
#define ST_DEFINE
#include "lib/sort_template.h"

#define RADIX_BITS 11
#define RADIX (1 << RADIX_BITS)

uint64 *
sort_by_high_half(uint64 *values, size_t count)
{
	if (count < RADIX)
	{
		sort_uint64(values, count);
		return values;
	}

	uint64 *sorted = alloc_array(uint64, count);

	for (int shift = 32; shift < 64; shift += RADIX_BITS)
	{
		size_t next[RADIX + 1] = {0};
		uint64 *spare = values;

		CHECK_FOR_INTERRUPTS();
		for (size_t i = 0; i < count; i++)
			next[(values[i] >> shift) % RADIX + 1]++;
		for (int digit = 0; digit < RADIX; digit++)
			next[digit + 1] += next[digit];
		for (size_t i = 0; i < count; i++)
			sorted[next[(values[i] >> shift) % RADIX]++] = values[i];
		values = sorted;
		sorted = spare;
	}
	pfree(sorted);
	return values;
}

typedef struct Comparison
{
	int (*compare)(int32 a, int32 b, void *context);
	void *context;
} Comparison;

static inline int
compare_numbers(int32 a, int32 b, const Comparison *comparison)
{
	int order = comparison->compare(a, b, comparison->context);

	return order ? order : COMPARE(a, b);
}

#define ST_SORT sort_numbers
#define ST_ELEMENT_TYPE int32
#define ST_COMPARE(a, b, comparison) compare_numbers(*(a), *(b), comparison)
#define ST_COMPARE_ARG_TYPE Comparison
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

int32 *
sorted_order(int32 count, int (*compare)(int32 a, int32 b, void *context), void *context)
{
	int32 *order = alloc_array(int32, count);

	for (int32 i = 0; i < count; i++)
		order[i] = i;
	sort_numbers(order, count, &(Comparison){compare, context});
	return order;
}
