/* Walking and building a text[] without a copy of each element. */
#pragma once

#include "utils/array.h"

typedef struct TextCursor
{
	const char *next;
	const bits8 *present; /* NULL when no element is NULL */
	int32 count;          /* elements, NULL ones included */
	int32 position;       /* of the current element, from 1 */
	const char *bytes;    /* the current element, with no zero byte after it */
	int32 length;
} TextCursor;

/* Refuses an array of several dimensions. */
extern TextCursor text_cursor(ArrayType *array);

/* Moves to the next element that is not NULL. */
static inline bool
text_cursor_next(TextCursor *cursor)
{
	while (cursor->position < cursor->count)
	{
		int32 index = cursor->position++;

		if (cursor->present && !(cursor->present[index / 8] & (1 << (index % 8))))
			continue;
		cursor->bytes = VARDATA_ANY(cursor->next);
		cursor->length = VARSIZE_ANY_EXHDR(cursor->next);
		cursor->next = (const char *) INTALIGN(cursor->bytes + cursor->length);
		return true;
	}
	return false;
}

/* strings[picks[0]], strings[picks[1]]..., or the first `count` strings if picks is NULL. */
extern ArrayType *text_array_build(char *const *strings, const int32 *picks, int64 count);
