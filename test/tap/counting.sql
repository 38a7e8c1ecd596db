-- matrix_agg and traces_agg against plain SQL, on seeded random logs, in every kind of plan.
SELECT no_plan();
SET search_path = public, masm;

CREATE TABLE log AS
SELECT trace, seq, id, 'e' || draw(3, id, 7) AS event,
       timestamptz '2026-01-01' + (seq / 3) * (seq / 3) * interval '1.7 ms' AS at
FROM (SELECT *, row_number() OVER (ORDER BY trace, seq) AS id
      FROM generate_series(-20, 1500) trace,
           generate_series(-3, CASE WHEN trace = 7 THEN 9000 ELSE draw(1, trace, 30) - 3 END) seq) s
ORDER BY draw(2, id, 1000000);
ANALYZE log;

CREATE VIEW pairs AS
SELECT trace, lag(event) OVER (PARTITION BY trace ORDER BY seq) AS source, event AS target FROM log
UNION ALL
(SELECT DISTINCT ON (trace) trace, event, NULL FROM log ORDER BY trace, seq DESC);

CREATE TABLE expected AS
SELECT source, target, sum(n)::bigint AS count, count(*) AS traces, sum(n * n)::bigint AS squares
FROM (SELECT source, target, count(*) AS n FROM pairs GROUP BY trace, source, target) s
GROUP BY source, target;

