-- diff and drift, against exact tests, hand-worked cases and periods in which nothing changed.
SELECT no_plan();

-- `hits` of `size` traces take a to b, and the others a to c.
CREATE FUNCTION fork(hits int, size int) RETURNS masm.matrix LANGUAGE sql
RETURN (SELECT masm.matrix_agg(ARRAY['a', CASE WHEN i <= hits THEN 'b' ELSE 'c' END]) FROM generate_series(1, size) i);

CREATE FUNCTION choose(n int, k int) RETURNS numeric LANGUAGE sql
RETURN factorial(n) / factorial(k) / factorial(n - k);

-- Twice the chance of at least `later` hits in the second sample.
CREATE FUNCTION fisher(earlier int, earlier_size int, later int, later_size int) RETURNS float8 LANGUAGE sql
RETURN (SELECT 2 * sum(choose(later_size, k) * choose(earlier_size, earlier + later - k)) * 1e40
               / choose(earlier_size + later_size, earlier + later) / 1e40::float8
        FROM generate_series(later, least(earlier + later, later_size)) k);

-- Five transitions are tested and four share one p-value, so q is 5/4 of it.
SELECT ok(q_value / 1.25 / fisher(h1, n1, h2, n2) BETWEEN 0.999 AND 1.1,
          format('%s of %s against %s of %s agrees with Fisher''s exact test', h1, n1, h2, n2))
FROM (VALUES (10, 100, 25, 100), (0, 200, 8, 200), (2, 400, 3, 10), (50, 100, 95, 100), (3, 20, 8, 20), (0, 900, 1, 3)) v (h1, n1, h2, n2),
     masm.diff(fork(h1, n1), fork(h2, n2), 1)
WHERE target = 'b';

SELECT results_eq(
    $$SELECT source, target, change, round(effect::numeric, 2), count_before, count_after, probability_before, probability_after
      FROM masm.diff(fork(0, 200), fork(50, 100))$$,
    $$VALUES ('a', 'b', 'new', 1.0, 0::bigint, 50::bigint, 0::float8, 0.5::float8), ('b', NULL, 'new', 1, 0, 50, NULL, 1),
             ('a', 'c', 'less', 0.5, 200, 50, 1, 0.5), ('c', NULL, 'less', 0.5, 200, 50, 1, 1)$$,
    'larger effects come first, and a fork before what follows from it');
SELECT is_empty('SELECT * FROM masm.diff(fork(10, 100), fork(30, 300), 1)', 'more traffic is no change');
SELECT is_empty('SELECT * FROM masm.diff(fork(0, 100), fork(1, 100))', 'nor is one odd trace');
SELECT isnt_empty('SELECT * FROM masm.diff(fork(0, 100), fork(1, 100), max_q => 1)', 'unless all rows are asked for');

CREATE TABLE nothing AS SELECT masm.subtract(fork(1, 2), fork(1, 2)) AS m;
SELECT results_eq($$SELECT change, q_value, count(*) FROM nothing, masm.diff(fork(1, 2), m) GROUP BY 1, 2$$,
                  $$VALUES ('gone', 0::float8, 5::bigint)$$, 'in an outage everything is gone');
SELECT results_eq($$SELECT change, count(*) FROM nothing, masm.diff(m, fork(1, 2)) GROUP BY 1$$,
                  $$VALUES ('new', 5::bigint)$$, 'and after one everything is new');
SELECT is_empty('SELECT * FROM nothing, masm.diff(m, m, 1)', 'two empty periods do not differ');

-- A loop whose turns are given by trace, with a step time in milliseconds by trace and turn.
CREATE FUNCTION loops(size int, turns text, step text DEFAULT '1') RETURNS masm.matrix LANGUAGE plpgsql AS $$
DECLARE
    result masm.matrix;
