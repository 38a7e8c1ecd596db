#include "base/base.h"

#include "catalog/pg_type.h"
#include "utils/memutils.h"

#include "base/text_array.h"

TextCursor
text_cursor(ArrayType *array)
{
	if (ARR_NDIM(array) > 1)
		ereport(ERROR, errcode(ERRCODE_ARRAY_SUBSCRIPT_ERROR),
				errmsg("the array has %d dimensions", ARR_NDIM(array)),
				errhint("Give a flat array, such as ARRAY['a', 'b']."));
	return (TextCursor){.next = ARR_DATA_PTR(array),
						.present = ARR_NULLBITMAP(array),
						.count = ARR_NDIM(array) ? ARR_DIMS(array)[0] : 0};
}

ArrayType *
text_array_build(char *const *strings, const int32 *picks, int64 count)
{
	Size size = ARR_OVERHEAD_NONULLS(1);

	if (count == 0)
		return construct_empty_array(TEXTOID);
	for (int64 i = 0; i < count && size <= MaxAllocSize; i++)
		size += INTALIGN(VARHDRSZ + strlen(strings[picks ? picks[i] : i]));
	if (size > MaxAllocSize || count > (int64) MaxArraySize)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("an array of %lld names exceeds 1 GB", (long long) count),
				errhint("Cut the log into shorter traces."));

	ArrayType *array = palloc0(size);

	SET_VARSIZE(array, size);
	array->ndim = 1;
	array->elemtype = TEXTOID;
	ARR_DIMS(array)[0] = (int) count;
	ARR_LBOUND(array)[0] = 1;

	char *element = ARR_DATA_PTR(array);

	for (int64 i = 0; i < count; i++)
	{
		const char *string = strings[picks ? picks[i] : i];
		Size length = strlen(string);

		CHECK_FOR_INTERRUPTS();
		SET_VARSIZE(element, VARHDRSZ + length);
		memcpy(VARDATA(element), string, length);
		element += INTALIGN(VARHDRSZ + length);
	}
	return array;
}
