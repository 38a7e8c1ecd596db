/* Rounds numbers for people to read. */
#include "base/base.h"

#include <math.h>

#include "base/format.h"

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

	if (microseconds == 0)
		return pstrdup("0 s");
	while (unit + 1 < lengthof(units) && round(fabs(value)) >= units[unit].in_next)
		value /= units[unit++].in_next;
	return format_rounded(value, units[unit].name);
}
