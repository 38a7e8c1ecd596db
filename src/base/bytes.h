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

/* Multiplies two words, and folds the product's halves together. */
static inline uint64
fold_product(uint64 a, uint64 b)
{
	uint128 product =
		(uint128) (a ^ UINT64CONST(0x2545F4914F6CDD1D)) * (b ^ UINT64CONST(0x9E3779B97F4A7C15));

	return (uint64) (product >> 64) ^ (uint64) product;
}

static inline uint64
hash_word(uint64 word)
{
	return fold_product(word, 0);
}

/*
 * Strings of 8 bytes or more go by blocks of four words. In the last block the words overlap, so
 * that the usual lengths all take one path, and the processor has no loop count to guess.
 */
#define HASH_BLOCK_BYTES 32

static inline uint64
block_word(const char *block, Size length, Size number)
{
	return load64(block + Min(number * 8, length - 8));
}

static pg_attribute_always_inline uint64
hash_block(const char *block, Size length, uint64 hash)
{
	return fold_product(load64(block) + hash, block_word(block, length, 1)) +
		   fold_product(block_word(block, length, 2) - hash, ~block_word(block, length, 3));
}

static pg_attribute_always_inline uint64
hash_string(const char *bytes, Size length)
{
	uint64 hash = length * UINT64CONST(0xD6E8FEB86659FD93);

	if (length < 8)
		return hash_word(hash ^ load_tail(bytes, length));
	for (Size i = 0; i + HASH_BLOCK_BYTES < length; i += HASH_BLOCK_BYTES)
		hash = hash_block(bytes + i, HASH_BLOCK_BYTES, hash);

	Size last = Min(length, HASH_BLOCK_BYTES);

	return hash_block(bytes + length - last, last, hash);
}

static pg_attribute_always_inline bool
bytes_equal(const char *a, const char *b, Size length)
{
	if (length < 8)
		return load_tail(a, length) == load_tail(b, length);
	if (length > HASH_BLOCK_BYTES)
		return memcmp(a, b, length) == 0;
	return ((load64(a) ^ load64(b)) | (block_word(a, length, 1) ^ block_word(b, length, 1)) |
			(block_word(a, length, 2) ^ block_word(b, length, 2)) |
			(load64(a + length - 8) ^ load64(b + length - 8))) == 0;
}
