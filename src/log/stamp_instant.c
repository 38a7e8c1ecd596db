/* Time zones and missing years: from what a log wrote to an instant. */
#include "base/base.h"

#include "access/xact.h"
#include "utils/datetime.h"

#include "log/stamp.h"

#define SEVERAL_OFFSETS PG_INT32_MAX
#define MAX_OFFSET_HOURS 14
#define OFFSET_STEP_MINUTES 15
#define YEARS_BETWEEN_LEAP_DAYS 8 /* at most */

/* How far ahead of the server's clock a log's may be. */
#define MAX_CLOCK_SKEW (7 * USECS_PER_DAY)

struct NamedZone
{
	char name[5];
	int minutes_east;
};

/*
 * The names that systems print today. The server's own list would also take ordinary words for
 * zones, such as GET.
 */
static const NamedZone named_zones[] = {
	{"UTC", 0},     {"GMT", 0},     {"WET", 0},    {"WEST", 60},
	{"BST", 60},    {"CET", 60},    {"CEST", 120}, {"MET", 60},
	{"MEST", 120},  {"EET", 120},   {"EEST", 180}, {"MSK", 180},
	{"WAT", 60},    {"CAT", 120},   {"SAST", 120}, {"EAT", 180},
	{"IDT", 180},   {"PKT", 300},   {"WIB", 420},  {"WITA", 480},
	{"WIT", 540},   {"HKT", 480},   {"SGT", 480},  {"JST", 540},
	{"KST", 540},   {"AWST", 480},  {"ACST", 570}, {"ACDT", 630},
	{"AEST", 600},  {"AEDT", 660},  {"NZST", 720}, {"NZDT", 780},
	{"NST", -210},  {"NDT", -150},  {"AST", -240}, {"ADT", -180},
	{"EST", -300},  {"EDT", -240},  {"CST", -360}, {"CDT", -300},
	{"MST", -420},  {"MDT", -360},  {"PST", -480}, {"PDT", -420},
	{"AKST", -540}, {"AKDT", -480}, {"HST", -600}, {"IST", SEVERAL_OFFSETS}};

static bool
ends_word(const Cursor *cursor)
{
	char next = peek(cursor);

	return !is_letter(next) && !is_digit(next) && next != '_';
}

/* +02, +0200, +02:00 or +2:00, and after UTC also +2 */
static bool
take_offset(Cursor *cursor, bool follows_utc, Stamp *stamp)
{
	Cursor ahead = *cursor;
	char sign = take_one_of(&ahead, "+-");
	int digits = run_length(&ahead, is_digit);
	int minutes = 0;

	if (!sign || (digits != 1 && digits != 2 && digits != 4))
		return false;

	int hours = (int) take_digits(&ahead, Min(digits, 2));
	Cursor after_hours = ahead;

	take_one_of(&ahead, ":");
	if (!take_number(&ahead, 2, 2, &minutes))
	{
		if (digits == 1 && !follows_utc)
			return false;
		ahead = after_hours;
	}
	if (hours > MAX_OFFSET_HOURS || minutes >= MINS_PER_HOUR ||
		minutes % OFFSET_STEP_MINUTES != 0 || !ends_word(&ahead))
		return false;
	stamp->has_offset = true;
	stamp->offset = (sign == '-' ? -1 : 1) * (hours * SECS_PER_HOUR + minutes * SECS_PER_MINUTE);
	*cursor = ahead;
	return true;
}

static bool
take_zone_name(Cursor *cursor, Stamp *stamp)
{
	Size length = run_length(cursor, is_letter);
	Cursor after = {cursor->next + length, cursor->end};
	char name[sizeof(named_zones[0].name)] = {0};

	if (length == 0 || length >= sizeof(name) || !ends_word(&after))
		return false;
	memcpy(name, cursor->next, length);
	for (Size i = 0; i < lengthof(named_zones); i++)
		if (memcmp(named_zones[i].name, name, sizeof(name)) == 0)
		{
			stamp->zone = &named_zones[i];
			*cursor = after;
			if (stamp->zone->minutes_east == 0)
				take_offset(cursor, true, stamp); /* as in GMT+0200 */
			return true;
		}
	return false;
}

