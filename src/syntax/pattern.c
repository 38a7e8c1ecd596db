/* Parsing a pattern into items. A construct that may change how the rest reads voids it all. */
#include "base/base.h"

#include "mb/pg_wchar.h"

#include "base/memory.h"
#include "syntax/pattern.h"

#define DIGITS "0123456789"

typedef struct Parser
{
	const char *next;
	const char *end;
	bool gave_up;
} Parser;

static List *parse_alternatives(Parser *parser);

static bool
skip(Parser *parser, const char *text)
{
	if (*parser->next != *text || strncmp(parser->next, text, strlen(text)) != 0)
		return false;
	parser->next += strlen(text);
	return true;
}

static void
skip_past(Parser *parser, char sign)
{
	const char *found = strchr(parser->next, sign);

	if (found)
		parser->next = found + 1;
	else
		parser->gave_up = true;
}

static PatternItem *
item_create(ItemKind kind)
{
	PatternItem *item = palloc(sizeof(PatternItem));

	*item = (PatternItem){.kind = kind, .min = 1, .max = 1};
	return item;
}

static void
add_range(ByteClass *members, int first, int last)
{
	for (int byte = first; byte <= last; byte++)
		members->ascii[byte / 64] |= UINT64CONST(1) << byte % 64;
}

static void
invert(ByteClass *members)
{
	*members = (ByteClass){{~members->ascii[0], ~members->ascii[1]}, !members->has_others};
}

static PatternItem *
byte_item(uint8 byte)
{
	PatternItem *item = item_create(ITEM_BYTE);

	item->byte = byte;
	if (!IS_HIGHBIT_SET(byte))
		add_range(&item->members, byte, byte);
	return item;
}

/* `ranges` holds the first and the last byte of each. */
static PatternItem *
class_item(const char *ranges, bool is_inverted)
{
	PatternItem *item = item_create(ITEM_CLASS);

	for (; *ranges; ranges += 2)
		add_range(&item->members, ranges[0], ranges[1]);
	if (is_inverted)
		invert(&item->members);
	return item;
}

static PatternItem *
parse_hex(Parser *parser)
{
	char digits[3] = "";

	if (*parser->next == '{')
	{
		skip_past(parser, '}');
		return item_create(ITEM_OTHER);
	}
	for (int i = 0; i < 2 && isxdigit((uint8) *parser->next); i++)
		digits[i] = *parser->next++;

	long code = strtol(digits, NULL, 16);

	return code < HIGHBIT ? byte_item(code) : item_create(ITEM_OTHER);
}

static PatternItem *
parse_escape(Parser *parser)
{
	static const char controls[] = "nrtf", meanings[] = "\n\r\t\f";
	uint8 letter = *parser->next;

	if (!letter || IS_HIGHBIT_SET(letter) ||
		(isalnum(letter) && !strchr("dDsSwWnrtfxpPbBhHvVRXAzZea", letter)))
	{
		parser->gave_up = true;
		return item_create(ITEM_OTHER);
	}
	parser->next++;
	if (!isalnum(letter))
		return byte_item(letter);
	if (strchr(controls, letter))
		return byte_item(meanings[strchr(controls, letter) - controls]);
	if (strchr("dD", letter))
		return class_item("09", letter == 'D');
	if (strchr("sS", letter))
		return class_item("\t\r  ", letter == 'S');
	if (strchr("wW", letter))
		return class_item("09AZaz__", letter == 'W');
	if (letter == 'x')
		return parse_hex(parser);
	if (strchr("pP", letter))
		skip_past(parser, *parser->next == '{' ? '}' : *parser->next ? *parser->next : '}');
	return item_create(ITEM_OTHER);
}

static PatternItem *
parse_class_member(Parser *parser)
{
	if (skip(parser, "\\"))
		return parse_escape(parser);
	if (skip(parser, "[:"))
	{
		parser->next += strspn(parser->next, "^<>abcdefghijklmnopqrstuvwxyz");
		parser->gave_up |= !skip(parser, ":]");
	}
	else if (!*parser->next)
		parser->gave_up = true;
	else if (!IS_HIGHBIT_SET(*parser->next++))
		return byte_item(parser->next[-1]);
	return item_create(ITEM_OTHER);
}

static PatternItem *
parse_class(Parser *parser)
{
	PatternItem *item = item_create(ITEM_CLASS);
	bool is_inverted = skip(parser, "^");

	do
	{
		PatternItem *first = parse_class_member(parser);
		PatternItem *last = first;

		if (parser->next[0] == '-' && parser->next[1] != ']' && skip(parser, "-"))
			last = parse_class_member(parser);
		if (first->kind == ITEM_BYTE && last->kind == ITEM_BYTE)
			add_range(&item->members, first->byte, last->byte);
		else if (first->kind == ITEM_CLASS && first == last)
		{
			item->members.ascii[0] |= first->members.ascii[0];
			item->members.ascii[1] |= first->members.ascii[1];
			item->members.has_others |= first->members.has_others;
		}
		else
			item->kind = ITEM_OTHER;
		pfree(first);
	} while (!parser->gave_up && !skip(parser, "]"));
	if (is_inverted)
		invert(&item->members);
	return item;
}

