/* The rules that link events, and their text form: host+qid=host+queued_as:gap. */
#pragma once

#include "lib/stringinfo.h"

#include "base/interner.h"

#define MAX_RULES 1000
#define MAX_RULE_FIELDS 1000

/* Where a value that is used again starts a new conversation. */
typedef enum Cut
{
	CUT_NEVER,
	CUT_GAP,
	CUT_BIRTH,
} Cut;

/* A value is the contents of `width` fields. It may travel under several such sets of names. */
typedef struct Rule
{
	int32 width;
	int32 path_count; /* a multiple of the width */
	char **paths;
	Cut cut;
	bool skips_hubs;
} Rule;

typedef struct Keys
{
	int32 count;
	Rule *rules;
} Keys;

extern Rule rule_parse(const char *spelling);
extern char *rule_spelling(const Rule *rule);
extern char **keys_spelling(const Keys *keys);

/* As the literal of a text[], for messages. */
extern char *keys_text(Keys keys);

/* Adds the paths that the keys name. */
extern void keys_add_paths(const Keys *keys, Interner *paths);

/* The one spelling that a field's path has in a Log. */
extern char *path_parse(const char *spelling);

/* Adds a step to a path, in quotes if it needs them. */
extern void path_append(StringInfo path, const char *name, int length);