static bool
is_in_place(char c)
{
	return is_letter(c) || is_one_of(c, "/_-");
}

/* Europe/Berlin. Looking a name up may open a file, so a path must not pass for one. */
static bool
take_region(Cursor *cursor, Stamp *stamp)
{
	static const char *const areas[] = {"Africa/", "America/",  "Antarctica/",
										"Asia/",   "Atlantic/", "Australia/",
										"Europe/", "Indian/",   "Pacific/"};
	int length = peek(cursor) >= 'A' && peek(cursor) <= 'Z' ? run_length(cursor, is_in_place) : 0;

	for (Size i = 0; length > 0 && i < lengthof(areas); i++)
		if ((Size) length > strlen(areas[i]) &&
			memcmp(cursor->next, areas[i], strlen(areas[i])) == 0)
			stamp->region = pg_tzset(pnstrdup(cursor->next, length));
	if (stamp->region)
		cursor->next += length;
	return stamp->region != NULL;
}

void
take_zone(Cursor *cursor, Stamp *stamp)
{
	Cursor ahead = *cursor;

	if (take_one_of(&ahead, "Zz") && ends_word(&ahead))
		stamp->has_offset = true;
	else
	{
		ahead = *cursor;
		take_spaces(&ahead);
		if (!take_offset(&ahead, false, stamp) && !take_zone_name(&ahead, stamp) &&
			!take_region(&ahead, stamp))
			return;
	}
	*cursor = ahead;
}

static Timestamp
local_time(const Stamp *stamp, int year)
{
	return (date2j(year, stamp->date.month, stamp->date.day) - POSTGRES_EPOCH_JDATE) *
			   USECS_PER_DAY +
		   stamp->clock;
}

/* The year that puts the stamp closest to `near`, though never in the future. Or NO_YEAR. */
static int
closest_year(const Stamp *stamp, TimestampTz near)
{
	TimestampTz latest = Max(near, GetCurrentTransactionStartTimestamp()) + MAX_CLOCK_SKEW;
	bool is_leap_day = stamp->date.month == 2 && stamp->date.day == 29;
	int reach = is_leap_day ? YEARS_BETWEEN_LEAP_DAYS : 1;
	int best = NO_YEAR;
	int64 best_distance = PG_INT64_MAX;
	Date around;

	j2date((int) (near / USECS_PER_DAY) + POSTGRES_EPOCH_JDATE, &around.year, &around.month,
		   &around.day);
	for (int year = Max(around.year - reach, 1); year <= around.year + reach; year++)
	{
		Timestamp time = local_time(stamp, year);

		if ((!is_leap_day || isleap(year)) && time <= latest && llabs(time - near) < best_distance)
		{
			best = year;
			best_distance = llabs(time - near);
		}
	}
	return best;
}

/* Seconds east of UTC, or SEVERAL_OFFSETS. */
static int
offset_at(const Stamp *stamp, Timestamp local)
{
	struct pg_tm parts;
	fsec_t fraction;

	if (stamp->has_offset)
		return stamp->offset;
	if (stamp->zone)
	{
		/* The session's zone settles a name with several meanings, such as CST. */
		pg_time_t time = timestamptz_to_time_t(local);
		long offset;
		int is_summer;

		if (pg_interpret_timezone_abbrev(stamp->zone->name, &time, &offset, &is_summer,
										 session_timezone))
			return (int) offset;
		return stamp->zone->minutes_east == SEVERAL_OFFSETS
				   ? SEVERAL_OFFSETS
				   : stamp->zone->minutes_east * SECS_PER_MINUTE;
	}
	timestamp2tm(local, NULL, &parts, &fraction, NULL, NULL);
	return -DetermineTimeZoneOffset(&parts, stamp->region ? stamp->region : session_timezone);
}

bool
stamp_instant(const Stamp *stamp, TimestampTz near, TimestampTz *instant)
{
	int year = stamp->date.year == NO_YEAR ? closest_year(stamp, near) : stamp->date.year;

	if (stamp->ambiguous || year == NO_YEAR)
		return false;

	Timestamp local = local_time(stamp, year);
	int offset = offset_at(stamp, local);

	*instant = local - offset * USECS_PER_SEC;
	return offset != SEVERAL_OFFSETS;
}
