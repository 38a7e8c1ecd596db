/*
 * Each line is given to the first layout whose pattern finds its message: a record's, the
 * header's, or the whole line's. A layout becomes a node, and the clusters of its messages that
 * node's leaves.
 */
#include "base/base.h"

#include "base/memory.h"
#include "base/progress.h"
#include "base/sort.h"
#include "syntax/learn/header.h"
#include "syntax/learn/learn.h"
#include "syntax/learn/records.h"
#include "syntax/learn/template.h"
#include "syntax/matcher.h"

/* How many formats of header one log may mix, and how many samples each is learned from. */
#define HEADERS 6
#define HEADER_ROWS 50000

typedef struct Learner
{
	Sample *left; /* not yet given to a layout */
	int32 left_count;
	SyntaxNode *tree;
	int32 template_count;
} Learner;

static Regex *
compile_layout(const char *name, char *pattern)
{
	SyntaxNode node = {.name = (char *) name, .text = pattern, .is_regex = true};

	return regex_compile(syntax_node_regex(&node), REGEX_AT_START, psprintf("node \"%s\"", name));
}

static Piece
message_at(Piece line, int32 start, MessageEnd end)
{
	Piece message = {line.bytes + start, 0};
	const char *line_end = line.bytes + line.length;

	if (end == AT_QUOTE)
		message.length = (int32) (closing_quote(message.bytes, line_end) - message.bytes);
	else
		while (start + message.length < line.length && message.bytes[message.length] != '\n' &&
			   !(end == AT_SPACE && is_space(message.bytes[message.length])))
			message.length++;
	while (message.length > 0 && is_space(message.bytes[message.length - 1]))
		message.length--;
	return message;
}

static Messages
take_messages(Learner *learner, const Layout *layout, Regex *regex)
{
	Messages messages = messages_create();
	int32 kept = 0;

	for (int32 i = 0; i < learner->left_count; i++)
	{
		const Sample *sample = &learner->left[i];
		int32 start = regex_match(regex, sample->line.bytes, sample->line.length);

		tick_progress("finding messages", i, learner->left_count);
		if (start >= 0)
			messages_add(&messages, message_at(sample->line, start, layout->end), sample);
		else
			learner->left[kept++] = *sample;
	}
	learner->left_count = kept;
	return messages;
}

static void
count_templates(Learner *learner, const Cluster *clusters, int32 count)
{
	learner->template_count += count;
	if (learner->template_count <= MAX_TEMPLATES)
		return;

	Sample *samples = alloc_array(Sample, count);

	for (int32 i = 0; i < count; i++)
		samples[i] = clusters[i].members[0]->sample;
	refuse_variety(psprintf("too many templates: the lines give %d, and the limit is %d",
							learner->template_count, MAX_TEMPLATES),
				   samples, count);
}

static int
compare_by_number(int32 a, int32 b, void *templates)
{
	return compare_templates((Template *) templates + a, (Template *) templates + b);
}

static Interner *
names_of_groups(const Regex *regex)
{
	Interner *names = interner_create();

	for (int group = 0; group < regex_group_count(regex); group++)
	{
		char *name = regex_group_name(regex, group);

		intern(names, name, strlen(name));
	}
	return names;
}

static void
learn_layout(Learner *learner, const Layout *layout)
{
	Regex *regex = compile_layout(layout->name, layout->pattern);
	Messages messages = take_messages(learner, layout, regex);
	int32 count;
	Cluster *clusters = cluster_messages(&messages, &count);

	if (count == 0)
		return;
	count_templates(learner, clusters, count);

	Template *templates = alloc_array(Template, count);
	Families *families = families_create();
	SyntaxNode *parent =
		syntax_add_child(learner->tree, (SyntaxNode){.name = layout->name,
													 .text = layout->pattern,
													 .is_regex = true,
													 .has_pairs = layout->has_pairs});

	for (int32 i = 0; i < count; i++)
	{
		templates[i] = template_of(&clusters[i]);
		note_ids(&templates[i], families);
	}

	int32 *order = sorted_order(count, compare_by_number, templates);

	for (int32 i = 0; i < count; i++)
	{
		const Template *template = &templates[order[i]];
		SyntaxNode leaf = {
			.name = template_name(template),
			.text = template_pattern(template, layout->end, families, names_of_groups(regex)),
			.is_regex = true};

		syntax_check_node(syntax_add_child(parent, leaf));
	}
}

