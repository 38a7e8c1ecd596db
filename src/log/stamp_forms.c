/* The ways in which logs write a date and a time of day. */
#include "base/base.h"

#include "utils/datetime.h"

#include "log/stamp.h"

#define MONTH_ABBREVIATION_SIZE 3
#define FIRST_YEAR_OF_TWO_DIGITS 1970
#define LAST_YEAR_OF_TWO_DIGITS 2069
#define HOURS_PER_HALF_DAY 12

static const char *const month_names[MONTHS_PER_YEAR] = {
	"january", "february", "march",     "april",   "may",      "june",
	"july",    "august",   "september", "october", "november", "december"};

static bool
is_valid(Date date)
{
	bool may_be_leap = date.year == NO_YEAR || isleap(date.year);

	return date.year != 0 && date.month >= 1 && date.month <= MONTHS_PER_YEAR && date.day >= 1 &&
		   date.day <= day_tab[may_be_leap][date.month - 1];
}

static int
full_year(int two_digits)
{
	return FIRST_YEAR_OF_TWO_DIGITS + (two_digits + 100 - FIRST_YEAR_OF_TWO_DIGITS % 100) % 100;
}

static bool
take_month_name(Cursor *cursor, int *month)
{
	int length = run_length(cursor, is_letter);

	if (length < MONTH_ABBREVIATION_SIZE)
		return false;
	for (int i = 0; i < MONTHS_PER_YEAR; i++)
		if ((peek(cursor) | ('a' - 'A')) == month_names[i][0] &&
			pg_strncasecmp(cursor->next, month_names[i], length) == 0)
		{
			cursor->next += length;
			*month = i + 1;
			return true;
		}
	return false;
}

int64
take_fraction(Cursor *cursor)
{
	int64 tenths = 0; /* of a microsecond */

	for (int64 weight = USECS_PER_SEC; is_digit(peek(cursor)); weight /= 10)
		tenths += weight * take_digits(cursor, 1);
	return (tenths + 5) / 10;
}

/* One of the marks and the digits after it. */
static bool
take_part(Cursor *cursor, const char *marks, int min_digits, int max_digits, int *value)
{
	Cursor ahead = *cursor;

	if (!take_one_of(&ahead, marks) || !take_number(&ahead, min_digits, max_digits, value))
		return false;
	*cursor = ahead;
	return true;
}

static bool
set_clock(Stamp *stamp, int hour, int minute, int second)
{
	stamp->clock = hour * USECS_PER_HOUR + minute * USECS_PER_MINUTE + second * USECS_PER_SEC;
	return minute < MINS_PER_HOUR && second <= SECS_PER_MINUTE && stamp->clock <= USECS_PER_DAY;
}

static void
take_subseconds(Cursor *cursor, Stamp *stamp)
{
	Cursor ahead = *cursor;
	int milliseconds;

	/* A comma also parts the fields of CSV, so it takes the digits of a usual precision. */
	if (take_one_of(&ahead, ".") ? is_digit(peek(&ahead))
								 : take_one_of(&ahead, ",") && is_digit(peek(&ahead)) &&
									   run_length(&ahead, is_digit) % 3 == 0)
	{
		stamp->clock += take_fraction(&ahead);
		*cursor = ahead;
	}
	else if (take_part(cursor, ":", 1, 3, &milliseconds))
		stamp->clock += milliseconds * (USECS_PER_SEC / 1000);
}

static void
take_half_of_day(Cursor *cursor, int hour, Stamp *stamp)
{
	Cursor ahead = *cursor;

	take_spaces(&ahead);

	bool morning = take_word(&ahead, "am");

	if (hour > HOURS_PER_HALF_DAY || !(morning || take_word(&ahead, "pm")) || !ends_name(ahead))
		return;
	stamp->clock +=
		(hour % HOURS_PER_HALF_DAY + (morning ? 0 : HOURS_PER_HALF_DAY) - hour) * USECS_PER_HOUR;
	*cursor = ahead;
}

/* 05:06:07.250, 5:06 PM or 05.06.07 */
static bool
take_clock(Cursor *cursor, Stamp *stamp)
{
	int hour, minute, second = 0;

	if (!take_number(cursor, 1, 2, &hour))
		return false;

	const char *mark = peek(cursor) == '.' ? "." : ":";

	if (!take_part(cursor, mark, 1, 2, &minute))
		return false;

	bool has_seconds = take_part(cursor, mark, 1, 2, &second);

	if ((!has_seconds && *mark == '.') || !set_clock(stamp, hour, minute, second))
		return false;
	if (has_seconds)
		take_subseconds(cursor, stamp);
	take_half_of_day(cursor, hour, stamp);
	return true;
}

/* 050607.250 */
static bool
take_compact_clock(Cursor *cursor, Stamp *stamp)
{
	int digits;

	if (!take_number(cursor, 6, 6, &digits) ||
		!set_clock(stamp, digits / 10000, digits / 100 % 100, digits % 100))
		return false;
	take_subseconds(cursor, stamp);
	return true;
}

static bool
take_gap(Cursor *cursor)
{
	bool has_mark = take_one_of(cursor, "Tt_-:,;|");

	return take_spaces(cursor) || has_mark;
}

/* What follows a date. */
static bool
take_time(Cursor *cursor, Stamp *stamp)
{
	if (!take_gap(cursor) || !take_clock(cursor, stamp))
		return false;
	take_zone(cursor, stamp);
	return true;
}