BEGIN
    EXECUTE format($q$SELECT masm.matrix_agg(i, at, turn, 'poll')
                      FROM (SELECT i, turn, timestamptz '2026-01-01' + sum(%s) OVER (PARTITION BY i ORDER BY turn) * interval '1 ms' AS at
                            FROM generate_series(1, $1) i, generate_series(0, %s) turn) s$q$, step, turns)
    INTO result USING size;
    RETURN result;
END $$;

CREATE FUNCTION changes(before masm.matrix, after masm.matrix) RETURNS text LANGUAGE sql
RETURN (SELECT string_agg(change, ' ' ORDER BY change) FROM masm.diff(before, after));

SELECT is(changes(loops(100, '2 + i % 3'), loops(100, '2 + i % 9')), 'more', 'a loop grows');
SELECT is(changes(loops(20, '4'), loops(20, '3')), 'less', 'a fixed count falls');
SELECT is(changes(loops(1000, '2'), loops(20, 'CASE i WHEN 1 THEN 5000 ELSE 2 END')), NULL, 'one runaway trace is no trend');
SELECT is(changes(loops(1000, 'CASE i % 20 WHEN 0 THEN 50 ELSE 2 END'), loops(15, '2')), NULL,
          'nor is a small sample that misses the tail');

SELECT is(changes(loops(100, '1', '100 + i'), loops(100, '1', '150 + i')), 'slower', 'a step slows down');
SELECT is(changes(loops(100, '1', '150 + i'), loops(100, '1', '100 + i')), 'faster', 'or speeds up');
SELECT is(changes(loops(50, '1', '100'), loops(50, '3', '200')), 'more slower', 'a transition can change in both ways');
SELECT is(changes(loops(2000, '1', '1000'), loops(2000, '1', '1030')), NULL, 'a shift within the histogram''s error is left out');
SELECT alike(explanation, '%takes 30 s (%', 'timeouts in a twelfth of the traces are found')
FROM masm.diff(loops(500, '1', '100 + i % 50'), loops(500, '1', 'CASE i % 12 WHEN 0 THEN 30000 ELSE 100 + i % 50 END'));
SELECT alike(explanation, '%takes 400 ms (mean), up from 100 ms.', 'so is a slowdown that whole seconds hide from the median')
FROM masm.diff(loops(500, '1', '(i % 10 < 1)::int * 1000'), loops(500, '1', '(i % 10 < 4)::int * 1000'));
SELECT is(changes(loops(50, '2', '5'), (SELECT masm.matrix_agg('{poll,poll,poll}'::text[]) FROM generate_series(1, 50))), NULL,
          'durations on one side only are not compared');

-- Each trace has its own length and pace, both with long tails. A test of events would flag most pairs.
SELECT cmp_ok(count(changes(loops(150, format('200 / (1 + draw(%s, i, 100))', seed), format('1000 / (1 + draw(%s, i, 100))', seed + 100)),
                            loops(size, format('200 / (1 + draw(%s, i, 100))', -seed), format('1000 / (1 + draw(%s, i, 100))', -seed - 100)))),
              '<=', 3::bigint, format('at most a tenth of 30 like periods of 150 and %s traces differ', size))
FROM generate_series(1, 30) seed, unnest('{12,150}'::int[]) size GROUP BY size;

SELECT is(masm.drift(fork(10, 100), fork(30, 300)), 0::float8, 'like periods have no drift');
SELECT is(masm.drift(fork(1, 3), loops(7, '2')), 1::float8, 'periods with nothing in common have a drift of 1');
SELECT is(round(masm.drift(fork(0, 10), fork(10, 10))::numeric, 9), round(2 / 3.0, 9), 'two of three steps differ');
SELECT is(masm.drift(fork(1, 10), fork(7, 9)), masm.drift(fork(7, 9), fork(1, 10)), 'drift is symmetric');
SELECT is(ARRAY[masm.drift(m, m), masm.drift(m, fork(1, 2)), masm.drift(fork(1, 2), m)], '{0,1,1}', 'drift with empty periods') FROM nothing;

SELECT * FROM finish();
