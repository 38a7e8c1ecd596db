/* Gathering a line's named groups and pairs into one object. */
#include "base/base.h"

#include "syntax/fields.h"
#include "syntax/pairs.h"

/* An object below this is kept as text. */
#define NESTING_KEPT 16

static void
push_string(JsonbParseState **state, JsonbIteratorToken role, Piece piece)
{
	JsonbValue string = {.type = jbvString,
						 .val.string = {.len = piece.length, .val = (char *) piece.bytes}};

	pushJsonbValue(state, role, &string);
}

static void
push_pairs(JsonbParseState **state, Piece record, int depth)
{
	PairCursor pair = pair_cursor(record.bytes, record.length);

	while (pair_cursor_next(&pair))
	{
		if (pair.is_json && pair.kind == VALUE_BARE && piece_is(pair.value, "null"))
			continue;
		push_string(state, WJB_KEY, unescape(pair.key));
		if (pair.kind == VALUE_OBJECT && depth < NESTING_KEPT)
		{
			pushJsonbValue(state, WJB_BEGIN_OBJECT, NULL);
			push_pairs(state, pair.value, depth + 1);
			pushJsonbValue(state, WJB_END_OBJECT, NULL);
		}
		else
			push_string(state, WJB_VALUE,
						pair.kind == VALUE_QUOTED ? unescape(pair.value) : pair.value);
	}
}

Jsonb *
fields_of(const Match *match, const char *line, int32 length)
{
	JsonbParseState *state = NULL;

	pushJsonbValue(&state, WJB_BEGIN_OBJECT, NULL);
	if (match->has_pairs)
		push_pairs(&state, (Piece){line, length}, 0);
	for (int32 i = 0; i < match->capture_count; i++)
	{
		const Capture *capture = &match->captures[i];

		push_string(&state, WJB_KEY, (Piece){capture->name, (int32) strlen(capture->name)});
		push_string(&state, WJB_VALUE,
					(Piece){line + capture->span.start, capture->span.end - capture->span.start});
	}
	return JsonbValueToJsonb(pushJsonbValue(&state, WJB_END_OBJECT, NULL));
}
