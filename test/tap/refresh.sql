-- A tracked model equals a rebuild, whatever happens to its rows.
\i test/tracking.sql
SELECT no_plan();

-- Over 100 days, keys return after pauses on both sides of an hour, and times often tie.
CREATE TABLE arrivals AS
SELECT (i * 7919 % 30011 - 15000)::bigint AS id, 'job ' || draw(1, i, 12) AS job,
       timestamptz '2020-01-01' + draw(2, i, 20) * interval '125 hours' + draw(3, i, 60) * interval '20 min' AS at,
       (ARRAY['a', 'b', 'c', 'd', 'e', NULL])[draw(4, i, 6) + 1] AS step, draw(5, i, 6) AS batch
FROM generate_series(1, 6000) i;

CREATE TABLE log (LIKE arrivals);
INSERT INTO log SELECT * FROM arrivals WHERE batch = 0;
CALL track('log');
SELECT masm.track('marked', 'log', 'id', 'job', 'step', 'at', '1 hour', starts => 'a', period => '7 min');
SELECT is(state, 'not built', 'track leaves the reading to the first refresh') FROM masm.status WHERE name = 'log';

CREATE FUNCTION after(statement text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE statement;
    RETURN ok(agrees('log') AND agrees('marked', 'log', 'a'), regexp_replace(statement, '\s+', ' ', 'g'));
END $$;

SELECT after('INSERT INTO log SELECT * FROM arrivals WHERE batch = ' || batch) FROM generate_series(1, 5) batch;
SELECT results_eq($$SELECT rows, skipped_rows FROM masm.status WHERE name = 'log'$$,
                  'SELECT count(*), count(*) - count(step) FROM log', 'each row is counted once');

SELECT after($$UPDATE log SET step = 'z' WHERE id % 7 = 0$$);
SELECT after($$UPDATE log SET at = at + '50 min' WHERE id % 5 = 0$$);
SELECT after($$UPDATE log SET job = nullif('job ' || id % 3, 'job 0'), id = id + 100000 WHERE id % 11 = 0$$);
SELECT after($$UPDATE log SET step = step, batch = 9$$);
SELECT after($$INSERT INTO log VALUES (900000, 'brief', '2020-06-01', 'a'); UPDATE log SET job = 'new' WHERE job = 'brief'$$);
SELECT after($$WITH moved AS (DELETE FROM log WHERE id % 2 = 0 RETURNING *) INSERT INTO log TABLE moved$$);
SELECT after($$WITH old AS (DELETE FROM log WHERE id % 13 = 0 AND step > '' RETURNING *) INSERT INTO log SELECT id, job, at, 'x' FROM old$$);
SELECT after(format($$INSERT INTO log SELECT %s + i, 'again', '2020-06-01', i FROM generate_series(1, 50) i; %s;
                      WITH old AS (DELETE FROM log WHERE job = 'again' RETURNING *) INSERT INTO log SELECT id, job, at, 'b' FROM old$$,
                    first_id, also))
FROM (VALUES (700000, ''), (800000, $$UPDATE log SET step = 'c' WHERE id = 900000$$)) cases (first_id, also);
SELECT after($$INSERT INTO log VALUES (-9223372036854775808, 'far', '2020-06-01', 'b'), (9223372036854775807, 'far', '2020-06-01', 'c')$$);
SELECT after($$INSERT INTO log SELECT 900001, string_agg(md5(i::text), ''), '2020-06-01', 'b' FROM generate_series(1, 999) i$$);

-- Bounds that fall on traces' beginnings and on periods' edges, and between them.
CREATE TABLE windows AS
WITH bounds AS (
    SELECT i, timestamptz '2019-12-31' + draw(6, i, 7500) * interval '20 min' + draw(7, i, 3) / 2 * interval '1 us' AS bound
    FROM generate_series(0, 119) i)
SELECT range_agg(r) AS during
FROM (SELECT i / 2 AS pair, tstzrange(min(bound), max(bound), (ARRAY['[]', '[)', '(]', '()'])[i / 2 % 4 + 1]) AS r
      FROM bounds GROUP BY i / 2) ranges
GROUP BY pair % 40
UNION ALL
SELECT multirange(tstzrange(began, began + '3 days', bounds))
FROM (SELECT began FROM rebuilt_rows('log', NULL) ORDER BY began OFFSET 500 LIMIT 1) b, unnest('{[],"()"}'::text[]) bounds
UNION ALL
VALUES ('{}'::tstzmultirange), ('{(,2020-02-01 00:20)}'), ('{[2020-02-01 00:20,)}'), ('{[-infinity,infinity]}'),
       ('{[4000-01-01 BC,3000-01-01 BC),[200000-01-01,200001-01-01]}');
CREATE TABLE expected AS SELECT * FROM rebuilt_rows('log', NULL);

SELECT is_empty($$SELECT during FROM windows
                  WHERE tracked('log', during) <> (SELECT bytes_of(masm.matrix_agg((job, visit), at, place, step))
                                                   FROM expected WHERE began <@ during)$$,
                'matrix_of is exact for any bounds');
SELECT is(tracked('marked', during), rebuilt('log', during, 'a'), 'and for any period') FROM windows LIMIT 3;
SELECT bag_eq($$SELECT during, t.* FROM windows, masm.traces_of('log', during) t$$,
              $$SELECT during, t.* FROM windows,
                (SELECT job, tstzrange(began, ended, '[]') AS span, array_agg(step ORDER BY place), false
                 FROM expected GROUP BY job, visit, began, ended) t WHERE span && during$$,
              'traces_of gives each trace that overlaps, once');
SELECT ok(masm.matrix_of('log', '[2020-01-01,2020-02-01)') OPERATOR(masm.=) masm.matrix_of('log', '{[2020-01-01,2020-02-01)}'),
          'a literal may be a range or a multirange');
SELECT is(masm.matrix_of('log', NULL)::text, masm.matrix_of('log')::text, 'NULL is all of time');

-- Open traces
INSERT INTO log VALUES (900002, 'live', now() - interval '90 min', 'b');
SELECT is(masm.refresh('log'), '(1,0,1,0)', 'a late row is counted as one');
INSERT INTO log VALUES (900003, 'live', now() - interval '40 min', 'c');
SELECT ok(agrees('log'), 'a trace that opens again leaves the matrix');
SELECT results_eq($$SELECT events, open FROM masm.traces_of('log') WHERE trace = 'live'$$, $$VALUES ('{b,c}'::text[], true)$$,
                  'and is open in traces_of');
INSERT INTO log VALUES (900004, 'odd', 'infinity', 'a'), (900005, 'odd', NULL, 'a'), (NULL, 'odd', now(), 'a');
SELECT results_eq($$SELECT queued_rows, open_traces, lag >= '0' FROM masm.status WHERE name = 'log'$$,
                  'VALUES (3::bigint, 1::bigint, true)', 'status shows what waits');
SELECT is(masm.refresh('log'), '(3,3,0,0)', 'rows with no usable time or id are skipped');
DELETE FROM log WHERE job = 'odd';

-- History
SELECT masm.snapshot('log', 'january', '[2020-01-01,2020-02-01)');
CREATE TABLE ever AS TABLE log;
DELETE FROM log WHERE at < '2020-02-01';
INSERT INTO log SELECT id + 200000, job, at + '1 s', 'late' FROM ever WHERE id % 9 = 0 AND at < '2020-02-01';
INSERT INTO ever SELECT * FROM log WHERE step = 'late';
SELECT ok(agrees('log', 'ever'), 'late rows repair traces whose rows are gone');
CREATE VIEW on_time AS SELECT * FROM ever WHERE step <> 'late';
SELECT is(masm.matrix_send(masm.snapshot_of('log', 'january')), rebuilt('on_time', '{[2020-01-01,2020-02-01)}'),
          'a snapshot stays as it was');
SELECT results_eq($$SELECT label FROM masm.snapshots('log')$$, '{january}'::text[], 'it is listed');
SELECT masm.drop_snapshot('log', 'january');
SELECT is_empty($$SELECT FROM masm.snapshots('log')$$, 'until it is dropped');

DELETE FROM log WHERE id % 3 = 0 AND at >= '2020-03-09';
DELETE FROM ever WHERE id % 3 = 0 AND at >= '2020-03-09';
UPDATE log SET step = 'y' WHERE id % 4 = 0 AND at > '2020-02-02';
UPDATE ever SET step = 'y' WHERE id % 4 = 0 AND at > '2020-02-02';
SELECT isnt_empty($$SELECT FROM masm.traces_of('log', '[2020-03-09,2020-03-09]') WHERE lower(span) < '2020-03-09'$$,
                  'some traces lie across the time of the next rebuild');
SELECT FROM masm.rebuild('log', since => '2020-03-09');
SELECT is(tracked('log'), rebuilt('ever'), 'a rebuild from a time on keeps what came before');

CREATE TABLE kept AS SELECT job, at, place AS id, step FROM rebuilt_rows('ever', NULL) WHERE ended >= '2020-03-09';
SELECT is(masm.forget('log', '2020-03-09'),
          (SELECT count(DISTINCT (job, visit)) FROM rebuilt_rows('ever', NULL) WHERE ended < '2020-03-09'), 'forget counts');
INSERT INTO log VALUES (900006, 'job 1', '2020-01-01', 'a');
SELECT ok(agrees('log', 'kept'), 'forgotten times stay empty');
INSERT INTO log VALUES (900007, 'job 1', NULL, 'a');
SELECT is((masm.refresh('log')).skipped_rows, 1::bigint, 'a row with no time still counts as skipped');
SELECT is_empty($$SELECT FROM masm_log$periods WHERE start + width < '2020-03-07'$$, 'and take no room');
SELECT FROM masm.rebuild('log');
SELECT is(tracked('log'), rebuilt('log'), 'a full rebuild has just what the table has');

-- More rows than one batch holds
CREATE TABLE big (LIKE arrivals);
CALL track('big');
INSERT INTO big SELECT id + i * 100000, job, at + i * interval '1 s', step FROM arrivals, generate_series(1, 6) i;
SET maintenance_work_mem = '1MB';
SELECT ok(agrees('big'), 'several batches');
UPDATE big SET at = at - interval '3 s';
SELECT ok(agrees('big'), 'an update whose halves fall in different batches');
RESET maintenance_work_mem;

-- Ids that are not numbers
CREATE TABLE by_uuid AS SELECT md5(id::text)::uuid AS id, job, at, step FROM arrivals WHERE batch < 3;
CALL track('by_uuid');
SELECT FROM masm.refresh('by_uuid');
INSERT INTO by_uuid SELECT md5(id::text)::uuid, job, at, step FROM arrivals WHERE batch >= 3;
SELECT ok(agrees('by_uuid'), 'ties go by a uuid');
SELECT is_empty($$SELECT FROM masm_by_uuid$traces WHERE masm.steps_send(steps::text::masm.steps) <> masm.steps_send(steps)$$,
                'stored traces come back from text');

SELECT * FROM finish();
