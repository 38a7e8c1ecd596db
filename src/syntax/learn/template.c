/* Writing out a template, gap by gap. */
#include "base/base.h"

#include "syntax/learn/template.h"
#include "syntax/syntax.h"

#define VALUE_MARK "<*>"
#define EMPTY_NAME "<empty>"

/* A name shows no more of a piece of punctuation. */
#define SIGNS_SHOWN 8

/* Past this many fields each gap is one, so that the pattern stays within PCRE2's size. */
#define DETAILED_FIELDS 32

static const char *const endings[] = {
	[AT_LINE_END] = "%{EOL}", [AT_QUOTE] = "\\s*(?:\"|$)", [AT_SPACE] = "(?!\\S)"};

/* What is left of a message that was cut short. */
static const char *const rests[] = {
	[AT_LINE_END] = "[^\\n]*", [AT_QUOTE] = "%{QUOTED}", [AT_SPACE] = "\\S*"};

typedef struct PatternWriter
{
	StringInfoData out;
	const Template *template;
	const Families *families;
	Interner *taken;
	const char *scope; /* begins the grok names that might run past a closing quote */
	int field_count;
} PatternWriter;

Template
template_of(const Cluster *cluster)
{
	Template template = {.lines = cluster->lines};

	template.gaps = find_gaps(cluster, &template.gap_count);
	return template;
}

static int
looseness(const Template *template)
{
	int sum = 0;

	for (const Gap *gap = template->gaps; gap < template->gaps + template->gap_count; gap++)
		sum += (gap->value_count > 0) + (gap->has_words && !gap->is_regular) + gap->is_open;
	return sum;
}

int
compare_templates(const Template *a, const Template *b)
{
	if (a->gap_count != b->gap_count)
		return COMPARE(b->gap_count, a->gap_count);
	if (looseness(a) != looseness(b))
		return COMPARE(looseness(a), looseness(b));
	return COMPARE(b->lines, a->lines);
}

void
note_ids(const Template *template, Families *families)
{
	for (const Gap *gap = template->gaps; gap < template->gaps + template->gap_count; gap++)
		if (gap->value_count > 0 && gap->values[0].id_prefix.length > 0)
			families_note(families, gap->values[0].id_prefix, gap->word_before, template->lines);
}

static void
show_punctuation(StringInfo name, Piece text)
{
	int shown = 0;

	for (int32 i = 0; i < text.length; i++)
	{
		bool is_blank = (uint8) text.bytes[i] <= ' ';

		if (is_blank ? name->len > 0 && name->data[name->len - 1] != ' ' : shown++ < SIGNS_SHOWN)
			appendStringInfoChar(name, is_blank ? ' ' : text.bytes[i]);
	}
}

/* Whether it only parts the items of a list. */
static bool
is_list_separator(Piece text)
{
	for (int32 i = 0; i < text.length; i++)
		if (!is_space(text.bytes[i]) && text.bytes[i] != ',')
			return false;
	return true;
}

static void
show_gap(StringInfo name, const Gap *gap)
{
	show_punctuation(name, gap->leading.text);
	if (gap->value_count == 0)
		return;
	appendStringInfoString(name, VALUE_MARK);
	for (int32 i = 0; gap->value_count <= VALUES_PER_GAP && i < gap->value_count - 1; i++)
		if (!is_list_separator(gap->between[i].text))
		{
			show_punctuation(name, gap->between[i].text);
			appendStringInfoString(name, VALUE_MARK);
		}
	show_punctuation(name, gap->trailing.text);
}

char *
template_name(const Template *template)
{
	StringInfo name = makeStringInfo();

	for (const Gap *gap = template->gaps; gap < template->gaps + template->gap_count; gap++)
	{
		appendBinaryStringInfo(name, gap->word_before.bytes, gap->word_before.length);
		show_gap(name, gap);
		if (gap->is_open && gap->value_count == 0)
			appendStringInfoString(name, " " VALUE_MARK);
	}
	return name->len > 0 ? name->data : EMPTY_NAME;
}

