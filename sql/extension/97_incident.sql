-- What was different during an incident, from a tracked model.

CREATE FUNCTION masm._as_periods(tstzmultirange) RETURNS tstzmultirange LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN $1;
CREATE FUNCTION masm._as_periods(tstzrange) RETURNS tstzmultirange LANGUAGE sql IMMUTABLE PARALLEL SAFE RETURN multirange($1);
CREATE FUNCTION masm._as_periods(text) RETURNS tstzmultirange LANGUAGE sql STABLE PARALLEL SAFE RETURN masm._parse_during($1);
COMMENT ON FUNCTION masm._as_periods(tstzmultirange) IS 'internal: a multirange as it is';
COMMENT ON FUNCTION masm._as_periods(tstzrange) IS 'internal: a range as a multirange';
COMMENT ON FUNCTION masm._as_periods(text) IS 'internal: a literal as a multirange';

CREATE FUNCTION masm._as_periods(other anyelement) RETURNS tstzmultirange
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RAISE datatype_mismatch USING MESSAGE = format('a period cannot be of type %s', pg_typeof(other)),
        HINT = 'Give a tstzrange, such as tstzrange(began, ended), or a tstzmultirange.';
END $$;
COMMENT ON FUNCTION masm._as_periods(anyelement) IS 'internal: refuses any other type';

CREATE FUNCTION masm._default_baseline(during tstzmultirange) RETURNS tstzmultirange
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET timezone = 'UTC' AS $$
BEGIN
    IF isfinite(lower(during)) IS NOT TRUE THEN
        RAISE invalid_parameter_value USING MESSAGE = 'the incident has no start, so no baseline comes before it',
            HINT = 'Give the range a lower bound, or give a baseline.';
    END IF;
    RETURN (SELECT range_agg(tstzrange(lower(r) - greatest(least(upper(r), now()) - lower(r), '24 hours'), lower(r)))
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

-- Of the traces that began lately, only the short ones have closed, and they are no fair sample.
CREATE FUNCTION masm._tracked__settled_time(model regclass, baseline tstzmultirange) RETURNS tstzmultirange
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET jit = off SET enable_seqscan = off AS $$
DECLARE
    t masm._tracking := masm._load_tracking(model);
    long_trace interval;
    first_at timestamptz;
BEGIN
    EXECUTE format('SELECT percentile_disc(0.99) WITHIN GROUP (ORDER BY length), (SELECT min(first_at) FROM %1$s)
                    FROM (SELECT s.length FROM masm._bounded_ranges($1) r,
                                 LATERAL (SELECT last_at - first_at AS length FROM %1$s
                                          WHERE first_at BETWEEN r.first AND r.last ORDER BY first_at) s
                          LIMIT 1000) sample', t.traces)
    INTO long_trace, first_at USING baseline;
    RETURN multirange(tstzrange(first_at, NULL) * tstzrange(NULL, t.closed_before - coalesce(long_trace, '0')));
END $$;
COMMENT ON FUNCTION masm._tracked__settled_time IS 'internal: _settled_time, as the owner';

CREATE FUNCTION masm._settled_time(name text, baseline tstzmultirange) RETURNS tstzmultirange
    AS 'MODULE_PATHNAME', 'masm_read_as_owner' LANGUAGE C STABLE COST 100000;
COMMENT ON FUNCTION masm._settled_time IS 'internal: from a model''s first trace to the time by which nearly all have closed';

-- For an incident that is too recent to judge. NULL if it is known that no trace began: an outage.
CREATE FUNCTION masm._reason_to_wait(name text, incident tstzmultirange) RETURNS text LANGUAGE sql STABLE
RETURN CASE WHEN ((masm.status_of(name)).refreshed_at > coalesce(lower(incident), '-infinity')) IS NOT TRUE
            THEN 'The model has not been refreshed since the incident began.'
            WHEN EXISTS (SELECT FROM masm.traces_of(name, incident) WHERE lower(span) <@ incident)
            THEN 'The incident''s traces have not had time to close.' END;
COMMENT ON FUNCTION masm._reason_to_wait IS 'internal: why a recent incident has no findings yet';

CREATE FUNCTION masm._seconds_so_far(periods tstzmultirange) RETURNS numeric LANGUAGE sql STABLE PARALLEL SAFE
RETURN (SELECT sum(extract(epoch FROM least(last, now())) - extract(epoch FROM first)) FROM masm._bounded_ranges(periods));
COMMENT ON FUNCTION masm._seconds_so_far IS 'internal: how long some periods have lasted';

-- Whether traces that begin at the baseline's rate would leave a gap so long with a chance above max_q.
CREATE FUNCTION masm._is_usual_gap(gap tstzmultirange, baseline tstzmultirange, baseline_traces numeric, max_q float8)
RETURNS boolean LANGUAGE sql STABLE PARALLEL SAFE
RETURN baseline_traces * masm._seconds_so_far(gap) < -ln(nullif(max_q, 0)) * masm._seconds_so_far(baseline);
COMMENT ON FUNCTION masm._is_usual_gap IS 'internal: whether a time with no traces is too short for an outage';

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
    settled tstzmultirange;
    reason_to_wait text;
    sampled tstzmultirange;
    before masm.matrix;
    after masm.matrix;
BEGIN
    IF isempty(incident) IS NOT FALSE THEN
        RETURN;
    END IF;
    usual := coalesce(masm._as_periods(baseline), masm._default_baseline(incident)) - incident - coalesce(excluding, '{}');
    settled := masm._settled_time(name, usual);
    IF incident && settled THEN
        incident := incident * settled;
    ELSE
        reason_to_wait := masm._reason_to_wait(name, incident);
    END IF;
    IF reason_to_wait IS NOT NULL THEN
        RETURN NEXT (1, NULL, NULL, 'pending', NULL, NULL, 0, '{}', reason_to_wait, '{}')::masm.finding;
        RETURN;
    END IF;

    usual := usual * settled;
    before := masm.matrix_of(name, usual);
    after := masm.matrix_of(name, incident);
    IF max_q IS NOT NULL AND NOT EXISTS (SELECT FROM masm.diff(before, after, max_q)) THEN
        RETURN;
    ELSIF (masm.summary(after)).traces = 0 AND masm._is_usual_gap(incident, usual, (masm.summary(before)).traces, max_q) THEN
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
