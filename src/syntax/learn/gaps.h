/* What the messages of a cluster have between one word of their template and the next. */
#pragma once

#include "syntax/learn/clusters.h"

/* A gap with more values than this is one list of them. */
#define VALUES_PER_GAP 8

typedef struct Punctuation
{
	Piece text;  /* in the commonest message */
	bool varies; /* in more than its amount of white space */
	bool may_be_empty;
	bool has_odd_space; /* other than single spaces */
} Punctuation;

typedef struct GapValue
{
	Piece id_prefix; /* that all messages have here, if not empty */
	bool is_keyed;
	bool is_quoted;
	bool may_be_empty;
	bool is_numeric; /* in every message */
} GapValue;

typedef struct Gap
{
	Piece word_before;   /* empty in the first gap */
	int32 value_count;   /* in the commonest message */
	bool is_regular;     /* all messages have as many values, with the same punctuation between */
	bool has_words;      /* a value after the first may be a plain word, or any is quoted */
	bool has_aside;      /* some messages have values here, and some none */
	bool is_open;        /* anything may follow */
	Punctuation leading; /* all of it, if there are no values */
	Punctuation trailing;
	GapValue values[VALUES_PER_GAP];
	Punctuation between[VALUES_PER_GAP]; /* after each value but the last */
} Gap;

/* One gap more than the template has words. */
extern Gap *find_gaps(const Cluster *cluster, int32 *count);
