/* The SQL functions that apply a syntax to a line. */
#include "base/base.h"

#include "mb/pg_wchar.h"
#include "utils/builtins.h"

#include "base/rows.h"
#include "syntax/fields.h"
#include "value/cache.h"

/* How much of the line `explain` shows beside a node that refused it. */
#define SHOWN_BYTES 200

SQL_FUNCTION(masm_event)
{
	Matcher *matcher = cached_argument(fcinfo, 0, &syntax_type, matcher_prepare);
	const text *line = PG_GETARG_TEXT_PP(1);
	const text *event = matcher_event(matcher, VARDATA_ANY(line), VARSIZE_ANY_EXHDR(line));

	if (!event)
		PG_RETURN_NULL();

	/* The cache keeps it until the next call, which is as long as a result must last. */
	PG_RETURN_TEXT_P(event);
}

typedef struct Parser
{
	ValueCache *matchers;
	Rows *row;
} Parser;

static Parser *
parser_of(FunctionCallInfo fcinfo)
{
	FmgrInfo *function = fcinfo->flinfo;

	if (unlikely(!function->fn_extra))
	{
		MemoryContext caller = MemoryContextSwitchTo(function->fn_mcxt);
		Parser *parser = palloc(sizeof(Parser));

		parser->matchers = value_cache_create(function->fn_mcxt, &syntax_type, matcher_prepare);
		parser->row = row_begin(fcinfo);
		function->fn_extra = parser;
		MemoryContextSwitchTo(caller);
	}
	return function->fn_extra;
}

SQL_FUNCTION(masm_parse)
{
	const Parser *parser = parser_of(fcinfo);
	Matcher *matcher = value_cache_get(parser->matchers, PG_GETARG_DATUM(0));
	const text *line = PG_GETARG_TEXT_PP(1);
	const Match *match = matcher_parse(matcher, VARDATA_ANY(line), VARSIZE_ANY_EXHDR(line));
	Rows row = *parser->row;

	if (match->leaf)
	{
		put_datum(&row, CStringGetTextDatum(match->leaf->name));
		put_datum(&row,
				  JsonbPGetDatum(fields_of(match, VARDATA_ANY(line), VARSIZE_ANY_EXHDR(line))));
	}
	else
	{
		put_null(&row);
		put_null(&row);
	}
	return row_result(&row);
}

typedef struct Explanation
{
	Rows *rows;
	const char *line;
	int32 length;
	int32 step;

	/* Siblings begin at one place, whose characters are counted once. */
	int32 counted_bytes;
	int32 counted_characters;
} Explanation;

static void
put_attempt(void *context, const SyntaxNode *node, int depth, Span span)
{
	Explanation *explanation = context;
	Rows *rows = explanation->rows;
	const char *rest = explanation->line + span.start;
	bool matches = span.end >= 0;
	char *shown =
		pnstrdup(rest, matches ? span.end - span.start
							   : pg_mbcliplen(rest, explanation->length - span.start, SHOWN_BYTES));

	if (span.start != explanation->counted_bytes)
	{
		explanation->counted_bytes = span.start;
		explanation->counted_characters = pg_mbstrlen_with_len(explanation->line, span.start);
	}
	put_int32(rows, ++explanation->step);
	put_int32(rows, depth);
	put_text(rows, node->name);
	put_text(rows, node->text);
	put_int32(rows, explanation->counted_characters + 1);
	put_bool(rows, matches);
	put_text(rows, shown);
	rows_end(rows);
	pfree(shown);
}

SQL_FUNCTION(masm_explain)
{
	Matcher *matcher = cached_argument(fcinfo, 0, &syntax_type, matcher_prepare);
	const text *line = PG_GETARG_TEXT_PP(1);
	Explanation explanation = {
		.rows = rows_begin(fcinfo), .line = VARDATA_ANY(line), .length = VARSIZE_ANY_EXHDR(line)};

	matcher_explain(matcher, explanation.line, explanation.length, put_attempt, &explanation);
	return (Datum) 0;
}
