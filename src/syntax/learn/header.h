/* Finding the columns that come before the message: time, host, level, thread and the like. */
#pragma once

#include "syntax/learn/columns.h"
#include "syntax/learn/samples.h"

typedef struct HeaderColumn
{
	Trait landmark;     /* what a line must have here, or 0 for anything */
	int optional_count; /* how many other columns may come before it */
	int common_traits;  /* of all lines */
	int usual_traits;   /* of most lines */
	int seen_traits;    /* of any line */
	Piece key;          /* that all lines have here, if not empty */
	Piece id_prefix;    /* with which most lines' brackets begin, if not empty */
} HeaderColumn;

typedef struct Header
{
	HeaderColumn columns[COLUMNS_READ];
	int count;
	char delimiter;
	int32 messages; /* how many kinds it leaves */
} Header;

/*
 * The header of the largest group of samples that begin alike. It has no columns if there is none.
 * `all_lines` also counts the lines of headers that were found before.
 */
extern Header find_header(const Sample *samples, int32 count, int64 all_lines);

extern char *header_pattern(const Header *header);
