/* Wraps words and rounds numbers for pictures. */
#include "base/base.h"

#include <math.h>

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

char *
format_count(int64 count)
{
	if (count > -1000 && count < 1000)
		return psprintf("%d", (int) count);
	return psprintf("%s,%03d", format_count(count / 1000), abs((int) (count % 1000)));
}

/* Two digits or more, and no ".0". */
static char *
format_rounded(double value, const char *unit)
{
	double tenths = round(value * 10);

	return psprintf(fabs(tenths) < 100 && fmod(tenths, 10) != 0 ? "%.1f%s" : "%.0f%s", value, unit);
}

char *
format_share(double share)
{
	if (share > 0 && share < 0.001)
		return pstrdup("<0.1%");
	if (share > 0.99 && share < 1)
		return pstrdup(">99%");
	return format_rounded(share * 100, "%");
}

char *
format_duration(double microseconds)
{
	static const struct
	{
		const char *name;
		double in_next;
	} units[] = {{" us", 1000}, {" ms", 1000}, {" s", 60}, {" min", 60}, {" h", 24}, {" d", 0}};
	double value = microseconds;
	Size unit = 0;

	while (unit + 1 < lengthof(units) && round(fabs(value)) >= units[unit].in_next)
		value /= units[unit++].in_next;
	return format_rounded(value, units[unit].name);
}
