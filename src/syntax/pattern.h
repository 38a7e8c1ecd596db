/*
 * The common part of PCRE2's grammar, as a tree. It serves only to spare PCRE2 work, so whatever
 * is in doubt becomes ITEM_OTHER.
 */
#pragma once

#include "nodes/pg_list.h"

#define UNBOUNDED PG_INT32_MAX

typedef enum ItemKind
{
	ITEM_BYTE,
	ITEM_CLASS,
	ITEM_GROUP,
	ITEM_START,
	ITEM_END,
	ITEM_OTHER,
} ItemKind;

typedef enum Greed
{
	GREEDY,
	LAZY,
	POSSESSIVE,
} Greed;

typedef struct ByteClass
{
	uint64 ascii[2];
	bool has_others; /* every character outside ASCII, or none */
} ByteClass;

typedef struct PatternItem
{
	ItemKind kind;
	int32 min; /* repeats */
	int32 max;
	Greed greed;
	uint8 byte;
	bool is_atomic;
	ByteClass members;  /* of a class, and of a byte in ASCII */
	List *alternatives; /* of a group: each a list of items */
} PatternItem;

typedef struct Pattern
{
	List *alternatives; /* each a list of items; plain groups are dissolved in it */
	bool is_caseless;
} Pattern;

/* The source is valid, and holds no grok names. */
extern Pattern pattern_parse(const char *source);
extern Pattern pattern_of_literal(const char *text);

static inline bool
class_has(const ByteClass *members, int byte)
{
	return byte >= HIGHBIT ? members->has_others : members->ascii[byte / 64] >> byte % 64 & 1;
}
