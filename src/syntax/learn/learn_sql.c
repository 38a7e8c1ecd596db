/* The aggregate learn_syntax. */
#include "base/base.h"

#include "libpq/pqformat.h"

#include "base/memory.h"
#include "syntax/learn/learn.h"
#include "syntax/matcher.h"
#include "value/cache.h"

typedef struct Learning
{
	Samples *samples;
	bytea *base;          /* a stored syntax, or NULL */
	const Matcher *known; /* of the last row's base, which is therefore the same */
} Learning;

static Learning *
learning_create(MemoryContext context, const bytea *base)
{
	MemoryContext caller = MemoryContextSwitchTo(context);
	Learning *learning = alloc_zeroed(Learning, 1);

	learning->samples = samples_create();
	if (base)
		learning->base = memcpy(palloc(VARSIZE(base)), base, VARSIZE(base));
	MemoryContextSwitchTo(caller);
	return learning;
}

static void
require_same_base(const bytea *a, const bytea *b)
{
	if (a && b ? VARSIZE(a) != VARSIZE(b) || memcmp(a, b, VARSIZE(a)) != 0 : a != b)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("the base of learn_syntax differs from row to row"),
				errhint("Pass one syntax for all rows, or group by what chooses it."));
}

static Learning *
state_argument(FunctionCallInfo fcinfo, int number)
{
	return PG_ARGISNULL(number) ? NULL : (Learning *) PG_GETARG_POINTER(number);
}

SQL_FUNCTION(masm_learn_syntax_step)
{
	MemoryContext context = aggregate_context(fcinfo);
	Learning *learning = state_argument(fcinfo, 0);
	bool has_base = PG_NARGS() > 2 && !PG_ARGISNULL(2);
	Matcher *matcher = has_base ? cached_argument(fcinfo, 2, &syntax_type, matcher_prepare) : NULL;

	if (unlikely(!learning || learning->known != matcher))
	{
		const bytea *base = has_base ? PG_GETARG_BYTEA_P(2) : NULL;

		if (!learning)
			learning = learning_create(context, base);
		require_same_base(learning->base, base);
		learning->known = matcher;
	}
	if (!PG_ARGISNULL(1))
	{
		const text *argument = PG_GETARG_TEXT_PP(1);
		Piece line = {VARDATA_ANY(argument), VARSIZE_ANY_EXHDR(argument)};

		if (!matcher || !matcher_leaf(matcher, line.bytes, line.length))
			samples_add_line(learning->samples, line);
	}
	PG_RETURN_POINTER(learning);
}

SQL_FUNCTION(masm_learn_syntax_combine)
{
	MemoryContext context = aggregate_context(fcinfo);
	Learning *into = state_argument(fcinfo, 0);
	const Learning *from = state_argument(fcinfo, 1);

	if (from)
	{
		if (!into)
			into = learning_create(context, from->base);
		require_same_base(into->base, from->base);
		samples_merge(into->samples, from->samples);
	}
	if (!into)
		PG_RETURN_NULL();
	PG_RETURN_POINTER(into);
}

SQL_FUNCTION(masm_learn_syntax_serialize)
{
	const Learning *learning = state_argument(fcinfo, 0);
	StringInfoData message;

	aggregate_context(fcinfo);
	pq_begintypsend(&message);
	pq_sendint32(&message, learning->base ? VARSIZE(learning->base) : 0);
	if (learning->base)
		pq_sendbytes(&message, (const char *) learning->base, VARSIZE(learning->base));
	samples_send(learning->samples, &message);
	PG_RETURN_BYTEA_P(pq_endtypsend(&message));
}

SQL_FUNCTION(masm_learn_syntax_deserialize)
{
	bytea *bytes = PG_GETARG_BYTEA_PP(0);
	StringInfoData message = {.data = VARDATA_ANY(bytes), .len = VARSIZE_ANY_EXHDR(bytes)};
	Learning *learning = alloc_zeroed(Learning, 1);

	aggregate_context(fcinfo);

	int base_size = (int) pq_getmsgint(&message, sizeof(int32));

	if (base_size > 0)
		learning->base = memcpy(palloc(base_size), pq_getmsgbytes(&message, base_size), base_size);
	learning->samples = samples_receive(&message);
	PG_RETURN_POINTER(learning);
}

SQL_FUNCTION(masm_learn_syntax_final)
{
	aggregate_context(fcinfo);

	const Learning *learning = state_argument(fcinfo, 0);
	MemoryContext scratch = new_context("masm learning");
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	SyntaxNode *base =
		learning->base ? value_unpack(&syntax_type, PointerGetDatum(learning->base)) : NULL;
	const SyntaxNode *syntax = learn_syntax(learning->samples, base);

	MemoryContextSwitchTo(caller);

	Datum result = syntax ? value_pack(&syntax_type, syntax) : (Datum) 0;

	MemoryContextDelete(scratch);
	fcinfo->isnull = !syntax;
	return result;
}
