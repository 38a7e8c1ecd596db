/* A timestamp as a log writes it, perhaps with no year or zone, and the instant that it means. */
#pragma once

#include "datatype/timestamp.h"
#include "pgtime.h"

#include "log/cursor.h"

#define NO_YEAR (-1)

typedef enum FieldOrder
{
	ORDER_UNKNOWN,
	ORDER_DMY,
	ORDER_MDY,
	ORDER_YMD
} FieldOrder;

typedef struct Date
{
	int year; /* or NO_YEAR */
	int month;
	int day;
} Date;

typedef struct NamedZone NamedZone;

typedef struct Stamp
{
	Date date;
	bool ambiguous; /* the date can be read in several ways */
	int64 clock;    /* microseconds since midnight */
	bool has_offset;
	int offset;            /* seconds east of UTC */
	const NamedZone *zone; /* or NULL */
	pg_tz *region;         /* or NULL */
} Stamp;

/* Reads a date and a time of day in any known form. */
extern bool read_stamp(Cursor cursor, bool starts_line, FieldOrder order, Stamp *stamp);

/* The digits after a decimal mark, in microseconds. */
extern int64 take_fraction(Cursor *cursor);

/* Takes a zone's offset or name, if one comes next. */
extern void take_zone(Cursor *cursor, Stamp *stamp);

/* False if the stamp names no one instant. */
extern bool stamp_instant(const Stamp *stamp, TimestampTz near, TimestampTz *instant);
