-- The findings of an incident, on a log with planted faults.
SELECT no_plan();
SET timezone = 'UTC';

CREATE FUNCTION hours(first float8, last float8) RETURNS tstzrange LANGUAGE sql STABLE
RETURN tstzrange(timestamptz '2024-01-01' + first * interval '1 hour', timestamptz '2024-01-01' + last * interval '1 hour');

-- 200 traces an hour, and none in hour 16.
CREATE TABLE planted AS
SELECT n, n / 200 AS hour,
       n / 200 IN (8, 9) AND n % 4 = 0 AS times_out,
       n / 200 = 9 AND n % 7 = 0 AS warns,
       n / 200 = 11 AND n % 5 = 0 AS retries,
       n / 200 = 13 AND n % 2 = 0 AS is_slow,
       n / 200 = 15 AND n % 3 = 0 AS skips
FROM generate_series(0, 18 * 200 - 1) n WHERE n / 200 <> 16;

CREATE TABLE log (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, at timestamptz, key text, event text);
INSERT INTO log (at, key, event)
SELECT lower(hours(n / 200.0, 99)) + sum(CASE WHEN is_slow AND event = 'paid' THEN 2 * n ELSE 10 END) OVER (PARTITION BY n ORDER BY step) * interval '1 ms',
       n, event
FROM planted,
     unnest(CASE WHEN warns THEN '{warn}'::text[] END || '{open}'::text[]
            || array_fill('try'::text, ARRAY[CASE WHEN retries THEN n / 10 - 200 ELSE 2 END]) || '{pay}'::text[]
            || CASE WHEN times_out THEN '{timeout,undo,abort}'::text[]
                    ELSE '{paid}'::text[] || CASE WHEN NOT skips THEN '{mail}'::text[] END
                         || CASE WHEN n % 11 < 8 THEN '{gift}'::text[] END || '{close}'::text[] END) WITH ORDINALITY e (event, step);

SELECT masm.track('shop', 'log', id => 'id', trace => 'key', event => 'event', at => 'at', idle => '1 minute');
SELECT masm.refresh('shop');

SELECT is_empty($$SELECT * FROM masm.incident('shop', hours(6, 7))$$, 'a quiet hour has no findings');

SELECT results_eq($$SELECT rank, source, target, change, traces, examples FROM masm.incident('shop', hours(8, 9))$$,
                  $$VALUES (1, 'pay', 'timeout', 'new', 50::bigint, '{1600,1604,1608}'::text[])$$,
                  'a new way to fail is one finding, led by the step where it turns off');
SELECT set_eq($$SELECT explanation FROM masm.diff(masm.matrix_of('shop', hours(0, 8)), masm.matrix_of('shop', hours(8, 9)))$$,
              $$SELECT unnest(explanation || related) FROM masm.incident('shop', hours(8, 9))$$,
              'and it holds every change of the diff');

SELECT results_eq($$SELECT target, traces FROM masm.incident('shop', hours(9, 10), excluding => multirange(hours(8, 9)))$$,
                  $$VALUES ('timeout', 50::bigint), ('warn', 28)$$, 'independent faults are separate findings');
SELECT results_eq($$SELECT target, change FROM masm.incident('shop', hours(9, 10)) ORDER BY 1$$,
                  $$VALUES ('timeout', 'more'), ('warn', 'new')$$, 'an incident that is not excluded counts as baseline');

SELECT results_eq($$SELECT source, change, traces, examples FROM masm.incident('shop', hours(11, 12), hours(0, 8), examples => 2)$$,
                  $$VALUES ('try', 'more', 40::bigint, '{2390,2395}'::text[])$$, 'the examples of a retry storm retry most');
SELECT results_eq($$SELECT target, change, examples FROM masm.incident('shop', hours(13, 14), hours(0, 8), examples => 1)$$,
                  $$VALUES ('paid', 'slower', '{2798}'::text[])$$, 'the example of a slowdown lasts longest');
