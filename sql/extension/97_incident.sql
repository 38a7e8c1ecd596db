-- What was different during an incident, from a tracked model.

CREATE FUNCTION masm._as_periods(tstzmultirange) RETURNS tstzmultirange LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN $1;
CREATE FUNCTION masm._as_periods(tstzrange) RETURNS tstzmultirange LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN multirange($1);
CREATE FUNCTION masm._as_periods(text) RETURNS tstzmultirange LANGUAGE sql STABLE PARALLEL SAFE RETURN masm._parse_during($1);
COMMENT ON FUNCTION masm._as_periods(tstzmultirange) IS 'internal: a multirange as it is';
COMMENT ON FUNCTION masm._as_periods(tstzrange) IS 'internal: a range as a multirange';
COMMENT ON FUNCTION masm._as_periods(text) IS 'internal: a literal as a multirange';

CREATE FUNCTION masm._default_baseline(during tstzmultirange) RETURNS tstzmultirange
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET timezone = 'UTC' AS $$
BEGIN
    IF isfinite(lower(during)) IS NOT TRUE THEN
        RAISE invalid_parameter_value USING MESSAGE = 'the incident has no start, so no baseline comes before it',
            HINT = 'Give the range a lower bound, or give a baseline.';
    END IF;
    RETURN (SELECT range_agg(tstzrange(lower(r) - greatest(nullif(upper(r), 'infinity') - lower(r), '24 hours'), lower(r)))
            FROM unnest(during) r WHERE isfinite(lower(r)));
END $$;
COMMENT ON FUNCTION masm._default_baseline IS 'internal: the day before each range, or more before a longer one';

CREATE FUNCTION masm._sample_periods(periods tstzmultirange, share float8) RETURNS tstzmultirange
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT periods * range_agg(CASE WHEN share < 1 AND isfinite(lower(r)) AND isfinite(upper(r))
                                    THEN tstzrange(lower(r) + (upper(r) - lower(r)) * (slice / slices),
                                                   lower(r) + (upper(r) - lower(r)) * ((slice + share) / slices))
                                    ELSE r END)
    FROM unnest(periods) r, (VALUES (100::float8)) s (slices), generate_series(0, slices::int - 1) slice;
END;
COMMENT ON FUNCTION masm._sample_periods IS 'internal: evenly spaced slices that cover a share of some periods';

CREATE FUNCTION masm.incident(name text, during anyelement, baseline anycompatible DEFAULT NULL::text,
                              excluding tstzmultirange DEFAULT NULL, max_q float8 DEFAULT 0.05,
                              examples integer DEFAULT 3) RETURNS SETOF masm.finding
LANGUAGE plpgsql STABLE ROWS 5 COST 100000 SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    -- The tests use every trace. The baseline's own traces serve only to group the changes.
    sampled_traces constant float8 := 20000;
    sampled_events constant float8 := 2000000;
    incident tstzmultirange := masm._as_periods(during);
    usual tstzmultirange;
    sampled tstzmultirange;
    before masm.matrix;
    after masm.matrix;
BEGIN
    IF isempty(incident) IS NOT FALSE THEN
        RETURN;
    END IF;
    usual := coalesce(masm._as_periods(baseline), masm._default_baseline(incident)) - incident - coalesce(excluding, '{}');
    before := masm.matrix_of(name, usual);
    after := masm.matrix_of(name, incident);
    IF max_q IS NOT NULL AND NOT EXISTS (SELECT FROM masm.diff(before, after, max_q)) THEN
        RETURN;
    END IF;
    SELECT coalesce(masm._sample_periods(usual, least(sampled_traces / (s.traces + 1), sampled_events / (s.events + 1))), '{}')
    INTO sampled FROM masm.summary(before) s;

    RETURN QUERY SELECT * FROM unnest((
        SELECT masm.findings_agg(before, after, max_q, examples, p.is_after, t.trace, upper(t.span) - lower(t.span), t.events)
        FROM (VALUES (false, sampled), (true, incident)) p (is_after, period)
        LEFT JOIN LATERAL masm.traces_of(name, p.period) t ON NOT t.open AND lower(t.span) <@ p.period));
END $$;

-- A bare literal does not fit anyelement.
CREATE FUNCTION masm.incident(name text, during text, baseline anycompatible DEFAULT NULL::text,
                              excluding tstzmultirange DEFAULT NULL, max_q float8 DEFAULT 0.05,
                              examples integer DEFAULT 3) RETURNS SETOF masm.finding
LANGUAGE sql STABLE ROWS 5 COST 100000 AS $$
    SELECT * FROM masm.incident(name, masm._as_periods(during), baseline, excluding, max_q, examples)
$$;

COMMENT ON FUNCTION masm.incident(text, anyelement, anycompatible, tstzmultirange, float8, integer)
    IS 'what a tracked model did differently in a range or multirange, against a baseline';
COMMENT ON FUNCTION masm.incident(text, text, anycompatible, tstzmultirange, float8, integer)
    IS 'incident, for a range or a multirange written as a literal';