CREATE FUNCTION counts_right(arguments text, setting text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    m matrix;
BEGIN
    EXECUTE format('CREATE TEMP TABLE result AS SELECT matrix_agg(%s, event) FROM log', arguments);
    SELECT * INTO m FROM result;
    DROP TABLE result;
    RETURN bag_eq(format('SELECT source, target, count, traces, squares FROM transitions(%L)', m),
                  'TABLE expected', arguments || ', ' || setting);
END $$;

CREATE TYPE mood AS ENUM ('low', 'high');
CREATE DOMAIN line_number AS int;
CREATE TABLE forms (arguments text);
INSERT INTO forms VALUES
    ('trace, seq'), ('trace::int2, seq::int2'), ('trace * 10000000000, seq * 1000000000000000'),
    ('trace::text, seq::line_number'), ($$repeat('long ', 30) || trace, seq / 3.0$$),
    ('md5(trace::text)::uuid, seq::float8'), ($$(trace / 10, 'x' || trace % 10), (seq / 5, seq)$$),
    ('round(trace, abs(seq) % 3), seq'), ($$trace * interval '1 day', seq * interval '1 s'$$),
    ('ARRAY[trace], to_char(seq + 10, ''00000'')'), ('(trace + 100)::text::xid, seq'),
    ('trace, to_timestamp(seq / 4), id'), ($$trace, 'same', seq$$), ($$trace, date '2026-01-01' + seq$$),
    ($$trace, (CASE WHEN seq < 2 THEN 'low' ELSE 'high' END)::mood, seq::numeric$$),
    ('hashint4(trace), seq');

CALL use_workers(0);
SELECT counts_right(arguments, 'in memory') FROM forms;

CREATE TABLE whole AS SELECT matrix_agg(trace, seq, event) AS m, traces_agg(trace, seq, event) AS t FROM log;
CREATE TABLE arrays AS SELECT trace, array_agg(event ORDER BY seq) AS events FROM log GROUP BY trace;
SELECT bag_eq('SELECT events, count FROM whole, variants(t)', 'SELECT events, count(*) FROM arrays GROUP BY 1',
              'traces_agg counts the distinct traces');
SELECT ok(t::matrix = m, 'traces cast to the same matrix') FROM whole;
SELECT is(summary(m), ROW(1521::bigint, (SELECT count(*) FROM log), 7, (SELECT count(*)::int FROM expected), 0::bigint),
          'summary') FROM whole;

CREATE FUNCTION same_bytes(setting text) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    query text;
BEGIN
    FOREACH query IN ARRAY ARRAY[
        'SELECT matrix_agg(trace, seq, event) m, traces_agg(trace, seq, event) t FROM log',
        'SELECT matrix_agg(events) m, traces_agg(events) t FROM arrays',
        'SELECT sum(m) m, (SELECT t FROM whole) FROM (SELECT matrix_agg(trace, seq, event) m FROM log GROUP BY trace % 3) s',
        'SELECT sum(m) m, (SELECT t FROM whole) FROM (SELECT matrix_agg(trace, seq, event) m FROM log GROUP BY trace) s',
        'SELECT matrix_agg(trace, seq, event) m, traces_agg(trace, seq, event) t FROM log '
        'GROUP BY GROUPING SETS ((trace % 2), (trace % 3), ()) HAVING grouping(trace % 2, trace % 3) = 3']
    LOOP
        EXECUTE 'CREATE TEMP TABLE result AS ' || query;
        RETURN NEXT bag_eq('SELECT m::text, t::text FROM result', 'SELECT m::text, t::text FROM whole', query || ', ' || setting);
        DROP TABLE result;
    END LOOP;
END $$;
SELECT same_bytes('in memory');

SET work_mem = '64kB';
SET hash_mem_multiplier = 1;
SELECT counts_right(arguments, 'spilled') FROM forms;
SELECT same_bytes('spilled');
SET temp_file_limit = 0;
SELECT throws_ok('SELECT matrix_agg(trace, seq, event) FROM log', '53400', NULL, 'it does spill');
RESET temp_file_limit;

-- 400,000 keys have some hashes in common, and make more runs than one merge takes.
SELECT is(summary(matrix_agg(i % 400000, i, 'e' || i / 400000)), ROW(400000::bigint, 800000::bigint, 2, 3, 0::bigint),
          'many runs, and keys whose hashes collide')
FROM generate_series(0, 799999) i;

-- So many traces in no order that rows wait in batches. Multiplying by a prime visits each number once.
CREATE VIEW scattered AS
SELECT i % 40009 AS trace, i, 'e' || i / 40009 AS event FROM (SELECT i * 7919 % 160036 FROM generate_series(0, 160035) i) s (i);
CREATE FUNCTION scattered_right(memory text) RETURNS SETOF text LANGUAGE sql AS $$
    SELECT set_config('work_mem', memory, true);
    SELECT is(traces::text, '{"version":1,"events":["e0","e1","e2","e3"],"variants":[{"count":40009,"events":[1,2,3,4]}]}',
              'scattered rows, in ' || memory)
    FROM (SELECT traces_agg('key ' || trace, i::numeric, event) FROM scattered
          UNION ALL SELECT traces_agg(trace, i, event) FROM scattered) both_forms (traces)
$$;
SELECT scattered_right('64MB');
SELECT scattered_right('5MB');

CREATE TABLE toasted AS SELECT repeat('k', 9000) AS trace, repeat('p', 9000) || i AS position, repeat('e', 9000) AS event FROM generate_series(1, 2) i;
SELECT is(traces_agg(trace, position, event)::text, traces_from(repeat('e', 9000) || ' ' || repeat('e', 9000))::text, 'compressed values')
FROM toasted;

CALL use_workers(2);
SELECT matches(plan_of('SELECT matrix_agg(trace, seq, event) FROM log'), 'Partial Aggregate', 'rows are counted in parallel');
SELECT matches(plan_of('SELECT matrix_agg(events), traces_agg(events) FROM arrays'), 'Partial Aggregate', 'and so are arrays');
SELECT counts_right(arguments, 'parallel and spilled') FROM forms;
SELECT same_bytes('parallel and spilled');
RESET work_mem;
SELECT counts_right(arguments, 'parallel') FROM forms;
SELECT same_bytes('parallel');
SELECT is(matrix_agg(trace, seq, event)::text, NULL, 'no rows give NULL in parallel') FROM log WHERE id < 0;
SELECT is(traces_agg(events)::text, NULL, 'no arrays give NULL in parallel') FROM arrays WHERE trace > 9999;
CALL use_workers(0);

-- A window asks for the result after every row.
SELECT bag_eq(
    $$SELECT id, matrix_agg(trace, seq, event) OVER w::text, traces_agg(ARRAY[event]) OVER w::text,
             matrix_agg(ARRAY[event, 'z']) OVER w::text AS pairs
      FROM log WHERE trace BETWEEN 1 AND 4 WINDOW w AS (ORDER BY id ROWS 20 PRECEDING)$$,
    $$SELECT a.id, matrix_agg(b.trace, b.seq, b.event)::text, traces_agg(ARRAY[b.event])::text,
             matrix_agg(ARRAY[b.event, 'z'])::text AS pairs
      FROM log a JOIN log b ON b.id BETWEEN a.id - 20 AND a.id
      WHERE a.trace BETWEEN 1 AND 4 AND b.trace BETWEEN 1 AND 4 GROUP BY a.id$$,
    'window frames equal groups');

-- A tie is found wherever its two rows end up.
CREATE VIEW tied AS SELECT trace, seq, event FROM log UNION ALL SELECT 7, 5000, 'other';
SELECT throws_ok('SELECT matrix_agg(trace, seq, event) FROM tied', '21000', 'trace 7 has different events at position 5000');
SET work_mem = '64kB';
SELECT throws_ok('SELECT traces_agg(trace, seq::numeric, event) FROM tied', '21000', 'trace 7 has different events at position 5000');
RESET work_mem;
SELECT throws_ok($$SELECT matrix_agg(1, least(i, 65536)::numeric, (i = 65537)::text) FROM generate_series(1, 65537) i$$,
                 '21000', 'trace 1 has different events at position 65536');

SELECT is(traces_agg(1, p COLLATE "POSIX", p)::text, traces_from('B Z a')::text, 'text positions are in byte order')
FROM unnest('{a,Z,B}'::text[]) p;

SELECT results_eq(
    $$SELECT trace_number(e = 'begin') OVER (PARTITION BY host ORDER BY i)::int
      FROM (VALUES (1, 1, 'x'), (1, 2, 'begin'), (1, 3, NULL), (1, 4, 'begin'), (2, 5, 'begin')) v (host, i, e) ORDER BY i$$,
    ARRAY[0, 1, 1, 2, 1], 'trace_number');

SELECT * FROM finish();
