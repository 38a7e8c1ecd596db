-- What tracking must equal: traces cut by window functions and counted by matrix_agg.
-- The rows have the columns id, job, at and step, and a pause of more than an hour ends a trace.

CREATE FUNCTION rebuilt_rows(source regclass, starts text)
RETURNS TABLE (job text, visit bigint, began timestamptz, ended timestamptz, at timestamptz, place bigint, step text)
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY EXECUTE format($sql$
        SELECT job::text, visit, min(at) OVER trace, max(at) OVER trace, at, place, step
        FROM (SELECT *, count(*) FILTER (WHERE pause > '1 hour' OR step = $1) OVER (PARTITION BY job ORDER BY place) AS visit
              FROM (SELECT job, at, step, row_number() OVER job AS place, at - lag(at) OVER job AS pause
                    FROM %s WHERE (job, at, step) IS NOT NULL
                    WINDOW job AS (PARTITION BY job ORDER BY at, id)) paused) visits
        WINDOW trace AS (PARTITION BY job, visit)$sql$, source) USING starts;
END $$;

CREATE FUNCTION bytes_of(matrix masm.matrix) RETURNS bytea LANGUAGE sql STABLE
RETURN masm.matrix_send(coalesce(matrix, '{"events":[],"transitions":[]}'));

CREATE FUNCTION rebuilt(source regclass, during tstzmultirange DEFAULT '{(,)}', starts text DEFAULT NULL)
RETURNS bytea LANGUAGE sql STABLE
RETURN (SELECT bytes_of(masm.matrix_agg((job, visit), at, place, step))
        FROM rebuilt_rows(source, starts) WHERE began <@ during AND ended < now() - interval '1 hour');

CREATE FUNCTION tracked(model text, during tstzmultirange DEFAULT NULL) RETURNS bytea LANGUAGE sql STABLE
RETURN masm.matrix_send(masm.matrix_of(model, during));

-- The model has the table's name.
CREATE PROCEDURE track(source regclass, starts text DEFAULT NULL) LANGUAGE sql
BEGIN ATOMIC
    SELECT masm.track((SELECT relname FROM pg_class WHERE oid = source), source, id => 'id', trace => 'job',
                      event => 'step', at => 'at', idle => '1 hour', starts => starts);
END;

-- Refreshes, and says whether the model then equals a rebuild from `source`, byte for byte.
CREATE FUNCTION agrees(model text, source regclass DEFAULT NULL, starts text DEFAULT NULL) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM masm.refresh(model);
    RETURN tracked(model) = rebuilt(coalesce(source, model::regclass), starts => starts);
END $$;