SELECT results_eq($$SELECT target, change, bool_and(skips) FROM masm.incident('shop', hours(15, 16), hours(0, 8)), planted
                    WHERE n::text = ANY (examples) GROUP BY 1, 2 ORDER BY 1$$,
                  $$VALUES ('close', 'new', true), ('gift', 'new', true), ('mail', 'less', true)$$,
                  'a skipped step shows with the two ways round it, and its examples lack it');

SELECT results_eq($$SELECT change, traces, explanation FROM masm.incident('shop', hours(16, 17), hours(0, 8))$$,
                  $$VALUES ('gone', 0::bigint, 'There are no traces, and the baseline has 1,600.')$$, 'an outage is one finding');
SELECT is_empty($$SELECT * FROM masm.incident('shop', hours(6.001, 6.004))$$, 'the gap between two traces is no outage');
SELECT isnt_empty($$SELECT * FROM masm.incident('shop', hours(16, 16.1), hours(-1e5, 8))$$, 'time before the log does not lower its rate');
SELECT results_eq($$SELECT explanation FROM masm.incident('shop', hours(0, 1))$$,
                  $$VALUES ('The baseline has no traces to compare with.')$$, 'an empty baseline is one finding');
SELECT is_empty($$SELECT * FROM masm.incident('shop', hours(16, 17), 'empty')$$, 'with both empty there is none');

-- Ways to give the periods.
CREATE TABLE incidents (during) AS VALUES (hours(8, 8.75)), (hours(8.25, 9));
PREPARE timeouts AS SELECT * FROM masm.incident('shop', hours(8, 9));

SELECT results_eq($$SELECT * FROM masm.incident('shop', (SELECT range_agg(during) FROM incidents))$$, 'timeouts',
                  'overlapping incidents count no trace twice');
SELECT results_eq($$SELECT * FROM masm.incident('shop', hours(8, 9), baseline => tstzmultirange(hours(0, 3), hours(2, 9)))$$, 'timeouts',
                  'the incident is never part of its baseline');
SELECT results_eq($$SELECT * FROM masm.incident('shop', '[2024-01-01 08:00, 2024-01-01 09:00)', '{(, 2024-01-01 08:00)}')$$, 'timeouts',
                  'literals need no cast');
SELECT results_eq($$SELECT f.traces FROM incidents i, LATERAL masm.incident('shop', i.during, hours(0, 8)) f ORDER BY i.during$$,
                  $$VALUES (38::bigint), (37)$$, 'a join with incidents');
SELECT isnt_empty($$SELECT * FROM masm.incident('shop', tstzrange(lower(hours(8, 9)), NULL))$$, 'an incident that has not ended');
SELECT is_empty($$SELECT * FROM masm.incident('shop', NULL) UNION ALL SELECT * FROM masm.incident('shop', hours(8, 8))$$,
                'a NULL or empty range has no findings');
SELECT throws_ok($$SELECT * FROM masm.incident('shop', '(, 2024-01-01 08:00)')$$, '22023', NULL, 'a range with no start needs a baseline');
SELECT throws_ok($$SELECT * FROM masm.incident('shop', hours(8, 9), max_q => NULL)$$, '22004', NULL, 'max_q must not be NULL');

SELECT is(masm._default_baseline(tstzmultirange(hours(0, 1), hours(100, 148))), tstzmultirange(hours(-24, 0), hours(52, 100)),
          'the default baseline is a day, or as long as the incident');
SELECT is((SELECT sum(upper(r) - lower(r)) FROM unnest(masm._sample_periods(tstzmultirange(hours(0, 10), hours(20, 30)), 0.1)) r),
          '2 hours', 'a sample of the baseline covers its share');

SELECT results_eq($$SELECT * FROM masm.incident('shop', '[2024-01-01 08:00, 9999-12-31)')$$,
                  $$SELECT * FROM masm.incident('shop', '[2024-01-01 08:00,)')$$, 'a far end is as good as none');
SELECT throws_ok($$SELECT * FROM masm.incident('shop', tsrange('2024-01-01', '2024-01-02'))$$, '42804', NULL, 'other types are refused');

