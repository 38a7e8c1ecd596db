-- 10,000 failing calls in one session leave behind no memory, JIT code or open files.
SELECT no_plan();
SET client_min_messages = error;
SET work_mem = '64kB';

-- NULL where /proc is missing, and under ASan, which holds on to freed memory.
CREATE FUNCTION process_kb() RETURNS bigint LANGUAGE sql
RETURN (SELECT substring(pg_read_file('/proc/self/status', 0, 9999, true) FROM 'VmSize:\s*(\d+)')::bigint
        WHERE pg_read_file('/proc/self/maps', 0, 999999, true) !~ 'libasan');

CREATE FUNCTION fail_often(call text, state text, times int) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    FOR i IN 1..times LOOP
        BEGIN
            EXECUTE call;
            RAISE 'it did not fail: %', call;
        EXCEPTION WHEN others THEN
            IF SQLSTATE <> state THEN
                RAISE;
            END IF;
        END;
    END LOOP;
END $$;

CREATE TABLE usage (what text, times int, contexts bigint, process_kb bigint, files bigint);
CREATE FUNCTION note_usage(what text, times int) RETURNS void LANGUAGE sql AS $$
    INSERT INTO usage VALUES (what, times, (SELECT sum(total_bytes) FROM pg_backend_memory_contexts), process_kb(),
                              (SELECT count(*) FROM pg_ls_dir('/proc/self/fd', true, false)))
$$;

CREATE TABLE calls (what text, state text, times int, call text);
INSERT INTO calls VALUES
    ('a bad pattern after a good one', '2201B', 10000,
     $$SELECT masm.syntax_agg(p, p) FROM unnest('{a+b,(}'::text[]) p$$),
    ('an error after a pattern was compiled to machine code', '22012', 10000,
     $$SELECT masm.parse('{"name":"a","syntax":"(?<n>[ab]+)c","isRegex":true,"children":[]}', repeat('ab', 3000 + i) || 'c'), 1 / (3 - i)
       FROM generate_series(1, 3) i$$),
    ('a damaged matrix', '22P02', 10000, $$SELECT '{"events":["a"],"transitions":[]}'::masm.matrix$$),
    ('a tie', '21000', 10000, $$SELECT masm.matrix_agg(1, 1, e) FROM unnest('{a,b}'::text[]) e$$),
    ('a tie after spilling', '21000', 300, $$SELECT masm.matrix_agg(i % 2000, 1, i::text) FROM generate_series(0, 2000) i$$),
    ('a gzip stream that is cut short', '22000', 10000, $$SELECT count(*) FROM masm.records('\x1f8b08000000000000034be4', 'LATIN1', '^a')$$),
    ('an error while a file is open', '22012', 10000, $$SELECT 1 / (id - 1) FROM masm.read_log('PG_VERSION', 'LATIN1')$$),
    ('a duplicate id', '23505', 10000,
     $$SELECT masm.conversations('SELECT 1 AS id, ''e'' AS event, ''{"a":1}''::jsonb AS fields FROM generate_series(1, 2)')$$);

-- The first calls fill the server's own caches.
SELECT format('SELECT fail_often(%L, %L, 20), note_usage(%L, 0)', call, state, 'warming up'),
       format('SELECT note_usage(%L, 0)', what),
       format('SELECT fail_often(%L, %L, %s)', call, state, times),
       format('SELECT note_usage(%L, %s)', what, times)
FROM calls \gexec

-- A leak of 32 bytes a call would show.
SELECT is(count(*)::int, 8, 'every kind of call was measured') FROM usage WHERE times > 0;
SELECT is_empty($$SELECT before, after FROM usage before JOIN usage after USING (what)
                  WHERE before.times = 0 AND after.times > 0
                    AND (after.contexts - before.contexts > 300000 OR after.process_kb - before.process_kb > 300
                         OR after.files > before.files)$$, 'none leaks');

SELECT * FROM finish();