static PatternItem *
parse_group(Parser *parser)
{
	PatternItem *item = item_create(ITEM_GROUP);

	if (skip(parser, "?=") || skip(parser, "?!") || skip(parser, "?<=") || skip(parser, "?<!") ||
		skip(parser, "?i:"))
		item->kind = ITEM_OTHER;
	else if (skip(parser, "?<") || skip(parser, "?P<"))
	{
		parser->gave_up |= *parser->next == '*';
		skip_past(parser, '>');
	}
	else if (skip(parser, "?>"))
		item->is_atomic = true;
	else if (!skip(parser, "?:"))
		parser->gave_up |= *parser->next == '?' || *parser->next == '*';
	item->alternatives = parse_alternatives(parser);
	parser->gave_up |= !skip(parser, ")");
	return item;
}

static List *
byte_items(const char *bytes, Size length)
{
	List *items = NIL;

	for (Size i = 0; i < length; i++)
	{
		CHECK_FOR_INTERRUPTS();
		items = lappend(items, byte_item(bytes[i]));
	}
	return items;
}

/* A character of several bytes is a group, so that a repeat applies to all of them. */
static PatternItem *
parse_character(Parser *parser)
{
	int length = Min(pg_encoding_mblen(GetDatabaseEncoding(), parser->next),
					 (int) (parser->end - parser->next));
	PatternItem *item = length == 1 ? byte_item(*parser->next) : item_create(ITEM_GROUP);

	if (length > 1)
		item->alternatives = list_make1(byte_items(parser->next, length));
	parser->next += length;
	return item;
}

static PatternItem *
parse_item(Parser *parser)
{
	if (skip(parser, "\\"))
		return parse_escape(parser);
	if (skip(parser, "["))
		return parse_class(parser);
	if (skip(parser, "("))
		return parse_group(parser);
	if (skip(parser, "."))
		return class_item("", true);
	if (skip(parser, "^"))
		return item_create(ITEM_START);
	if (skip(parser, "$"))
		return item_create(ITEM_END);
	return parse_character(parser);
}

static bool
parse_count(Parser *parser, PatternItem *item)
{
	const char *inside = parser->next + 1;
	Size length = *parser->next == '{' ? strspn(inside, DIGITS ", \t") : 0;
	char *after;

	if (length == 0 || inside[length] != '}')
		return false;
	item->min = item->max = (int32) strtol(inside, &after, 10);
	if (*after == ',')
		item->max = after[1] == '}' ? UNBOUNDED : (int32) strtol(after + 1, &after, 10);

	/* Releases of PCRE2 differ on forms such as {,3} and { 2 }. */
	parser->gave_up |= !isdigit((uint8) *inside) || strspn(inside, DIGITS ",") != length ||
					   (item->max != UNBOUNDED && *after != '}');
	parser->next = inside + length + 1;
	return true;
}

static void
parse_repeat(Parser *parser, PatternItem *item)
{
	char sign = *parser->next;

	if (skip(parser, "*") || skip(parser, "+") || skip(parser, "?"))
	{
		item->min = sign == '+';
		item->max = sign == '?' ? 1 : UNBOUNDED;
	}
	else if (!parse_count(parser, item))
		return;
	item->greed = skip(parser, "+") ? POSSESSIVE : skip(parser, "?") ? LAZY : GREEDY;
}

static bool
is_plain_group(const PatternItem *item)
{
	return item->kind == ITEM_GROUP && item->min == 1 && item->max == 1 && !item->is_atomic &&
		   item->greed != POSSESSIVE && list_length(item->alternatives) == 1;
}

static List *
parse_alternatives(Parser *parser)
{
	List *alternatives = NIL;

	check_stack_depth();
	do
	{
		List *items = NIL;

		while (!parser->gave_up && *parser->next && *parser->next != '|' && *parser->next != ')')
		{
			PatternItem *item = parse_item(parser);

			parse_repeat(parser, item);
			items = is_plain_group(item) ? list_concat(items, linitial(item->alternatives))
										 : lappend(items, item);
		}
		alternatives = lappend(alternatives, items);
	} while (!parser->gave_up && skip(parser, "|"));
	return alternatives;
}

Pattern
pattern_parse(const char *source)
{
	Parser parser = {.next = source, .end = source + strlen(source)};
	Pattern pattern = {.is_caseless = skip(&parser, "(?i)")};

	pattern.alternatives = parse_alternatives(&parser);
	if (parser.gave_up || *parser.next)
		pattern.alternatives = list_make1(list_make1(item_create(ITEM_OTHER)));
	return pattern;
}

Pattern
pattern_of_literal(const char *text)
{
	return (Pattern){.alternatives = list_make1(byte_items(text, strlen(text)))};
}
