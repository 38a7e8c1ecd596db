/* Wraps the labels of pictures. */
#include "base/base.h"

#include "lib/stringinfo.h"

#include "base/characters.h"
#include "render/label.h"

#define ELLIPSIS "..."

/* Between the parts of CamelCase, a dotted name or a path. */
static bool
is_joint(const char *at)
{
	return strchr("._-/:,=$", at[-1]) ||
		   (at[-1] >= 'a' && at[-1] <= 'z' && at[0] >= 'A' && at[0] <= 'Z');
}

/* Prefers a space, then a joint, unless that would leave the line nearly empty. */
static const char *
line_end(const char *line, int width)
{
	const char *space = NULL;
	const char *joint = NULL;
	const char *at = line;

	for (int used = 1; used <= width && *at && *at != '\n'; used++)
	{
		at += character_size(at);
		if (used < width / 3)
			continue;
		if (*at == ' ')
			space = at;
		else if (is_joint(at))
			joint = at;
	}
	if (*at == '\0' || *at == '\n')
		return at;
	return space ? space : joint ? joint : at;
}

char *
wrap_label(const char *text, int width, int max_lines)
{
	StringInfoData out;

	initStringInfo(&out);
	for (int line = 1; *text && line <= max_lines; line++)
	{
		const char *end = line_end(text, width);

		if (line > 1)
			appendStringInfoChar(&out, '\n');
		appendBinaryStringInfo(&out, text, (int) (end - text));
		text = *end == '\n' ? end + 1 : end + strspn(end, " ");
	}

	char *label = psprintf("%s%s", out.data, *text ? ELLIPSIS : "");

	pfree(out.data);
	return label;
}
