/* The rules that are worth trying on a log. */
#pragma once

#include "conversation/links.h"

/* A set of candidates fits the bits of a uint64. */
#define MAX_CANDIDATES 64

typedef struct Candidate
{
	Rule rule; /* its paths are the log's own strings, so equal ones are one pointer */
	Links links;
	double cost;
	bool is_strong;
	double weight; /* the evidence for it, in bits */
} Candidate;

typedef struct Candidates
{
	int32 count;
	int64 capacity;
	Candidate *items;
} Candidates;

/* At most MAX_CANDIDATES, the weightiest first. */
extern Candidates find_candidates(const Log *log);
