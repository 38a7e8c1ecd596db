/* Writing a header as a pattern, with a field for each column. */
#include "base/base.h"

#include "syntax/learn/field_names.h"
#include "syntax/learn/header.h"
#include "syntax/syntax.h"

typedef struct HeaderWriter
{
	StringInfoData out;
	Interner *names;
	const char *separator; /* a class */
} HeaderWriter;

static bool
is_bracketed(const HeaderColumn *column)
{
	return column->landmark != 0 && (column->common_traits & TRAIT_BRACKETS);
}

static bool
is_time(const HeaderColumn *column)
{
	return column->usual_traits & (TRAIT_CLOCK | TRAIT_DATE);
}

static bool
is_plain_time(const Header *header, int number)
{
	return number >= 0 && number < header->count && is_time(&header->columns[number]) &&
		   !(header->columns[number].seen_traits & (TRAIT_BRACKETS | TRAIT_PARENTHESES)) &&
		   header->columns[number].optional_count == 0;
}

static char *
claim(HeaderWriter *writer, const char *name)
{
	return claim_field_name(writer->names, name);
}

static char *
name_of(HeaderWriter *writer, const HeaderColumn *column, int number)
{
	int traits = column->usual_traits;

	if (column->key.length > 0)
		return claim(writer, field_name(column->key, true));
	if (traits & TRAIT_CLOCK)
		return claim(writer, "time");
	if (traits & TRAIT_DATE)
		return claim(writer, "date");
	if (traits & TRAIT_LEVEL)
		return claim(writer, "level");
	if ((traits & TRAIT_PROCESS) && (traits & TRAIT_BRACKETS))
		return claim(writer, "pid");
	if ((traits & (TRAIT_TAG | TRAIT_JOINED)) && !(traits & TRAIT_NUMERIC))
		return claim(writer, "component");
	return claim(writer, psprintf("column%d", number + 1));
}

static void
write_brackets(HeaderWriter *writer, const HeaderColumn *column, int number)
{
	appendStringInfoString(&writer->out, "\\[");
	if (column->id_prefix.length > 0)
		appendStringInfo(&writer->out, "(?:(?<%s>%.*s[-_][^\\s\\[\\]]*+) ?)?",
						 claim(writer, field_name(column->id_prefix, false)),
						 column->id_prefix.length, column->id_prefix.bytes);
	appendStringInfo(&writer->out, "%%{BRACKETED:%s}\\]:?", name_of(writer, column, number));
}

static void
write_tag(HeaderWriter *writer, const HeaderColumn *column, int number)
{
	appendStringInfo(&writer->out, "%%{TAG:%s}", name_of(writer, column, number));
	if (column->seen_traits & TRAIT_PROCESS)
		appendStringInfo(&writer->out, "(?:\\[(?<%s>\\d+)\\])?", claim(writer, "pid"));
	appendStringInfoString(&writer->out, "%{COLON}");
}

static const char *
plain_pattern(const HeaderColumn *column)
{
	if (column->landmark & TRAIT_LEVEL)
		return "LETTERS";
	if (!(column->common_traits & TRAIT_NUMERIC) || !(column->landmark || is_time(column)))
		return "COLUMN";
	return (column->common_traits & TRAIT_CLOCK) && (column->common_traits & TRAIT_COLON)
			   ? "CLOCK"
			   : "NUMERIC";
}

static void
write_column(HeaderWriter *writer, const HeaderColumn *column, int number)
{
	StringInfo out = &writer->out;

	for (int i = 0; i < column->optional_count; i++)
		appendStringInfo(out, "(?:%%{CELL:%s}%s*", claim(writer, "extra"), writer->separator);
	for (int i = 0; i < column->optional_count; i++)
		appendStringInfoString(out, ")?"
									"?");
	if (is_bracketed(column))
		write_brackets(writer, column, number);
	else if (column->landmark == TRAIT_DASH &&
			 !(column->seen_traits & (TRAIT_BRACKETS | TRAIT_PARENTHESES)))
		appendStringInfoString(out, "%{DASH}");
	else if (column->landmark != 0 && (column->common_traits & TRAIT_TAG) && !is_time(column))
		write_tag(writer, column, number);
	else if (column->seen_traits & (TRAIT_BRACKETS | TRAIT_PARENTHESES))
		appendStringInfo(out, "%%{CELL:%s}", name_of(writer, column, number));
	else if (column->key.length > 0)
	{
		append_escaped(out, column->key.bytes, column->key.length);
		appendStringInfo(out, "=%%{COLUMN:%s}?", name_of(writer, column, number));
	}
	else
		appendStringInfo(out, "%%{%s:%s}", plain_pattern(column), name_of(writer, column, number));
}

/* A date and a time in several columns are one field. Returns the last of them. */
static int
write_time(HeaderWriter *writer, const Header *header, int first)
{
	int last = first;

	appendStringInfo(&writer->out, "(?<%s>", claim(writer, "time"));
	for (;; last++)
	{
		appendStringInfo(&writer->out, "%%{%s}", plain_pattern(&header->columns[last]));
		if (!is_plain_time(header, last + 1))
			break;
		appendStringInfo(&writer->out, "%s+", writer->separator);
	}
	appendStringInfoChar(&writer->out, ')');
	return last;
}

static bool
begins_time(const Header *header, int number)
{
	for (; is_plain_time(header, number); number++)
		if (header->columns[number].usual_traits & TRAIT_CLOCK)
			return true;
	return false;
}

static char *
write_cells(HeaderWriter *writer, const Header *header)
{
	const char *delimiter = header->delimiter == '\t' ? "\\t" : psprintf("%c", header->delimiter);

	for (int i = 0; i < header->count; i++)
	{
		const HeaderColumn *column = &header->columns[i];

		if (column->landmark == TRAIT_CLOCK)
			appendStringInfo(&writer->out, "(?=[^%s\\d]*+\\d)", delimiter);
		appendStringInfo(&writer->out, "(?<%s>[^%s\\n]*?) *[%s] *", name_of(writer, column, i),
						 delimiter, delimiter);
	}
	return writer->out.data;
}

char *
header_pattern(const Header *header)
{
	HeaderWriter writer = {.names = interner_create(), .separator = " "};

	initStringInfo(&writer.out);
	appendStringInfoString(&writer.out, "\\s*");
	if (header->delimiter != SPACES)
		return write_cells(&writer, header);
	for (int i = 0; i < header->count; i++)
		if (header->columns[i].seen_traits & TRAIT_DELIMITED)
			writer.separator = "[ \\t|]";
	for (int i = 0; i < header->count; i++)
	{
		if (begins_time(header, i))
			i = write_time(&writer, header, i);
		else
			write_column(&writer, &header->columns[i], i);

		bool may_touch =
			i == header->count - 1 || (header->columns[i].seen_traits & TRAIT_BRACKETS);

		appendStringInfo(&writer.out, "%s%s", writer.separator, may_touch ? "*" : "+");
	}
	return writer.out.data;
}
