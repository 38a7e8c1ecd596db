/* Replacing the grok names in a pattern. */
#include "base/base.h"

#include "syntax/grok.h"
#include "syntax/grok_names.h"

#define NAME_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

/* `%{2}` is a repeated percent sign. */
static bool
begins_name(const char *text)
{
	return text[0] == '%' && text[1] == '{' && text[2] >= 'A' && strchr(NAME_LETTERS, text[2]);
}

/* The length of the next piece that is copied as it is. */
static Size
plain_length(const char *text)
{
	if (text[0] != '\\' || text[1] == '\0')
		return 1;
	if (text[1] != 'Q')
		return 2;

	const char *end = strstr(text, "\\E");

	return end ? (Size) (end - text) : strlen(text);
}

static const char *
fail(RegexFault *fault, const char *message)
{
	strlcpy(fault->message, message, sizeof(fault->message));
	return NULL;
}

/* Expands the %{...} at `text`, and returns what follows it, or NULL. */
static const char *
expand_name(const char *text, StringInfo expanded, RegexFault *fault)
{
	const char *name = text + 2;
	const char *end = name + strspn(name, NAME_LETTERS);
	const char *definition = grok_definition(name, end - name);

	if (!definition)
		return fail(fault, psprintf("unknown grok name %.*s", (int) (end - name), name));
	if (*end == ':')
	{
		int length = (int) strspn(++end, NAME_LETTERS);

		if (length == 0 || length > MAX_FIELD_NAME)
			return fail(fault, "a field's name takes 1 to 32 letters, digits or underscores");
		appendStringInfo(expanded, "(?<%.*s>", length, end);
		end += length;

		/* Other tools take a type here. Fields are always text. */
		if (strncmp(end, ":int}", strlen(":int}")) == 0 ||
			strncmp(end, ":float}", strlen(":float}")) == 0)
			end = strchr(end, '}');
	}
	else
		appendStringInfoString(expanded, "(?:");
	if (*end != '}')
		return fail(fault, "expected %{NAME} or %{NAME:field}, in letters, digits and underscores");
	grok_expand(definition, expanded, fault);
	appendStringInfoChar(expanded, ')');
	return end + 1;
}

static const char *
expand_piece(const char *text, StringInfo expanded, RegexFault *fault)
{
	CHECK_FOR_INTERRUPTS();
	if (begins_name(text))
		return expand_name(text, expanded, fault);

	Size length = plain_length(text);

	appendBinaryStringInfo(expanded, text, (int) length);
	return text + length;
}

bool
grok_expand(const char *pattern, StringInfo expanded, RegexFault *fault)
{
	for (const char *next = pattern; *next;)
	{
		int offset = (int) (next - pattern);

		next = expanded->len <= MAX_PATTERN_BYTES
				   ? expand_piece(next, expanded, fault)
				   : fail(fault, psprintf("it is longer than %d bytes", MAX_PATTERN_BYTES));
		if (!next)
		{
			fault->offset = offset;
			return false;
		}
	}
	return true;
}

int
grok_source_offset(const char *pattern, int expanded_offset)
{
	StringInfoData expanded;
	RegexFault fault;
	const char *piece = pattern;

	initStringInfo(&expanded);
	while (*piece)
	{
		int before = expanded.len;
		const char *next = expand_piece(piece, &expanded, &fault);

		if (!next || expanded.len > expanded_offset)
			return (int) (piece - pattern) + (begins_name(piece) ? 0 : expanded_offset - before);
		piece = next;
	}
	return (int) (piece - pattern);
}