-- A healthy log up to now. One job in five is refused at once, and the others take half an hour.
CREATE TABLE live AS
SELECT n * 2 + step AS id, n, now() - n * interval '10 s' + step * CASE n % 5 WHEN 0 THEN interval '1 s' ELSE '30 min' END AS at,
       CASE WHEN step = 0 THEN 'ask' WHEN n % 5 = 0 THEN 'refuse' ELSE 'finish' END AS event
FROM generate_series(60, 3000) n, generate_series(0, 1) step;
DELETE FROM live WHERE at > now();
SELECT masm.track('live', 'live', id => 'id', trace => 'n', event => 'event', at => 'at', idle => '40 min');
CREATE FUNCTION since(ago interval) RETURNS SETOF text LANGUAGE sql
AS $$SELECT change || ': ' || left(explanation, 22) FROM masm.incident('live', tstzrange(now() - ago, NULL))$$;

SELECT is(since('3 hours'), 'pending: The model has not been', 'a model that is not refreshed shows no outage');
SELECT masm.refresh('live');
SELECT is(since('30 min'), 'pending: The incident''s traces ', 'nor do traces that are all open');
SELECT is_empty($$SELECT since('80 min')$$, 'the short traces that closed first raise no alarm');
SELECT is(since('5 min'), 'gone: There are no traces, a', 'an outage shows at once');

-- findings_agg by itself, on more traces than it keeps a bit for. The odd ones come last.
CREATE VIEW many AS
SELECT n, n > 1000 AS is_after, CASE WHEN n > 101900 THEN '{a,x}' WHEN n > 101800 THEN '{y,a}' ELSE '{a}' END::text[] AS events
FROM generate_series(1, 102000) n;
CREATE TABLE sides AS
SELECT masm.matrix_agg(events) FILTER (WHERE NOT is_after) AS before, masm.matrix_agg(events) FILTER (WHERE is_after) AS after FROM many;

SELECT set_has($$SELECT target, traces, examples
                 FROM unnest((SELECT masm.findings_agg(before, after, 1, 1, is_after, n::text, NULL, events) FROM sides, many))$$,
               $$VALUES ('x', 100::bigint, '{101901}'::text[]), ('y', 100, '{101801}')$$,
               'every trace is counted, and changes that were not seen together stay apart');

SELECT results_eq($$SELECT DISTINCT traces, examples
                    FROM unnest((SELECT masm.findings_agg(after, before, 1, 1, true, 'blank', NULL, '{NULL}') FROM sides))$$,
                  $$VALUES (0::bigint, '{}'::text[])$$, 'a trace of unmatched lines shows no change');

-- More changes than are grouped: each later trace takes the same 1,101 new steps.
CREATE TABLE flood AS
SELECT n, n > 20 AS is_after, CASE WHEN n > 20 THEN ARRAY(SELECT 'e' || generate_series(1, 1100)) ELSE '{a}' END AS events
FROM generate_series(1, 40) n;
CREATE VIEW flood_sides AS
SELECT masm.matrix_agg(events) FILTER (WHERE NOT is_after) AS before, masm.matrix_agg(events) FILTER (WHERE is_after) AS after FROM flood;
CREATE TABLE flood_findings AS
SELECT * FROM unnest((SELECT masm.findings_agg(before, after, 0.05, 1, is_after, n::text, NULL, events) FROM flood_sides, flood));

SELECT results_eq($$SELECT traces, cardinality(related), explanation LIKE 'Changes ranked below 1,000 are not grouped, and there are 1,103 %'
                    FROM flood_findings$$,
                  'VALUES (20::bigint, 999, false), (NULL, 102, true)', 'changes that are not grouped make a last finding');
SELECT bag_eq($$SELECT regexp_replace(unnest(explanation || related), '^.* in all. ', '') FROM flood_findings$$,
              'SELECT explanation FROM flood_sides, masm.diff(before, after)', 'so every change is in one finding');
SELECT results_eq($$SELECT cardinality(related)
                    FROM unnest((SELECT masm.findings_agg(after, nothing, 0.05, 1, NULL, NULL, NULL, NULL)
                                 FROM flood_sides, (SELECT masm.matrix_agg('{}'::text[])) m (nothing)))$$,
                  'VALUES (1100)', 'an outage is still one finding');

SELECT * FROM finish();
