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
