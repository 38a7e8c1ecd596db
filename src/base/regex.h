/*
 * PCRE2 for the server. A match can be cancelled, and one that cannot finish is an error, never
 * "no match". As with the ~ operator, a dot matches a newline and $ only the very end.
 * Patterns and subjects are valid text in the database's encoding; offsets count its bytes.
 */
#pragma once

typedef struct Regex Regex;

typedef enum RegexMode
{
	REGEX_ANYWHERE,
	REGEX_AT_START,
} RegexMode;

typedef struct RegexFault
{
	char message[128];
	int offset; /* in the pattern */
} RegexFault;

typedef struct Span
{
	int32 start;
	int32 end;
} Span;

/* Whether the pattern is valid. If not, `fault` says why. */
extern bool regex_check(const char *pattern, RegexFault *fault);

/*
 * The regex lives as long as the current memory context. A bad pattern is an error that begins
 * with `name`, which reads like "record_start". Both strings must outlive the regex.
 */
extern Regex *regex_compile(const char *pattern, RegexMode mode, const char *name);

/* Where the first match ends, or -1. */
extern int32 regex_match(Regex *regex, const char *subject, int32 length);

/* The named groups, in order of name. Several may share a name. */
extern int regex_group_count(const Regex *regex);
extern char *regex_group_name(const Regex *regex, int group);

/* Whether a named group took part in the regex's match. No other match may come in between. */
extern bool regex_group(const Regex *regex, int group, Span *span);

/* Marks the bytes that a match can begin with. False if it may be empty, or begin with any. */
extern bool regex_first_bytes(const char *pattern, bool possible[256]);
