/* Integers in 7 bits a byte, low bits first. */
#pragma once

#include "lib/stringinfo.h"
#include "port/pg_bitutils.h"

#define VARINT_MAX_SIZE 10

static inline int
varint_size(uint64 value)
{
	return value < 0x80 ? 1 : pg_leftmost_one_pos64(value) / 7 + 1;
}

/* Returns the byte after the integer. */
static inline char *
varint_put(char *to, uint64 value)
{
	for (; value >= 0x80; value >>= 7)
		*to++ = (char) (value | 0x80);
	*to++ = (char) value;
	return to;
}

static inline void
varint_append(StringInfo to, uint64 value)
{
	if (to->maxlen - to->len <= VARINT_MAX_SIZE)
		enlargeStringInfo(to, VARINT_MAX_SIZE);
	to->len = (int) (varint_put(to->data + to->len, value) - to->data);
}

/* Reads an integer that is known to be whole, and steps past it. */
static inline uint64
varint_take(const char **from)
{
	const uint8 *byte = (const uint8 *) *from;
	uint64 value = *byte & 0x7F;

	for (int shift = 7; *byte++ & 0x80; shift += 7)
		value |= (uint64) (*byte & 0x7F) << shift;
	*from = (const char *) byte;
	return value;
}

/* Keeps integers near zero short, on either side of it. */
static inline uint64
zigzag(uint64 value)
{
	return value << 1 ^ -(value >> 63);
}

static inline uint64
unzigzag(uint64 value)
{
	return value >> 1 ^ -(value & 1);
}
