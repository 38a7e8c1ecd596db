/* Collecting the runs of literal bytes in a pattern. */
#include "base/base.h"

#include "lib/stringinfo.h"

#include "syntax/literals.h"

typedef struct Runs
{
	bool is_caseless;
	StringInfoData open;
	List *closed;
} Runs;

static void
close_run(Runs *runs)
{
	if (runs->open.len > 0)
		runs->closed = lappend(runs->closed, pstrdup(runs->open.data));
	resetStringInfo(&runs->open);
}

/* Without case, k and s also match signs outside ASCII. */
static bool
is_known_byte(const Runs *runs, const PatternItem *item)
{
	return item->kind == ITEM_BYTE && item->byte != '\0' &&
		   !(runs->is_caseless && (IS_HIGHBIT_SET(item->byte) || strchr("kKsS", item->byte)));
}

static void
collect(Runs *runs, List *items)
{
	ListCell *cell;

	foreach(cell, items)
	{
		const PatternItem *item = lfirst(cell);

		if (item->min > 0 && is_known_byte(runs, item))
			appendStringInfoChar(&runs->open, (char) item->byte);
		else if (item->min > 0 && item->kind == ITEM_GROUP && list_length(item->alternatives) == 1)
			collect(runs, linitial(item->alternatives));
		else
			close_run(runs);
		if (item->max != 1)
			close_run(runs);
	}
}

Literals
literals_of(const Pattern *pattern)
{
	Runs runs = {.is_caseless = pattern->is_caseless};
	Literals literals = {NIL};
	ListCell *alternative;

	initStringInfo(&runs.open);
	foreach(alternative, pattern->alternatives)
	{
		runs.closed = NIL;
		collect(&runs, lfirst(alternative));
		close_run(&runs);
		literals.alternatives = lappend(literals.alternatives, runs.closed);
	}
	pfree(runs.open.data);
	return literals;
}
