/* Cuts a stream of UTF-8 into lines that are valid text in the database's encoding. */
#pragma once

#include "lib/stringinfo.h"

#include "log/stream.h"

/* Of a line, and of a record, in bytes. */
#define MAX_RECORD_SIZE (128 * 1024 * 1024)

typedef struct LineReader
{
	Stream *stream;
	int64 number;         /* of the current line, from 1 */
	StringInfoData line;  /* without its line end */
	StringInfoData spare; /* for rewriting it */
	Oid conversion;       /* from UTF-8, if the database needs one */
} LineReader;

extern LineReader *lines_open(Stream *stream);

/* Moves to the next line. False at the end. */
extern bool lines_next(LineReader *reader);
