/* Binary search, on a condition written in place. */
#pragma once

/*
 * The least `place` from `first` up to `end` at which the condition holds, or `end`. Once it holds,
 * it must hold at every later place.
 */
#define first_where(place, first, end, condition)                                                  \
	({                                                                                             \
		int32 search_low = (first);                                                                \
		for (int32 search_high = (end); search_low < search_high;)                                 \
		{                                                                                          \
			const int32 place = search_low + (search_high - search_low) / 2;                       \
			if (condition)                                                                         \
				search_high = (place);                                                             \
			else                                                                                   \
				search_low = (place) + 1;                                                          \
		}                                                                                          \
		search_low;                                                                                \
	})
