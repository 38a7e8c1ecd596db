/* Lists of events as SQL arrays. */
#include "base/base.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"

#include "base/memory.h"
#include "model/event_array.h"

ArrayType *
event_array(const Events *events, const int32 *list, int32 count)
{
	Datum *values = alloc_zeroed(Datum, count);
	bool *nulls = alloc_array(bool, count);
	int lower_bound = 1;

	for (int32 i = 0; i < count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		nulls[i] = list[i] == BOUNDARY;
		if (!nulls[i])
			values[i] = CStringGetTextDatum(events->names[list[i]]);
	}
	return construct_md_array(values, nulls, 1, &count, &lower_bound, TEXTOID, -1, false,
							  TYPALIGN_INT);
}
