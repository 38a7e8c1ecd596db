/* Lists items by a small whole key, in linear time. */
#pragma once

/* The items with key k are items[start[k]] up to items[start[k + 1]], in rising order. */
typedef struct Groups
{
	int32 *start;
	int32 *items;
} Groups;

/* Groups the places in an array of structs by an int32 field, which is below `key_count`. */
#define group_by_field(array, count, field, key_count)                                             \
	group_by_key(count, (count) > 0 ? &(array)->field : NULL, sizeof(*(array)), key_count)

/* The key of item i is `stride` times i bytes after `keys`. */
extern Groups group_by_key(int32 count, const int32 *keys, Size stride, int32 key_count);
