-- Grouping by given keys and by time.
\ir ../conversations.sql
SELECT no_plan();

CREATE FUNCTION grouped(query text, keys text[], max_pause interval DEFAULT NULL, max_duration interval DEFAULT NULL)
RETURNS bigint[] LANGUAGE sql
RETURN (SELECT array_agg(conversation ORDER BY id) FROM masm.conversations(query, keys, max_pause, max_duration));

SELECT is(grouped(events('{"a": 1}', '{"a": 2}', '{"b": 1}', '{"a": 1}'), '{a}'), '{1,2,3,1}', 'one key');
SELECT is(grouped(events('{"a": 1}', '{"b": 7}', '{"a": 2}', '{"a": 1, "b": 7}', '{"b": 1}'), '{a,b}'), '{1,1,3,1,5}',
          'chained keys join what began apart, and keep their values apart');
SELECT is(grouped(events('{"a": 1}', '{"b": 1}', '{"a": 2, "b": 2}', '{"b": 2}'), '{a=b}'), '{1,1,3,3}', 'two names');
SELECT is(grouped(events('{"h": "x", "p": 1}', '{"h": "y", "p": 1}', '{"p": 1}', '{"h": "x", "p": 1}', '{"h": "x", "p": 2}'), '{h+p}'),
          '{1,2,3,1,5}', 'a composite');
SELECT is(grouped(events('{"h": "a+b", "p": "c"}', '{"h": "a", "p": "b+c"}', '{"h": "ab", "p": "c"}', '{"h": "a", "p": "bc"}'), '{h+p}'),
          '{1,2,3,4}', 'the parts of a composite do not run together');
SELECT is(grouped(events('{"h": 1, "p": 2}', '{"g": 1, "q": 2}', '{"g": 2, "q": 1}'), '{" h + p = g+q :plain"}'), '{1,1,3}',
          'a composite under two sets of names');
SELECT is(grouped(events('{"a": 42}', '{"a": "42"}', '{"a": 123456789012345678901234567890}',
                         '{"a": "123456789012345678901234567890"}', '{"a": 123456789012345678901234567891}',
                         '{"a": true}', '{"a": "true"}'), '{a}'),
          '{1,1,3,3,5,6,6}', 'values are compared as they are spelled');
SELECT is(grouped(events('{"a": null}', '{"a": null}', '{"a": ""}', '{"a": ""}', '{"a": 1}', NULL), '{a}'), '{1,2,3,4,5,6}',
          'null and empty values link nothing');
SELECT is(grouped(events('{"h": {"id": 1}}', '{"h.id": 1}', '{"h": {"id": 1}, "z": {}}', '{"h.id": 1}'), ARRAY['h.id', '"h.id"']),
          '{1,2,1,2}', 'a path, and a name with a dot');
SELECT is(grouped(events('{"a \"b\":": 1}', '{"": 2}', '{"a \"b\":": 1}', '{"": 2}'), ARRAY['"a ""b"":"', '""']), '{1,2,1,2}', 'odd names');
SELECT is(grouped(events('{"a": 1}', '{"a": 2}', '{"a": 3}', '{"a": [1, 3, 3]}', '{"b": [{"c": 5}, {"d": 5}]}', '{"b": {"c": 5}}'), '{a,b.c}'),
          '{1,2,1,1,5,5}', 'each element of an array counts');
SET client_min_messages = error;
SELECT is(grouped(events('{"a": 1}', '{"a": 1}'), '{a,absent}'), '{1,1}', 'a rule may match nothing');

\set timed 'events(''{"a": 1, "t": 0}'', ''{"a": 2, "t": 1}'', ''{"a": 1, "t": 5}'', ''{"a": 1, "t": 10}'', ''{"a": 2, "t": 16}'', ''{"a": 1, "t": 17}'')'
SELECT is(grouped(:timed, '{a}', max_pause => '5 s'), '{1,2,1,1,5,6}', 'a longest pause');
SELECT is(grouped(:timed, '{a}', max_duration => '9 s'), '{1,2,1,4,5,4}', 'a window');
SELECT is(grouped(:timed, '{}', max_pause => '4 s'), '{1,1,1,4,5,5}', 'pauses alone');
SELECT is(grouped(:timed, '{}', max_duration => '6 s'), '{1,1,1,4,4,6}', 'windows alone');
SELECT is(grouped(:timed, '{a}', max_pause => '178000000 years'), '{1,2,1,1,2,1}', 'a limit that is never reached');
SELECT is(grouped(events('{"a": 1, "b": 1, "t": 0}', '{"b": 1, "t": 4}', '{"b": 1, "t": 8}', '{"a": 1, "t": 12}'), '{a,b}', '5 s'),
          '{1,1,1,1}', 'a pause is measured in the conversation, not in one key');

