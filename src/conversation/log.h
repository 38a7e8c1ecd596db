/* A log in memory: its events in order of id, each with the values of its fields. */
#pragma once

#include "base/interner.h"
#include "base/intmap.h"
#include "base/varint.h"

#define NO_NAME (-1)

typedef enum Kind
{
	KIND_NONE,
	KIND_REQUEST,
	KIND_RESPONSE,
} Kind;

extern const char *const kind_names[];

/* An event without its fields. The names are numbers in Log.names, or NO_NAME. */
typedef struct Symbol
{
	int32 event;
	int32 source;
	int32 target;
	int32 host; /* that logged it, if that was asked for */
	Kind kind;
} Symbol;

typedef struct LogEvent
{
	int64 id;
	int64 at;           /* microseconds, if they were asked for */
	int64 conversation; /* if the query gave it */
	const char *cells;  /* read with next_cell */
	int32 symbol;
	int32 shape; /* stands for the symbol together with the names of the fields */
} LogEvent;

/* Text with no zero byte after it. */
typedef struct Value
{
	const char *bytes;
	Size length;
} Value;

/* One value of one field. A field that holds an array has a cell for each element. */
typedef struct Cell
{
	int32 field;
	Value value;
	const char *stored; /* the value's length as a varint, then its bytes */
} Cell;

/* Names, fields, symbols and shapes are numbered as rows arrive: no result may rest on that. */
typedef struct Log
{
	int32 count;
	LogEvent *events;
	Interner *names;
	Interner *fields; /* paths, spelled as in keys */
	Interner *symbols;
	bool has_kinds;
	bool has_conversations;
	MemoryContext context;
} Log;

typedef struct LogBuilder
{
	Log *log;
	const Interner *wanted_fields; /* NULL keeps the values of all */
	IntMap *shapes;
	int64 capacity;
	StringInfoData cells; /* of the event being added */
	uint64 field_set;     /* a hash of its fields */
	char *free_space;
	Size free_size;
} LogBuilder;

extern void log_define_setting(void);

/* The log lives in the current context, all of which counts toward masm.max_log_memory. */
extern LogBuilder *log_builder_create(const Interner *wanted_fields);

/* Add an event's cells, then the event. */
extern void log_add_cell(LogBuilder *builder, StringInfo path, const char *bytes, int32 length);
extern void log_add_event(LogBuilder *builder, LogEvent event, Symbol symbol);
extern Log *log_builder_finish(LogBuilder *builder);

/* The start of the log, as much as a search for keys looks at. */
extern Log log_sample(const Log *log);

/* Refuses to go past masm.max_log_memory by taking `more` bytes. */
extern void log_check_memory(const Log *log, Size more);

static inline const Symbol *
log_symbol(const Log *log, int32 event)
{
	return (const Symbol *) log->symbols->strings[log->events[event].symbol].bytes;
}

/* NULL for NO_NAME. */
static inline char *
log_name(const Log *log, int32 name)
{
	return name == NO_NAME ? NULL : log->names->strings[name].bytes;
}

static inline char *
log_field(const Log *log, int32 field)
{
	return log->fields->strings[field].bytes;
}

/* Whether the event goes from one component to another. */
static inline bool
is_message(const Symbol *symbol)
{
	return symbol->source != NO_NAME && symbol->target != NO_NAME &&
		   symbol->source != symbol->target;
}

/* Equal for a request and the responses that may answer it. */
static inline uint64
channel_of(const Symbol *symbol)
{
	return symbol->kind == KIND_RESPONSE ? pair_key(symbol->target, symbol->source)
										 : pair_key(symbol->source, symbol->target);
}

static inline Value
stored_value(const char *stored)
{
	Size length = varint_take(&stored);

	return (Value){stored, length};
}

/* Start with `*from` at an event's cells. */
static inline bool
next_cell(const char **from, Cell *cell)
{
	cell->field = (int32) varint_take(from) - 1;
	if (cell->field < 0)
		return false;
	cell->stored = *from;
	cell->value = stored_value(*from);
	*from = cell->value.bytes + cell->value.length;
	return true;
}
