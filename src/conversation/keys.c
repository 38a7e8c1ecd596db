/* Reads and writes the text form of rules. */
#include "base/base.h"

#include "parser/scansup.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"

#include "base/memory.h"
#include "base/text_array.h"
#include "conversation/keys.h"

#define HUB_MODE "hub"

static const char *const cut_modes[] = {
	[CUT_NEVER] = "plain", [CUT_GAP] = "gap", [CUT_BIRTH] = "birth"};

typedef struct Parser
{
	const char *whole;
	const char *next;
} Parser;

static inline bool
needs_quotes(char c)
{
	return (unsigned char) c <= ' ' || c == '.' || c == '=' || c == '+' || c == ':' || c == '"';
}

void
path_append(StringInfo path, const char *name, int length)
{
	bool quoted = length == 0;

	for (int i = 0; i < length; i++)
		quoted |= needs_quotes(name[i]);
	if (path->len > 0)
		appendStringInfoChar(path, '.');
	if (!quoted)
	{
		appendBinaryStringInfo(path, name, length);
		return;
	}
	appendStringInfoChar(path, '"');
	for (int i = 0; i < length; i++)
	{
		if (name[i] == '"')
			appendStringInfoChar(path, '"');
		appendStringInfoChar(path, name[i]);
	}
	appendStringInfoChar(path, '"');
}

static __attribute__((noreturn)) void
refuse(const Parser *parser, const char *reason)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("cannot read \"%s\": %s", parser->whole, reason),
			errhint("A field is written pid or http.request_id, and a rule also qid=queued_as, "
					"host+pid or pid:gap. Put other field names in double quotes."));
}

static bool
take(Parser *parser, char expected)
{
	while (scanner_isspace(*parser->next))
		parser->next++;
	if (*parser->next != expected)
		return false;
	parser->next++;
	return true;
}

static char *
take_name(Parser *parser)
{
	StringInfoData name;

	CHECK_FOR_INTERRUPTS();
	initStringInfo(&name);
	if (!take(parser, '"'))
	{
		while (!needs_quotes(*parser->next))
			appendStringInfoChar(&name, *parser->next++);
		if (name.len == 0)
			refuse(parser, "a name is missing");
		return name.data;
	}
	while (*parser->next != '"' || *++parser->next == '"')
	{
		if (*parser->next == '\0')
			refuse(parser, "a quote is not closed");
		appendStringInfoChar(&name, *parser->next++);
	}
	return name.data;
}

static char *
take_path(Parser *parser)
{
	StringInfoData path;

	initStringInfo(&path);
	do
	{
		char *name = take_name(parser);

		path_append(&path, name, (int) strlen(name));
		pfree(name);
	} while (take(parser, '.'));
	return path.data;
}

static void
take_mode(Parser *parser, Rule *rule)
{
	char *mode = take_name(parser);
	Cut cut = CUT_NEVER;

	if (strcmp(mode, HUB_MODE) == 0 && !rule->skips_hubs)
	{
		rule->skips_hubs = true;
		return;
	}
	while (cut <= CUT_BIRTH && strcmp(mode, cut_modes[cut]) != 0)
		cut++;
	if (cut > CUT_BIRTH || rule->cut != CUT_NEVER)
		refuse(parser, "the modes are one of plain, gap and birth, and hub");
	rule->cut = cut;
}

static void
take_end(Parser *parser)
{
	if (!take(parser, '\0'))
		refuse(parser, "text is left over");
}

char *
path_parse(const char *spelling)
{
	Parser parser = {spelling, spelling};
	char *path = take_path(&parser);

	take_end(&parser);
	return path;
}

Rule
rule_parse(const char *spelling)
{
	Parser parser = {spelling, spelling};
	Rule rule = {0};
	int64 capacity = 0;

	do
	{
		int32 before = rule.path_count;

		do
		{
			if (rule.path_count == MAX_RULE_FIELDS)
				ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("a rule names more than %d fields", MAX_RULE_FIELDS),
						errhint("Give the fields one name in the query."));
			grow_array(rule.paths, capacity, rule.path_count + 1);
			rule.paths[rule.path_count++] = take_path(&parser);
		} while (take(&parser, '+'));
		if (before > 0 && rule.path_count - before != rule.width)
			refuse(&parser, "the sides of = have different numbers of fields");
		rule.width = rule.path_count - before;
	} while (take(&parser, '='));
	while (take(&parser, ':'))
		take_mode(&parser, &rule);
	take_end(&parser);
	return rule;
}

char *
rule_spelling(const Rule *rule)
{
	StringInfoData out;

	initStringInfo(&out);
	for (int32 i = 0; i < rule->path_count; i++)
	{
		if (i > 0)
			appendStringInfoChar(&out, i % rule->width ? '+' : '=');
		appendStringInfoString(&out, rule->paths[i]);
	}
	if (rule->cut != CUT_NEVER)
		appendStringInfo(&out, ":%s", cut_modes[rule->cut]);
	if (rule->skips_hubs)
		appendStringInfoString(&out, ":" HUB_MODE);
	return out.data;
}

char **
keys_spelling(const Keys *keys)
{
	char **spellings = alloc_array(char *, keys->count);

	for (int32 i = 0; i < keys->count; i++)
		spellings[i] = rule_spelling(&keys->rules[i]);
	return spellings;
}

char *
keys_text(Keys keys)
{
	ArrayType *array = text_array_build(keys_spelling(&keys), NULL, keys.count);

	return quote_literal_cstr(OidOutputFunctionCall(F_ARRAY_OUT, PointerGetDatum(array)));
}

void
keys_add_paths(const Keys *keys, Interner *paths)
{
	for (const Rule *rule = keys->rules; rule < keys->rules + keys->count; rule++)
		for (int32 i = 0; i < rule->path_count; i++)
			intern(paths, rule->paths[i], strlen(rule->paths[i]));
}