SELECT is(grouped($$SELECT 7::smallint AS id, 'e'::varchar AS event, '{"a": 1}'::json AS fields, 1 AS conversation, 2 AS at
                    UNION ALL SELECT -3::smallint, NULL, '{"a": "1"}', 1, 2$$, '{a}'), '{-3,-3}',
          'other widths, json, a NULL event, and columns that are not needed');
SELECT is_empty($$SELECT masm.conversations('SELECT * FROM figure WHERE false')$$, 'no events, no conversations');
SELECT is_empty($$SELECT masm.correlations('SELECT * FROM figure WHERE false', '{a}')$$, 'and nothing to measure');

-- Against a transitive closure in SQL, with the rows in no order.
CREATE TABLE random_log AS
SELECT i * 3 - 100 AS id, 'e' AS event, jsonb_build_object('f' || draw(1, i, 3), draw(2, i, 150), 'g', nullif(draw(3, i, 900) * (i % 2), 0)) AS fields
FROM generate_series(1, 400) i ORDER BY draw(4, i, 1000);
SELECT set_eq($$SELECT * FROM masm.conversations('TABLE random_log', '{f0=f1,f2,g}')$$, $$
    WITH RECURSIVE held AS (SELECT id, replace(key, 'f1', 'f0') AS key, value FROM random_log, jsonb_each_text(fields)),
    link AS (SELECT a.id AS a, b.id AS b FROM held a JOIN held b USING (key, value)),
    reach (id, other) AS (SELECT id, id FROM random_log UNION SELECT id, b FROM reach JOIN link ON a = other)
    SELECT id::bigint, min(other)::bigint FROM reach GROUP BY id$$, 'conversations are the connected parts');

SELECT results_eq($$SELECT conversations, coverage, median_size, largest_size, m1, m2, m3, round(m4::numeric, 4)
                    FROM masm.correlations('TABLE figure', '{id,trans,key}')$$,
                  $$VALUES (2::bigint, 1::float8, 4::bigint, 14::bigint, 1::float8, 1::float8, 1::float8, round((6 / 9.0 + 3 / 5.0) / 2, 4))$$,
                  'the measures of given keys');
SELECT results_eq($$SELECT conversations, round(m1::numeric, 4), round(m2::numeric, 4), round(m3::numeric, 4)
                    FROM masm.correlations('SELECT * FROM figure WHERE id <= 3', '{trans}')$$,
                  $$VALUES (2::bigint, 0.5, 0.75, 0.5)$$, 'requests and responses that lack their partners');

-- The query is the caller's, and cannot write.
CREATE TABLE secret AS TABLE figure;
CREATE FUNCTION scribble() RETURNS int LANGUAGE sql AS 'DELETE FROM secret RETURNING 1';
SELECT throws_ok($$SELECT masm.conversations('DELETE FROM secret RETURNING *')$$, '0A000', NULL, 'a statement that writes');
SELECT throws_ok($$SELECT masm.conversations('SELECT *, scribble() FROM figure')$$, '25006', NULL, 'a function that writes');
SELECT lives_ok('INSERT INTO secret SELECT * FROM figure WHERE false', 'the transaction may write again');
SET ROLE pg_monitor;
SELECT throws_ok($$SELECT masm.conversations('TABLE secret')$$, '42501', NULL, 'the caller''s rights apply');
RESET ROLE;

SET masm.max_log_memory = '1MB';
SELECT throws_ok($$SELECT masm.conversations('SELECT i AS id, ''e'' AS event, jsonb_build_object(''a'', i) AS fields
                                              FROM generate_series(1, 100000) i')$$,
                 '53400', 'the log needs more than 1 MB of memory', 'the limit on memory');
SELECT throws_ok($$SELECT masm.conversations(events((SELECT jsonb_build_object('a', jsonb_agg(i), 'b', jsonb_agg(i))
                                                     FROM generate_series(1, 2000) i)), '{a+b}')$$,
                 '53400', NULL, 'holds for composites of arrays');

SELECT * FROM finish();
