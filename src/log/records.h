/* Joins a log's lines into records, so that a stack trace stays with its message. */
#pragma once

#include "log/lines.h"

typedef struct RecordReader RecordReader;

typedef struct LogRecord
{
	int64 first_line;
	StringInfoData text; /* its lines, with newlines between them */
} LogRecord;

/*
 * With a NULL `record_start`, each line that is not indented starts a record. The reader
 * allocates in the context that is current now, whichever is current later.
 */
extern RecordReader *records_open(Stream *source, const char *encoding, const char *record_start);

/* NULL at the end. A record lasts until the next call. */
extern const LogRecord *records_next(RecordReader *reader);
