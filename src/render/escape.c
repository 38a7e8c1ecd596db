/* Escapes users' text for DOT, Mermaid and XML. */
#include "base/base.h"

#include "base/characters.h"
#include "render/escape.h"

#define REPLACEMENT_CHARACTER 0xFFFD
#define DELETE 0x7F

/* Graphviz refuses a string with 16 kB in one piece. */
#define DOT_PIECE_BYTES 2000

typedef struct Language
{
	const char *special; /* written as numbers; NULL for all but PLAIN and letters and digits */
	const char *number_format;
	const char *line_feed;
	const char *backslash;
	const char *piece_break; /* is drawn as nothing */
} Language;

/* The signs that mean nothing in any place of a Mermaid diagram that holds text. */
#define PLAIN " ,.!?+=/'"

static const Language dot_label = {"&\"", "&#%u;", "\\n", "\\\\", "\\\n"};
static const Language dot_tooltip = {"&\"", "&#%u;", "&#10;", "\\\\\\\\", "\\\n"};
static const Language mermaid = {NULL, "#%u;", "<br>", "#92;", ""};
static const Language xml = {"&<>\"'", "&#%u;", "&#10;", "\\", ""};

static bool
is_special(const Language *language, char c)
{
	if (language->special)
		return strchr(language->special, c) != NULL;
	return !isalnum((unsigned char) c) && !strchr(PLAIN, c);
}

static void
append_ascii(StringInfo out, const Language *language, char c)
{
	if (c == '\n')
		appendStringInfoString(out, language->line_feed);
	else if (c == '\\')
		appendStringInfoString(out, language->backslash);
	else if (c < ' ' || c == DELETE)
		appendStringInfoChar(out, ' ');
	else if (is_special(language, c))
		appendStringInfo(out, language->number_format, c);
	else
		appendStringInfoChar(out, c);
}

/* Renderers read UTF-8, so a character of any other encoding is written as its number. */
static void
append_wide(StringInfo out, const Language *language, const char *character, int size)
{
	bool is_utf8 = GetDatabaseEncoding() == PG_UTF8 || GetDatabaseEncoding() == PG_SQL_ASCII;
	pg_wchar code = REPLACEMENT_CHARACTER;

	if (!is_utf8)
		code = utf8_to_unicode((const unsigned char *) pg_server_to_any(character, size, PG_UTF8));
	else if (size > 1)
		code = utf8_to_unicode((const unsigned char *) character);

	if (code == 0xFFFE || code == 0xFFFF) /* XML allows neither. */
		appendStringInfo(out, language->number_format, REPLACEMENT_CHARACTER);
	else if (is_utf8 && size > 1)
		appendBinaryStringInfo(out, character, size);
	else
		appendStringInfo(out, language->number_format, code);
}

static void
append_escaped(StringInfo out, const Language *language, const char *text)
{
	for (int piece_start = out->len; *text;)
	{
		int size = character_size(text);

		if (IS_HIGHBIT_SET(*text))
			append_wide(out, language, text, size);
		else
			append_ascii(out, language, *text);
		text += size;
		if (out->len - piece_start > DOT_PIECE_BYTES)
		{
			CHECK_FOR_INTERRUPTS();
			appendStringInfoString(out, language->piece_break);
			piece_start = out->len;
		}
	}
}

void
append_dot_text(StringInfo out, const char *text)
{
	append_escaped(out, &dot_label, text);
}

void
append_dot_tooltip(StringInfo out, const char *text)
{
	append_escaped(out, &dot_tooltip, text);
}

void
append_mermaid_text(StringInfo out, const char *text)
{
	/* Mermaid has no empty label. */
	if (text[strspn(text, " \t\r")] == '\0')
		appendStringInfoString(out, "#32;");
	else
		append_escaped(out, &mermaid, text);
}

void
append_xml_text(StringInfo out, const char *text)
{
	append_escaped(out, &xml, text);
}
