/* Reads the common part of PCRE2's grammar for literal text, and gives up on the rest. */
#include "base/base.h"

#include "lib/stringinfo.h"

#include "syntax/literals.h"

#define CASELESS "(?i)"

/* In a run of text, this stands for whatever is not one known byte. */
#define UNKNOWN '\1'

typedef struct Scanner
{
	const char *next;
	bool is_caseless;
	bool gave_up;
	StringInfoData text; /* of the alternative so far */
} Scanner;

static void scan_sequence(Scanner *scanner);

static bool
skip(Scanner *scanner, const char *text)
{
	if (strncmp(scanner->next, text, strlen(text)) != 0)
		return false;
	scanner->next += strlen(text);
	return true;
}

static void
skip_past(Scanner *scanner, char sign)
{
	const char *found = strchr(scanner->next, sign);

	if (found)
		scanner->next = found + 1;
	else
		scanner->gave_up = true;
}

static void
forget_since(Scanner *scanner, int length)
{
	scanner->text.len = length;
	appendStringInfoChar(&scanner->text, UNKNOWN);
}

static void
scan_character(Scanner *scanner)
{
	char byte = *scanner->next++;

	/* Without case, k and s also match signs outside ASCII. */
	if (scanner->is_caseless && (IS_HIGHBIT_SET(byte) || strchr("kKsS", byte)))
		byte = UNKNOWN;
	appendStringInfoChar(&scanner->text, byte);
}

static void
scan_escape(Scanner *scanner)
{
	char letter = *scanner->next;

	if (letter && !IS_HIGHBIT_SET(letter) && !isalnum((uint8) letter))
	{
		scan_character(scanner);
		return;
	}
	if (!letter || !strchr("dDsSwWbBhHvVRXAzZnrtfeaxpP", letter))
	{
		scanner->gave_up = true;
		return;
	}
	scanner->next++;
	if (strchr("xpP", letter) && *scanner->next == '{')
		skip_past(scanner, '}');
	else if (letter == 'x')
		scanner->next += Min(2, strspn(scanner->next, "0123456789abcdefABCDEF"));
	else if (strchr("pP", letter) && *scanner->next)
		scanner->next++;
	appendStringInfoChar(&scanner->text, UNKNOWN);
}

static void
scan_class(Scanner *scanner)
{
	skip(scanner, "^");
	skip(scanner, "]");
	while (!scanner->gave_up && !skip(scanner, "]"))
	{
		if (skip(scanner, "[:"))
		{
			scanner->next += strspn(scanner->next, "^abcdefghijklmnopqrstuvwxyz");
			scanner->gave_up = !skip(scanner, ":]");
		}
		else if (skip(scanner, "\\") ? strchr("QEc", *scanner->next) != NULL : !*scanner->next)
			scanner->gave_up = true;
		else
			scanner->next++;
	}
	appendStringInfoChar(&scanner->text, UNKNOWN);
}

/* Steps into a group. Returns whether the match holds the text that is in it. */
static bool
scan_group_opening(Scanner *scanner)
{
	if (skip(scanner, "?=") || skip(scanner, "?!") || skip(scanner, "?<=") ||
		skip(scanner, "?<!") || skip(scanner, "?i:"))
		return false;
	if (skip(scanner, "?<") || skip(scanner, "?P<"))
	{
		scanner->gave_up = *scanner->next == '*';
		skip_past(scanner, '>');
	}
	else if (!skip(scanner, "?:") && !skip(scanner, "?>"))
		scanner->gave_up = *scanner->next == '?' || *scanner->next == '*';
	return true;
}

static void
scan_group(Scanner *scanner)
{
	int start = scanner->text.len;
	bool is_required = scan_group_opening(scanner);

	scan_sequence(scanner);
	while (!scanner->gave_up && skip(scanner, "|"))
	{
		is_required = false;
		scan_sequence(scanner);
	}
	scanner->gave_up |= !skip(scanner, ")");
	if (!is_required)
		forget_since(scanner, start);
}

static void
scan_item(Scanner *scanner)
{
	if (skip(scanner, "\\"))
		scan_escape(scanner);
	else if (skip(scanner, "["))
		scan_class(scanner);
	else if (skip(scanner, "("))
		scan_group(scanner);
	else if (skip(scanner, ".") || skip(scanner, "^") || skip(scanner, "$"))
		appendStringInfoChar(&scanner->text, UNKNOWN);
	else
	{
		/* A repeat after text outside ASCII is taken to apply to all of it. */
		do
			scan_character(scanner);
		while (IS_HIGHBIT_SET(scanner->next[-1]) && IS_HIGHBIT_SET(*scanner->next));
	}
}

/* Anything that some release of PCRE2 reads as a count, such as {2,} or { ,3}. */
static bool
skip_count(Scanner *scanner)
{
	if (*scanner->next != '{')
		return false;

	const char *end = scanner->next + 1 + strspn(scanner->next + 1, "0123456789, \t");

	if (*end == '}')
		scanner->next = end + 1;
	return *end == '}';
}

static void
scan_sequence(Scanner *scanner)
{
	check_stack_depth();
	while (!scanner->gave_up && !strchr("|)", *scanner->next))
	{
		int start = scanner->text.len;

		scan_item(scanner);
		if (skip(scanner, "+"))
			appendStringInfoChar(&scanner->text, UNKNOWN);
		else if (skip(scanner, "*") || skip(scanner, "?") || skip_count(scanner))
			forget_since(scanner, start);
		else
			continue;
		if (!skip(scanner, "+"))
			skip(scanner, "?");
	}
}

static List *
known_runs(const char *text)
{
	const char unknown[] = {UNKNOWN, '\0'};
	List *runs = NIL;

	while (*(text += strspn(text, unknown)))
	{
		Size length = strcspn(text, unknown);

		runs = lappend(runs, pnstrdup(text, length));
		text += length;
	}
	return runs;
}

Literals
literals_of(const char *pattern)
{
	Scanner scanner = {.next = pattern};
	Literals literals = {.prefix = ""};

	initStringInfo(&scanner.text);
	scanner.is_caseless = skip(&scanner, CASELESS);

	bool is_anchored = skip(&scanner, "^");

	do
	{
		resetStringInfo(&scanner.text);
		scan_sequence(&scanner);
		if (scanner.gave_up)
			return (Literals){.prefix = ""};
		literals.alternatives = lappend(literals.alternatives, known_runs(scanner.text.data));
	} while (skip(&scanner, "|"));

	if (list_length(literals.alternatives) == 1)
	{
		literals.is_anchored = is_anchored;
		if (!scanner.is_caseless && scanner.text.len > 0 && scanner.text.data[0] != UNKNOWN)
			literals.prefix = linitial((List *) linitial(literals.alternatives));
	}
	pfree(scanner.text.data);
	return literals;
}
