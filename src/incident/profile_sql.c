/* The profile type in SQL: learning one, listing its rules and checking traces against it. */
#include "base/base.h"

#include "base/rows.h"
#include "incident/inspector.h"
#include "incident/rule_sentences.h"
#include "model/event_array.h"
#include "value/cache.h"

VALUE_IO_FUNCTIONS(profile);

SQL_FUNCTION(masm_profile)
{
	double anomalous_share = PG_GETARG_FLOAT8(1);

	require_argument(fcinfo, 1, "anomalous_share");
	require_range("anomalous_share", anomalous_share, 0, MAX_ANOMALOUS_SHARE);
	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();
	return value_pack(&profile_type, profile_learn(value_unpack(&traces_type, PG_GETARG_DATUM(0)),
												   anomalous_share));
}

static void
put_unless_zero(Rows *rows, int32 value)
{
	if (value)
		put_int32(rows, value);
	else
		put_null(rows);
}

static void
put_others(Rows *rows, const Profile *profile, const Rule *rule)
{
	if (rule->other_count > 0)
		put_datum(rows,
				  PointerGetDatum(event_array(&profile->events, rule->others, rule->other_count)));
	else
		put_null(rows);
}

SQL_FUNCTION(masm_invariants)
{
	const Profile *profile = value_unpack(&profile_type, PG_GETARG_DATUM(0));
	Rows *rows = rows_begin(fcinfo);

	for (int32 i = 0; i < profile->rule_count; i++)
	{
		const Rule *rule = &profile->rules[i];
		MemoryContext caller = MemoryContextSwitchTo(rows->row_context);

		put_text(rows, rule_names[rule->kind]);
		put_text(rows, profile->events.names[rule->event]);
		put_unless_zero(rows, rule->bound);
		put_others(rows, profile, rule);
		put_int64(rows, rule->support);
		put_int64(rows, rule->exceptions);
		put_text(rows, describe_rule(profile, rule));
		MemoryContextSwitchTo(caller);
		rows_end(rows);
	}
	return (Datum) 0;
}

static void *
prepare_inspector(void *profile)
{
	return inspector_create(profile);
}

SQL_FUNCTION(masm_is_anomalous)
{
	Inspector *inspector = cached_argument(fcinfo, 0, &profile_type, prepare_inspector);

	PG_RETURN_BOOL(inspector_flags(inspector, PG_GETARG_ARRAYTYPE_P(1)));
}

SQL_FUNCTION(masm_anomalies)
{
	Inspector *inspector = cached_argument(fcinfo, 0, &profile_type, prepare_inspector);
	const Anomaly *anomaly = inspector_explain(inspector, PG_GETARG_ARRAYTYPE_P(1));
	Rows *rows = rows_begin(fcinfo);

	for (; anomaly->rule; anomaly++)
	{
		put_text(rows, anomaly->rule);
		put_unless_zero(rows, anomaly->position);
		put_text(rows, anomaly->event);
		put_text(rows, anomaly->explanation);
		rows_end(rows);
	}
	return (Datum) 0;
}
