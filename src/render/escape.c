/* Escapes users' text for DOT, Mermaid and XML. */
#include "base/base.h"

#include "base/characters.h"
#include "render/escape.h"

#define REPLACEMENT_CHARACTER 0xFFFD
#define DELETE 0x7F

/* Graphviz refuses a string with 16 kB in one piece. */
#define DOT_PIECE_BYTES 2000

/* Mermaid writes its own entities with these two, and would decode the user's. */
#define PILCROW 0xB6
#define LIGATURE_FL 0xFB02

typedef struct Language
{
	/* Whether the ASCII character at `at` in `text` must be written as a number. */
	bool (*is_special)(const char *text, const char *at);
	const char *number_format;
	const char *line_feed;
	const char *backslash;
	const char *piece_break; /* is drawn as nothing */
} Language;

static bool
is_special_in_dot(const char *text pg_attribute_unused(), const char *at)
{
	return *at == '&' || *at == '"';
}

static bool
is_special_in_xml(const char *text pg_attribute_unused(), const char *at)
{
	return strchr("&<>\"'", *at) != NULL;
}

/* Mermaid reads labels as its own language, as Markdown and as HTML, so few signs are safe. */
static bool
is_special_in_mermaid(const char *text, const char *at)
{
	static const char keyword[] = "direction"; /* with "TB", it is obeyed even between quotes */
	const Size length = strlen(keyword);

	if (*at <= ' ')
		return (Size) (at - text) >= length && pg_strncasecmp(at - length, keyword, length) == 0;
	if (*at == '.' || *at == '+')
		return at[1] != '\0' && !isdigit((unsigned char) at[1]);
	if (*at == '%')
		return at[1] == '%';
	return !isalnum((unsigned char) *at) && !strchr(",!?=/'", *at);
}

static const Language dot_label = {is_special_in_dot, "&#%u;", "\\n", "\\\\", "\\\n"};
static const Language dot_tooltip = {is_special_in_dot, "&#%u;", "&#10;", "\\\\\\\\", "\\\n"};
static const Language mermaid = {is_special_in_mermaid, "#%u;", "<br>", "#92;", ""};
static const Language xml = {is_special_in_xml, "&#%u;", "&#10;", "\\", ""};

static void
append_ascii(StringInfo out, const Language *language, const char *text, const char *at)
{
	char c = *at < ' ' || *at == DELETE ? ' ' : *at;

	if (*at == '\n')
		appendStringInfoString(out, language->line_feed);
	else if (c == '\\')
		appendStringInfoString(out, language->backslash);
	else if (language->is_special(text, at))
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
	else if (is_utf8 && size > 1 && code != PILCROW && code != LIGATURE_FL)
		appendBinaryStringInfo(out, character, size);
	else
		appendStringInfo(out, language->number_format, code);
}

static void
append_escaped(StringInfo out, const Language *language, const char *text)
{
	int piece_start = out->len;

	for (const char *at = text; *at; at += character_size(at))
	{
		if (IS_HIGHBIT_SET(*at))
			append_wide(out, language, at, character_size(at));
		else
			append_ascii(out, language, text, at);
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
