-- Loaded before each pgTAP suite.
SET client_min_messages = warning;

-- Makes plans parallel however small the table is, or serial however large.
CREATE PROCEDURE use_workers(workers int) LANGUAGE sql AS $$
    SELECT set_config('max_parallel_workers_per_gather', workers::text, false),
           set_config('parallel_setup_cost', '0', false),
           set_config('parallel_tuple_cost', '0', false),
           set_config('min_parallel_table_scan_size', '0', false)
$$;

CREATE FUNCTION plan_of(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    line text;
    plan text := '';
BEGIN
    FOR line IN EXECUTE 'EXPLAIN (COSTS OFF) ' || query LOOP
        plan := plan || line || E'\n';
    END LOOP;
    RETURN plan;
END $$;

-- Seeded draws from 0 to n - 1 that depend on neither the plan nor the server's version.
CREATE FUNCTION draw(seed bigint, i bigint, n int) RETURNS int LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN abs(hashint8extended(i, seed) % n);

-- Short forms: each argument is a trace, with spaces between its events.
CREATE FUNCTION matrix_from(VARIADIC traces text[]) RETURNS masm.matrix LANGUAGE sql
RETURN (SELECT masm.matrix_agg(string_to_array(trace, ' ')) FROM unnest(traces) trace);

CREATE FUNCTION traces_from(VARIADIC traces text[]) RETURNS masm.traces LANGUAGE sql
RETURN (SELECT masm.traces_agg(string_to_array(trace, ' ')) FROM unnest(traces) trace);