/* Adds an alternative to the header's pattern, and drops the samples that it matches, if any. */
static bool
add_header(StringInfo pattern, char *alternative, Sample *samples, int32 *count)
{
	Regex *regex = compile_layout(HEADER_NODE, alternative);
	int32 kept = 0;

	for (int32 i = 0; i < *count; i++)
		if (regex_match(regex, samples[i].line.bytes, samples[i].line.length) < 0)
			samples[kept++] = samples[i];
	if (kept == *count)
		return false;
	*count = kept;
	appendStringInfo(pattern, "%s%s", pattern->len > 0 ? "|" : "", alternative);
	return true;
}

/* A header that was learned before is kept, since a few new lines would show it less well. */
static char *
learn_header(const Learner *learner, const SyntaxNode *base)
{
	int32 count = Min(learner->left_count, HEADER_ROWS);
	Sample *samples = alloc_array(Sample, count);
	StringInfo pattern = makeStringInfo();
	int64 lines = 0;

	for (int32 i = 0; i < count; i++)
	{
		samples[i] = learner->left[(int64) i * learner->left_count / count];
		lines += samples[i].count;
	}
	for (int32 i = 0; base && syntax_is_list(base) && i < base->child_count; i++)
		if (base->children[i].is_regex && strcmp(base->children[i].name, HEADER_NODE) == 0)
			add_header(pattern, base->children[i].text, samples, &count);
	for (int i = 0; i < HEADERS && count > 0; i++)
	{
		Header header = find_header(samples, count, lines);

		if (header.count == 0 || !add_header(pattern, header_pattern(&header), samples, &count))
			break;
	}
	return pattern->data;
}

/* Counts the lines of each leaf by matching, so that the figures are those that a user gets. */
static void
count_lines(SyntaxNode *tree, const Samples *samples)
{
	Matcher *matcher = matcher_create(tree);

	for (int32 i = 0; i < samples->shapes->count; i++)
	{
		Piece line = samples->items[i].line;
		SyntaxNode *leaf = (SyntaxNode *) matcher_leaf(matcher, line.bytes, line.length);

		tick_progress("checking templates", i, samples->shapes->count);
		if (!leaf)
			continue;
		leaf->count += samples->items[i].count;
		if (!leaf->sample ||
			is_better_sample(line, (Piece){leaf->sample, (int32) strlen(leaf->sample)}))
			leaf->sample = pnstrdup(line.bytes, line.length);
	}
}

/* Adds the learned nodes to the result, but for those that earlier ones leave no lines to. */
static void
add_used_nodes(SyntaxNode *result, const SyntaxNode *tree)
{
	for (int32 i = 0; i < tree->child_count; i++)
	{
		SyntaxNode parent = tree->children[i];
		int32 kept = 0;

		for (int32 leaf = 0; leaf < parent.child_count; leaf++)
			if (parent.children[leaf].count > 0)
				parent.children[kept++] = parent.children[leaf];
		parent.child_count = kept;
		if (kept > 0)
			syntax_add_child(result, parent);
	}
}

static SyntaxNode *
list_beginning_with(SyntaxNode *base)
{
	if (base && syntax_is_list(base))
		return base;

	SyntaxNode *list = syntax_create_list();

	if (base)
		syntax_add_child(list, *base);
	return list;
}

SyntaxNode *
learn_syntax(const Samples *samples, SyntaxNode *base)
{
	Learner learner = {.left = samples_sorted(samples),
					   .left_count = samples->shapes->count,
					   .tree = syntax_create_list()};
	ListCell *layout;

	if (learner.left_count == 0)
		return base;
	foreach(layout, record_layouts(learner.left, learner.left_count))
		learn_layout(&learner, lfirst(layout));

	char *header = learn_header(&learner, base);

	if (*header)
		learn_layout(&learner, &(Layout){.name = HEADER_NODE, .pattern = header});
	learn_layout(&learner, &(Layout){.name = "no header", .pattern = "\\s*"});
	count_lines(learner.tree, samples);

	SyntaxNode *result = list_beginning_with(base);

	add_used_nodes(result, learner.tree);
	syntax_check_depth(result);
	return result;
}
