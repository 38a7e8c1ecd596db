/* Lists items by a small whole key: a counting sort. */
#include "base/base.h"

#include "base/groups.h"
#include "base/memory.h"

Groups
group_by_key(int32 count, const int32 *keys, Size stride, int32 key_count)
{
	Groups groups = {alloc_zeroed(int32, key_count + 1), alloc_array(int32, count)};
	Size step = stride / sizeof(int32);

	for (int32 item = 0; item < count; item++)
		groups.start[keys[item * step]]++;
	for (int32 key = 1; key <= key_count; key++)
		groups.start[key] += groups.start[key - 1];
	for (int32 item = count - 1; item >= 0; item--)
	{
		CHECK_FOR_INTERRUPTS();
		groups.items[--groups.start[keys[item * step]]] = item;
	}
	return groups;
}
