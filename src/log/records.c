/* Where one record ends and the next starts. */
#include "base/base.h"

#include "base/regex.h"
#include "log/records.h"

struct RecordReader
{
	MemoryContext context;
	LineReader *lines; /* stands on the first line of the next record */
	bool has_line;
	Regex *start; /* or NULL */
	LogRecord record;
};

RecordReader *
records_open(Stream *source, const char *encoding, const char *record_start)
{
	RecordReader *reader = palloc0(sizeof(RecordReader));

	reader->context = CurrentMemoryContext;
	if (record_start)
		reader->start = regex_compile(record_start, REGEX_ANYWHERE, "record_start");
	initStringInfo(&reader->record.text);
	reader->lines = lines_open(stream_decode(stream_decompress(source), encoding));
	reader->has_line = lines_next(reader->lines);
	return reader;
}

static bool
starts_record(RecordReader *reader, const StringInfoData *line)
{
	if (reader->start)
		return regex_match(reader->start, line->data, line->len) >= 0;
	return line->data[0] != ' ' && line->data[0] != '\t';
}

static void
continue_record(LogRecord *record, const StringInfoData *line)
{
	if (line->len >= MAX_RECORD_SIZE - record->text.len)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("the record at line %lld is longer than the limit of %d bytes",
					   (long long) record->first_line, MAX_RECORD_SIZE),
				errhint("Give a record_start that matches the first line of each record, or '^' "
						"for a record per line."));
	appendStringInfoChar(&record->text, '\n');
	appendBinaryStringInfo(&record->text, line->data, line->len);
}

const LogRecord *
records_next(RecordReader *reader)
{
	LogRecord *record = &reader->record;
	const StringInfoData *line = &reader->lines->line;

	if (!reader->has_line)
		return NULL;

	MemoryContext caller = MemoryContextSwitchTo(reader->context);

	record->first_line = reader->lines->number;
	resetStringInfo(&record->text);
	appendBinaryStringInfo(&record->text, line->data, line->len);
	while ((reader->has_line = lines_next(reader->lines)) && !starts_record(reader, line))
		continue_record(record, line);
	MemoryContextSwitchTo(caller);
	return record;
}
