-- What a benchmark calls. Its queries run in one process unless it calls use_workers.

ALTER DATABASE masm_bench SET max_parallel_workers_per_gather = 0;
ALTER DATABASE masm_bench SET jit = off;
ALTER DATABASE masm_bench SET work_mem = '256MB';

CREATE FUNCTION scaled(size bigint) RETURNS bigint LANGUAGE sql IMMUTABLE
RETURN greatest(1, size * :scale);

CREATE TABLE timings (id serial, what text PRIMARY KEY, seconds float8, items bigint, versus text REFERENCES timings);

-- Records the best of several runs. `items` is how many rows or events the query works on, and
-- `versus` names an earlier timing to give the ratio to. `before` runs, untimed, ahead of each run.
CREATE PROCEDURE bench(what text, query text, items bigint DEFAULT NULL, versus text DEFAULT NULL,
                       runs int DEFAULT 3, before text DEFAULT NULL) LANGUAGE plpgsql AS $$
DECLARE
    started timestamptz;
    best interval;
BEGIN
    FOR run IN 1..runs LOOP
        IF before IS NOT NULL THEN
            EXECUTE before;
            COMMIT;
        END IF;
        started := clock_timestamp();
        EXECUTE query;
        best := least(best, clock_timestamp() - started);
        COMMIT;
    END LOOP;
    INSERT INTO timings (what, seconds, items, versus) VALUES (what, extract(epoch FROM best), items, versus);
END $$;

-- The ratio is per item where both timings have items.
CREATE VIEW report AS
SELECT line FROM (
    VALUES (-1, '| What | Items | ms | ns each | Ratio | To |'), (0, '|---|--:|--:|--:|--:|---|')
    UNION ALL
    SELECT t.id, format('| %s | %s | %s | %s | %s | %s |', t.what, to_char(t.items, 'FM999,999,999,999'),
                        round(t.seconds::numeric * 1000, CASE WHEN t.seconds < 0.01 THEN 2 ELSE 0 END),
                        round(t.seconds * 1e9 / t.items),
                        round((t.seconds / v.seconds * coalesce(v.items::float8 / t.items, 1))::numeric, 2), t.versus)
    FROM timings t LEFT JOIN timings v ON v.what = t.versus
) lines (id, line) ORDER BY id;
