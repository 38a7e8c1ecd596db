-- Reading a tracked model. These are STABLE, so each sees one moment whatever a refresh does.

-- Takes the longest periods that fit, then shorter ones, and counts the traces in what is left.
CREATE FUNCTION masm._tracked_matrix_of(model regclass, during tstzmultirange) RETURNS masm.matrix
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET jit = off SET enable_seqscan = off AS $$
DECLARE
    t masm._tracking := masm._load_tracking(model);
    widths interval[] := masm._period_widths(t);
    rest tstzmultirange := coalesce(during, '{(,)}');
    parts masm.matrix[] := ARRAY[masm.matrix '{"events":[],"transitions":[]}'];
    part masm.matrix;
    covered tstzmultirange;
BEGIN
    FOR level IN REVERSE cardinality(widths)..1 LOOP
        EXECUTE format($sql$SELECT masm.sum(p.matrix), range_agg(p.span)
                            FROM masm._bounded_ranges($1) r,
                                 LATERAL (SELECT matrix, span FROM %s, tstzrange(start, start + width) span
                                          WHERE width = $2 AND start BETWEEN r.first AND r.last AND span <@ r.range
                                          OFFSET 0) p$sql$, t.periods)
        INTO part, covered USING rest, widths[level];
        parts := parts || part;
        rest := rest - coalesce(covered, '{}');
    END LOOP;

    EXECUTE format('SELECT masm._steps_matrix(s.steps)
                    FROM masm._bounded_ranges($1) r,
                         LATERAL (SELECT steps FROM %s WHERE first_at BETWEEN r.first AND r.last AND first_at <@ r.range
                                                         AND (last_at < $2) IS TRUE OFFSET 0) s', t.traces)
    INTO part USING rest, t.closed_before;
    RETURN (SELECT masm.sum(matrix) FROM unnest(parts || part) matrix);
END $$;
COMMENT ON FUNCTION masm._tracked_matrix_of IS 'internal: matrix_of, as the owner';

CREATE FUNCTION masm._bounded_ranges(ranges tstzmultirange)
RETURNS TABLE (range tstzrange, first timestamptz, last timestamptz)
LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT r, coalesce(lower(r), '-infinity'), coalesce(upper(r), 'infinity') FROM unnest(ranges) r;
END;
COMMENT ON FUNCTION masm._bounded_ranges IS 'internal: ranges with bounds that an index can use';

CREATE FUNCTION masm._tracked_traces_of(model regclass, during tstzmultirange)
RETURNS TABLE (trace text, span tstzrange, events text[], open boolean)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    t masm._tracking := masm._load_tracking(model);
    earliest constant timestamptz := timestamptz '0001-01-01 00:00+00';
    -- Where such a trace can begin. Ranges that meet become one, so no trace comes twice.
    beginnings tstzmultirange := (
        SELECT range_agg(tstzrange(greatest(first, earliest) - t.longest, greatest(last, earliest), '[]'))
        FROM masm._bounded_ranges(coalesce(during, '{(,)}')));
BEGIN
    RETURN QUERY EXECUTE format($sql$
        SELECT s.key, s.span, masm._steps_events(s.steps), s.last_at >= $3
        FROM masm._bounded_ranges($1) r,
             LATERAL (SELECT *, tstzrange(first_at, last_at, '[]') AS span FROM %s
                      WHERE first_at BETWEEN r.first AND r.last ORDER BY first_at, key COLLATE "C") s
        WHERE $2 IS NULL OR s.span && $2
        $sql$, t.traces) USING beginnings, during, t.closed_before;
END $$;
COMMENT ON FUNCTION masm._tracked_traces_of IS 'internal: traces_of, as the owner';

-- A bare literal fits a range and a multirange equally well, and text better than either.
CREATE FUNCTION masm._parse_during(during text) RETURNS tstzmultirange LANGUAGE sql STABLE STRICT PARALLEL SAFE
RETURN CASE WHEN during ~ '^\s*[{]' THEN during::tstzmultirange ELSE multirange(during::tstzrange) END;
COMMENT ON FUNCTION masm._parse_during IS 'internal: reads a range or a multirange';

CREATE FUNCTION masm.matrix_of(name text, during tstzmultirange) RETURNS masm.matrix
    AS 'MODULE_PATHNAME', 'masm_read_as_owner' LANGUAGE C STABLE COST 100000;
CREATE FUNCTION masm.matrix_of(name text, during tstzrange DEFAULT NULL) RETURNS masm.matrix
    LANGUAGE sql STABLE RETURN masm.matrix_of(name, multirange(during));
CREATE FUNCTION masm.matrix_of(name text, during text) RETURNS masm.matrix
    LANGUAGE sql STABLE RETURN masm.matrix_of(name, masm._parse_during(during));

COMMENT ON FUNCTION masm.matrix_of(text, tstzmultirange) IS 'the matrix of the closed traces that began in some ranges';
COMMENT ON FUNCTION masm.matrix_of(text, tstzrange) IS 'the matrix of the closed traces that began in a range';
COMMENT ON FUNCTION masm.matrix_of(text, text) IS 'matrix_of, for a range or a multirange written as a literal';

CREATE FUNCTION masm.traces_of(name text, during tstzmultirange)
    RETURNS TABLE (trace text, span tstzrange, events text[], open boolean)
    AS 'MODULE_PATHNAME', 'masm_read_as_owner' LANGUAGE C STABLE COST 100000;
CREATE FUNCTION masm.traces_of(name text, during tstzrange DEFAULT NULL)
    RETURNS TABLE (trace text, span tstzrange, events text[], open boolean) LANGUAGE sql STABLE
    BEGIN ATOMIC SELECT * FROM masm.traces_of(name, multirange(during)); END;
CREATE FUNCTION masm.traces_of(name text, during text)
    RETURNS TABLE (trace text, span tstzrange, events text[], open boolean) LANGUAGE sql STABLE
    BEGIN ATOMIC SELECT * FROM masm.traces_of(name, masm._parse_during(during)); END;

COMMENT ON FUNCTION masm.traces_of(text, tstzmultirange) IS 'the traces that overlap some ranges';
COMMENT ON FUNCTION masm.traces_of(text, tstzrange) IS 'the traces that overlap a range';
COMMENT ON FUNCTION masm.traces_of(text, text) IS 'traces_of, for a range or a multirange written as a literal';

CREATE TYPE masm._model_status AS (
    source regclass, state text, refreshed_at timestamptz, queued_rows bigint, lag interval, open_traces bigint,
    rows bigint, late_rows bigint, skipped_rows bigint, unmatched_share float8
);
COMMENT ON TYPE masm._model_status IS 'internal: the columns of masm.status';

-- One role's damaged model must not hide the state of the others.
CREATE FUNCTION masm._tracked_status_of(model regclass) RETURNS masm._model_status
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    t masm._tracking;
    status masm._model_status;
BEGIN
    t := masm._load_tracking(model);
    EXECUTE format($sql$
        SELECT $1, CASE WHEN $2 = 'ok' AND NOT is_built THEN 'not built' ELSE $2 END, refreshed_at, queue.*,
               (SELECT count(*) FROM %s WHERE last_at >= $3), rows, late_rows, skipped_rows,
               skipped_rows::float8 / nullif(rows, 0)
        FROM %s, (SELECT count(*), greatest(statement_timestamp() - min(masm$queued_at), '0') FROM %s) queue
        $sql$, t.traces, t.state, t.queue)
    INTO status
    USING (SELECT relation FROM masm._tracking_triggers(t) WHERE is_source), masm._source_state(t), t.closed_before;
    RETURN status;
EXCEPTION WHEN object_not_in_prerequisite_state OR syntax_error_or_access_rule_violation
            OR no_data_found OR too_many_rows THEN
    status.state := 'damaged';
    RETURN status;
END $$;
COMMENT ON FUNCTION masm._tracked_status_of IS 'internal: status_of, as the owner';

CREATE FUNCTION masm.status_of(name text) RETURNS masm._model_status
    AS 'MODULE_PATHNAME', 'masm_read_as_owner' LANGUAGE C STABLE COST 100000;
COMMENT ON FUNCTION masm.status_of IS 'one model''s row of masm.status';

CREATE VIEW masm.status AS
SELECT v.name, v.schema, v.owner::regrole, s.*
FROM (SELECT * FROM masm._tracked_views() WHERE has_table_privilege(view, 'SELECT') OFFSET 0) v,
     masm.status_of(v.schema || '.' || v.name) s;
COMMENT ON VIEW masm.status IS 'the state of each tracked model that this role may read';
GRANT SELECT ON masm.status TO PUBLIC;