/* A value may be padded in lines to come, though it never was. */
static void
write_punctuation(PatternWriter *writer, const Punctuation *punctuation, bool precedes_value)
{
	StringInfo out = &writer->out;
	Piece text = punctuation->text;

	if (punctuation->varies)
	{
		appendStringInfo(out, "%%{%sGAP}%s", writer->scope, punctuation->may_be_empty ? "?" : "");
		return;
	}
	for (int32 i = 0; i < text.length; i++)
	{
		if (!is_space(text.bytes[i]))
			append_escaped(out, text.bytes + i, 1);
		else if (i == 0 || !is_space(text.bytes[i - 1]))
			appendStringInfoString(out, punctuation->has_odd_space               ? "\\s+"
										: precedes_value && i == text.length - 1 ? " +"
																				 : " ");
	}
}

/* Ids that stand side by side, as in "from node-1 to node-2", are told apart by their words. */
static bool
is_only_of_family(const Template *template, const Gap *own_gap, Piece prefix)
{
	for (const Gap *gap = template->gaps; gap < template->gaps + template->gap_count; gap++)
		if (gap != own_gap && gap->value_count > 0 &&
			pieces_equal(gap->values[0].id_prefix, prefix))
			return false;
	return true;
}

static char *
name_value(PatternWriter *writer, const Gap *gap, int32 number)
{
	const GapValue *value = &gap->values[number];
	bool is_of_family = !value->is_keyed && value->id_prefix.length > 0 &&
						is_only_of_family(writer->template, gap, value->id_prefix);

	writer->field_count++;
	return claim_field_name(writer->taken,
							is_of_family ? family_name(writer->families, value->id_prefix)
										 : field_name(gap->word_before, gap->values[0].is_keyed));
}

static const char *
value_pattern(const PatternWriter *writer, const Gap *gap, int32 number)
{
	const GapValue *value = &gap->values[number];
	const Punctuation *before = number == 0 ? &gap->leading : &gap->between[number - 1];

	if (value->is_quoted)
		return !before->varies && before->text.bytes[before->text.length - 1] == '"'
				   ? "QUOTED"
				   : psprintf("%sDATA", writer->scope);
	return value->may_be_empty || number == gap->value_count - 1
			   ? psprintf("%sVALUE", writer->scope)
			   : "TOKEN";
}

static void
write_values(PatternWriter *writer, const Gap *gap)
{
	StringInfo out = &writer->out;

	/* With no word to go by, any word would do for a value. */
	if (writer->template->gap_count == 1 && gap->values[0].is_numeric && !gap->leading.varies)
		appendStringInfoString(out, "(?=%{NUMERIC})");
	if (!gap->is_regular || (gap->value_count > 1 && writer->field_count >= DETAILED_FIELDS))
	{
		const char *pattern = psprintf("%s%s", writer->scope, gap->has_words ? "DATA" : "VALUE");

		if (gap->has_aside)
			appendStringInfo(out, "%%{%s}?", pattern);
		else
			appendStringInfo(out, "%%{%s:%s}", pattern, name_value(writer, gap, 0));
		return;
	}
	for (int32 i = 0; i < gap->value_count; i++)
	{
		if (i > 0)
			write_punctuation(writer, &gap->between[i - 1], true);
		appendStringInfo(out, "%%{%s:%s}", value_pattern(writer, gap, i),
						 name_value(writer, gap, i));
	}
}

char *
template_pattern(const Template *template, MessageEnd end, const Families *families,
				 Interner *taken)
{
	PatternWriter writer = {.template = template,
							.families = families,
							.taken = taken,
							.scope = end == AT_QUOTE ? "INNER_" : ""};

	initStringInfo(&writer.out);
	for (const Gap *gap = template->gaps; gap < template->gaps + template->gap_count; gap++)
	{
		append_escaped(&writer.out, gap->word_before.bytes, gap->word_before.length);
		if (gap->is_open)
		{
			if (gap->value_count > 0)
				write_punctuation(&writer, &gap->leading, true);
			if (gap->value_count > 0)
				appendStringInfo(&writer.out, "(?<%s>%s)", name_value(&writer, gap, 0), rests[end]);
			return writer.out.data;
		}
		write_punctuation(&writer, &gap->leading, gap->value_count > 0);
		if (gap->value_count > 0 || gap->has_aside)
		{
			write_values(&writer, gap);
			write_punctuation(&writer, &gap->trailing, false);
		}
	}
	appendStringInfoString(&writer.out, endings[end]);
	return writer.out.data;
}
