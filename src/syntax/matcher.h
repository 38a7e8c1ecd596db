/* Finding a line's leaf in a syntax. A node is compiled when a line first reaches it. */
#pragma once

#include "base/regex.h"
#include "syntax/syntax.h"

typedef struct Matcher Matcher;

typedef struct Capture
{
	const char *name;
	Span span;
} Capture;

typedef struct Match
{
	const SyntaxNode *leaf; /* NULL if nothing matches */
	bool has_pairs;         /* of any node on the way to it */
	Capture *captures;      /* the named groups on the way, from the root down */
	int32 capture_count;
} Match;

/* A node that was tried, where it began, and where it ended, or -1 if it refused the line. */
typedef void (*ReportAttempt)(void *context, const SyntaxNode *node, int depth, Span span);

/* It allocates in the context that is current now, and the tree must last as long. */
extern Matcher *matcher_create(const SyntaxNode *root);

/* The same, as a value cache calls it. */
extern void *matcher_prepare(void *root);

/* NULL if nothing matches. */
extern const SyntaxNode *matcher_leaf(Matcher *matcher, const char *line, int32 length);

/* The leaf's name, or NULL. The text belongs to the matcher. */
extern const text *matcher_event(Matcher *matcher, const char *line, int32 length);

/* The result is valid until the matcher is next used. */
extern const Match *matcher_parse(Matcher *matcher, const char *line, int32 length);

/* Tries the nodes in order without any shortcut, and reports each. */
extern void matcher_explain(Matcher *matcher, const char *line, int32 length, ReportAttempt report,
							void *context);
