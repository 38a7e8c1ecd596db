/*
 * Hashing and comparing short byte strings inline. These run once or twice for every log row,
 * where a call to hash_bytes or memcmp would cost more than the rest of the work.
 */
#pragma once

static inline uint64
load64(const char *bytes)
{
	uint64 word;

	memcpy(&word, bytes, sizeof(word));
	return word;
}

static inline uint32
load32(const char *bytes)
{
	uint32 word;

	memcpy(&word, bytes, sizeof(word));
	return word;
}

/* All of a string of up to 8 bytes in one word, or the last 8 of a longer one. */
static inline uint64
load_tail(const char *bytes, Size length)
{
	const uint8 *small = (const uint8 *) bytes;

	if (length >= 8)
		return load64(bytes + length - 8);
	if (length >= 4)
		return (uint64) load32(bytes) << 32 | load32(bytes + length - 4);
	return length ? (uint32) small[0] << 16 | (uint32) small[length / 2] << 8 | small[length - 1]
				  : 0;
}

static inline uint64
hash_word(uint64 word)
{
	uint128 product =
		(uint128) (word ^ UINT64CONST(0x2545F4914F6CDD1D)) * UINT64CONST(0x9E3779B97F4A7C15);

	return (uint64) (product >> 64) ^ (uint64) product;
}

static inline uint64
hash_string(const char *bytes, Size length)
{
	uint64 hash = length * UINT64CONST(0xD6E8FEB86659FD93);

	for (Size i = 0; i + 8 < length; i += 8)
		hash = hash_word(hash ^ load64(bytes + i));
	return hash_word(hash ^ load_tail(bytes, length));
}

static inline bool
bytes_equal(const char *a, const char *b, Size length)
{
	for (Size i = 0; i + 8 < length; i += 8)
		if (load64(a + i) != load64(b + i))
			return false;
	return load_tail(a, length) == load_tail(b, length);
}
