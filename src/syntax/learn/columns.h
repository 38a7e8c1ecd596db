/* Cutting the start of a line into columns, and telling what each looks like. */
#pragma once

#include "syntax/pairs.h"

/* A header has no more. */
#define COLUMNS_READ 24

typedef enum Trait
{
	TRAIT_CLOCK = 1 << 0,        /* a time of day, or seconds since 1970 */
	TRAIT_DATE = 1 << 1,         /* or a part of one */
	TRAIT_LEVEL = 1 << 2,        /* INFO, [warn], E */
	TRAIT_PROCESS = 1 << 3,      /* sshd[24200]: or [24200] */
	TRAIT_DELIMITED = 1 << 4,    /* a bar or a tab follows */
	TRAIT_BRACKETS = 1 << 5,     /* it is all in square brackets, spaces included */
	TRAIT_DASH = 1 << 6,         /* only punctuation */
	TRAIT_TAG = 1 << 7,          /* it ends with a colon */
	TRAIT_NUMERIC = 1 << 8,      /* a digit, and no word */
	TRAIT_JOINED = 1 << 9,       /* words with punctuation inside, as in a class name */
	TRAIT_KEYED = 1 << 10,       /* key=value */
	TRAIT_COLON = 1 << 11,       /* it has one between digits */
	TRAIT_PARENTHESES = 1 << 12, /* it is all in them, spaces included */
	TRAIT_WORDS = 1 << 13,       /* it has a word */
} Trait;

typedef struct Column
{
	int32 start;
	int32 end;
	uint32 words; /* a hash of its words, without its values */
	uint16 traits;
	uint16 words_after; /* how many the rest of the line has */
	uint64 rest;        /* a hash of those */
} Column;

typedef struct Row
{
	Piece line;
	int64 count;
	Column *columns;
	int16 column_count;
	int16 next; /* the first column that the header has not taken */
} Row;

/* With a delimiter, each column ends at one. With SPACES, at white space or a bar. */
#define SPACES ' '

extern Row row_of(Piece line, int64 count, char delimiter);
extern bool is_level(Piece word);

static inline Piece
column_text(const Row *row, int number)
{
	const Column *column = &row->columns[number];

	return (Piece){row->line.bytes + column->start, column->end - column->start};
}