/* 2021-03-04, 2021/03/04, 2021-Mar-04 or 2021 Mar  4, and a time */
static bool
read_year_first(Cursor cursor, Stamp *stamp)
{
	Date *date = &stamp->date;

	date->year = (int) take_digits(&cursor, 4);

	char mark[] = {take_one_of(&cursor, "-/. "), '\0'};

	return *mark &&
		   (take_month_name(&cursor, &date->month) ||
			(*mark != ' ' && take_number(&cursor, 1, 2, &date->month))) &&
		   (*mark == ' ' ? take_spaces(&cursor) : take_one_of(&cursor, mark)) &&
		   take_number(&cursor, 1, 2, &date->day) && take_time(&cursor, stamp);
}

/* 20210304T050607Z, 20210304-05:06:07, and with six digits 210304 050607 */
static bool
read_compact(Cursor cursor, int digits, Stamp *stamp)
{
	int year = (int) take_digits(&cursor, digits - 4);

	stamp->date.year = digits == 6 ? full_year(year) : year;
	stamp->date.month = (int) take_digits(&cursor, 2);
	stamp->date.day = (int) take_digits(&cursor, 2);
	if (stamp->date.year < FIRST_YEAR_OF_TWO_DIGITS || !take_gap(&cursor) ||
		!(take_compact_clock(&cursor, stamp) || take_clock(&cursor, stamp)))
		return false;
	take_zone(&cursor, stamp);
	return true;
}

/* I0304 05:06:07.250000, from glog: a level's letter, the month and the day */
static bool
read_glog(Cursor cursor, Stamp *stamp)
{
	int digits;

	if (!take_part(&cursor, "IWEF", 4, 8, &digits))
		return false;
	stamp->date =
		(Date){digits < 10000 ? NO_YEAR : digits / 10000, digits / 100 % 100, digits % 100};
	return take_spaces(&cursor) && take_clock(&cursor, stamp);
}

/* 04/Mar/2021, 4 March 2021 or 04-Mar-2021, and a time */
static bool
read_day_and_month_name(Cursor cursor, Stamp *stamp)
{
	Date *date = &stamp->date;

	if (!take_number(&cursor, 1, 2, &date->day) || !take_one_of(&cursor, "-/. ") ||
		!take_month_name(&cursor, &date->month))
		return false;
	if (take_part(&cursor, "-/", 2, 2, &date->year))
		date->year = full_year(date->year);
	else if (!take_part(&cursor, "-/. ", 4, 4, &date->year))
		date->year = NO_YEAR;
	return take_time(&cursor, stamp);
}

/* Mar 4 05:06:07, with a year after the day, after the time and its zone, or nowhere */
static bool
read_month_name_first(Cursor cursor, Stamp *stamp)
{
	Date *date = &stamp->date;

	if (!take_month_name(&cursor, &date->month) || !take_spaces(&cursor) ||
		!take_number(&cursor, 1, 2, &date->day))
		return false;
	take_one_of(&cursor, ",");
	if (take_part(&cursor, " ", 4, 4, &date->year))
		return take_time(&cursor, stamp);

	if (!take_time(&cursor, stamp))
		return false;

	/* In syslog a host comes next, and its name may start with digits. */
	if (!take_part(&cursor, " ", 4, 4, &date->year) || date->year < FIRST_YEAR_OF_TWO_DIGITS ||
		date->year > LAST_YEAR_OF_TWO_DIGITS || !ends_name(cursor))
		date->year = NO_YEAR;
	return true;
}

/* Takes the valid one among the readings that `order` allows. */
static bool
choose_reading(const Date *readings, FieldOrder order, Stamp *stamp)
{
	bool found = false;

	for (FieldOrder each = ORDER_DMY; each <= ORDER_YMD; each++)
	{
		if ((order != ORDER_UNKNOWN && order != each) || !is_valid(readings[each]))
			continue;
		stamp->ambiguous |= found && memcmp(&stamp->date, &readings[each], sizeof(Date)) != 0;
		stamp->date = readings[each];
		found = true;
	}
	return found;
}

/* 04/03/2021, 21/03/04 or 03-04, and a time */
static bool
read_numbers(Cursor cursor, FieldOrder order, Stamp *stamp)
{
	int first, second, third;
	Date readings[ORDER_YMD + 1] = {0};

	if (!take_number(&cursor, 1, 2, &first))
		return false;

	char mark[] = {peek(&cursor), '\0'};

	if (!is_one_of(*mark, "-/.") || !take_part(&cursor, mark, 1, 2, &second))
		return false;
	if (take_part(&cursor, mark, 2, 2, &third))
	{
		readings[ORDER_YMD] = (Date){full_year(first), second, third};
		third = full_year(third);
	}
	else if (!take_part(&cursor, mark, 4, 4, &third))
	{
		third = NO_YEAR;
		readings[ORDER_YMD] = (Date){NO_YEAR, first, second};
	}
	readings[ORDER_DMY] = (Date){third, second, first};
	readings[ORDER_MDY] = (Date){third, first, second};
	return take_time(&cursor, stamp) && choose_reading(readings, order, stamp);
}

static bool
read_any_form(Cursor cursor, bool starts_line, FieldOrder order, Stamp *stamp)
{
	int digits = run_length(&cursor, is_digit);

	switch (digits)
	{
		case 0:
			return read_month_name_first(cursor, stamp) ||
				   (starts_line && read_glog(cursor, stamp));
		case 1:
		case 2:
			return read_day_and_month_name(cursor, stamp) || read_numbers(cursor, order, stamp);
		case 4:
			return read_year_first(cursor, stamp);
		case 6: /* Further on, two such numbers are more likely something else. */
			return starts_line && read_compact(cursor, digits, stamp);
		case 8:
			return read_compact(cursor, digits, stamp);
		default:
			return false;
	}
}

bool
read_stamp(Cursor cursor, bool starts_line, FieldOrder order, Stamp *stamp)
{
	*stamp = (Stamp){0};
	return read_any_form(cursor, starts_line, order, stamp) && is_valid(stamp->date);
}
