-- What pictures show and leave out, and a model's JSON.
\i test/models.sql
SELECT no_plan();

CREATE FUNCTION nodes(dot text) RETURNS TABLE (node int, label text, is_end boolean, dashed boolean) LANGUAGE sql AS $$
    SELECT m[1]::int, m[2], m[3] LIKE '%peripheries=2%', m[3] LIKE '%dashed%'
    FROM regexp_matches(dot, '^  n(\d+) \[label="([^"]*)"(.*)$', 'gn') m
$$;

CREATE FUNCTION arrows(dot text) RETURNS TABLE (source int, target int, label text, width numeric, color text) LANGUAGE sql AS $$
    SELECT m[1]::int, m[2]::int, trim(m[3]), substring(m[4] FROM 'penwidth=([0-9.]+)')::numeric, substring(m[4] FROM ' color="(.{7})')
    FROM regexp_matches(dot, '^  n(\d+) -> n(\d+) \[label="([^"]*)"(.*)$', 'gn') m
$$;

-- Whether every node lies on a path from the start to an end.
CREATE FUNCTION is_connected(dot text) RETURNS boolean LANGUAGE sql AS $$
    WITH RECURSIVE n AS (SELECT * FROM nodes(dot)), a AS (SELECT * FROM arrows(dot)),
    forward AS (SELECT 0 AS node UNION SELECT target FROM forward JOIN a ON source = node),
    backward AS (SELECT node FROM n WHERE is_end UNION SELECT source FROM backward JOIN a ON target = node)
    SELECT (SELECT count(*) FROM forward) = count(*) AND (SELECT count(*) FROM backward) = count(*) AND count(*) > 0 FROM n
$$;

CREATE TABLE pictures AS
SELECT seed, model, max_states, max_edges, masm.to_dot(model, max_states, max_edges) AS dot
FROM generate_series(1, 6) seed, traces_of(random_words(seed, 5 * seed, 12, 26)) t,
     unnest(ARRAY[t::masm.matrix::masm.model, masm.prefix_tree(t), masm.ktails(t)]) model,
     (VALUES (2, 1), (4, 20), (8, 9), (15, 15), (24, 48)) limits (max_states, max_edges);

SELECT is_empty($$SELECT dot FROM pictures WHERE NOT is_connected(dot)$$, 'a pruned picture stays connected from start to end');
SELECT is_empty($$SELECT dot FROM pictures
                  WHERE (SELECT count(*) FROM nodes(dot)) > max_states OR (SELECT count(*) FROM arrows(dot)) > max_edges$$,
                'and within its limits');
SELECT is_empty($$SELECT dot FROM pictures,
                       LATERAL (SELECT 100 * coalesce(sum(count) FILTER (WHERE a.label NOT LIKE 'via %'), 0) / sum(count) AS share
                                FROM masm.edges(model) LEFT JOIN arrows(dot) a USING (source, target)) s
                  WHERE abs(coalesce(substring(dot FROM 'Showing [<>]?([0-9.]+)%')::numeric, 100) - share) > 1$$,
                'its footer gives the share of the transitions that it shows');
SELECT bag_eq($$SELECT model::text, source, target FROM pictures, arrows(masm.to_dot(model, prune => false)) WHERE max_states = 2$$,
              $$SELECT DISTINCT model::text, source, target FROM pictures, masm.edges(model) WHERE max_states = 2$$,
              'prune => false draws everything');

SELECT results_eq($$SELECT a.label, n.label FROM masm.to_dot(matrix_of(repeat('aaaaabcd ', 50) || 'a'), max_states => 3) dot,
                         arrows(dot) a JOIN nodes(dot) n ON node = target ORDER BY 1$$,
                  $$VALUES ('100%', 'a'), ('80%', 'a'), ('via 3 more', 'end')$$, 'the usual way to the end is shown, not a rare short one');
SELECT is(ARRAY(SELECT label FROM arrows(masm.to_dot(matrix_of(repeat('a ', 2000) || repeat('b ', 10) || 'c')))
                WHERE source = 0 ORDER BY width DESC), '{>99%,0.5%,<0.1%}', 'frequent edges are thicker, and no share rounds to 0 or 1');

CREATE FUNCTION label_of(event text) RETURNS text LANGUAGE sql
RETURN (SELECT label FROM nodes(masm.to_dot((SELECT masm.matrix_agg(ARRAY[event])))) WHERE node = 1);

SELECT is(label_of('TransactionAppliedFinalInValidatedLedger'), 'TransactionAppliedFinalIn\nValidatedLedger', 'CamelCase wraps between words');
SELECT is(label_of('could not connect to the server on port 5432'), 'could not connect to the\nserver on port 5432', 'prose wraps at spaces');
SELECT is(label_of(repeat('é', 200)), repeat(repeat('é', 28) || '\n', 3) || repeat('é', 28) || '...', 'anything else wraps, and is cut');

CREATE VIEW phases AS SELECT grouped(matrix_of('abcdefg abbcag'), '{1,2,2,2,2,2,3}') AS model;

SELECT is(label, 'b\nc\nd\n+2 more in state 2', 'a state lists its most frequent events') FROM phases, nodes(masm.to_dot(model)) WHERE node = 2;
SELECT alike(masm.to_dot(model), '%b (3)&#10;c (2)&#10;d (1)&#10;e (1)&#10;f (1)%', 'and its tooltip all of them') FROM phases;
SELECT bag_eq($$SELECT label, dashed FROM phases, nodes(masm.to_dot(model, inside => 2))$$,
              $$VALUES ('a', true), ('b', false), ('c', false), ('d', false), ('e', false), ('f', false), ('a', true), ('g', true)$$,
              'the inside of a state has its events, where they come from and where they lead');
SELECT bag_eq($$SELECT label FROM phases, arrows(masm.to_dot(model, inside => 2, max_states => 3))$$,
              $$VALUES ('67%'), ('33%'), ('via 1 more')$$, 'and stays connected when pruned');
SELECT is(label, 'a (33%)\nb (17%)\nc (17%)\n+2 more', 'edges between the same states share an arrow')
FROM arrows(masm.to_dot(masm.ktails(traces_of('a a b c d e'))));

CREATE TABLE timed AS
SELECT masm.matrix_agg(1, timestamptz '2026-01-01 00:00+00' + at::interval, event, event) AS m
FROM (VALUES ('0', 'a'), ('0', 'b'), ('850 us', 'c'), ('1.5 s', 'd'), ('20 min', 'e'), ('200 min', 'f')) log (at, event);

SELECT results_eq($$SELECT label, color FROM timed, arrows(masm.to_dot(m, durations => true)) ORDER BY source$$,
                  $$VALUES ('100%', NULL), ('100%, 0 s', '#3f7fbf'), ('100%, 850 us', '#3f7fbf'), ('100%, 1.5 s', '#3f7fbf'),
                           ('100%, 20 min', '#d9640d'), ('100%, 3 h', '#c4161c'), ('100%', NULL)$$, 'durations label and colour edges');
SELECT is(masm.to_dot(model, durations => true), masm.to_dot(model), 'if there are any') FROM phases;
SELECT is(masm.to_dot(NULL), NULL, 'no model gives no picture');
SELECT is(ARRAY(SELECT label FROM nodes(masm.to_dot(empty_matrix()))), '{start,end}', 'an empty one has a start and an end');
SELECT throws_ok($$SELECT masm.to_dot(masm.prefix_tree(traces_of(repeat('a', 100001))), prune => false)$$,
                 '54000', 'the picture would have more than 100000 edges', 'a picture has a limit');

-- JSON.
CREATE TABLE documents AS
SELECT model, masm.to_json(model) AS json
FROM (SELECT model FROM pictures WHERE seed = 1 AND max_states = 2 UNION ALL TABLE phases UNION ALL
      SELECT masm.matrix_agg(ARRAY['a"b', 'c\n', E'\x01\n', '"}]', '😀', ''])) models;

SELECT is_empty($$SELECT json FROM documents WHERE json - 'kind' <> jsonb_build_object(
                      'states', (SELECT jsonb_agg(s ORDER BY state) FROM masm.states(model) s),
                      'edges', (SELECT jsonb_agg(to_jsonb(e) - '{mean,p50,p95,ordinality}'::text[] ORDER BY ordinality)
                                FROM masm.edges(model) WITH ORDINALITY e))$$, 'JSON holds the two tables');
SELECT is(masm.to_json(m) #> '{edges,5,seconds,mean}', '10800', 'with durations in seconds') FROM timed;
SELECT throws_ok($$SELECT masm.to_json(masm.prefix_tree(masm.traces_agg(array_fill(repeat('x', 100000), '{400}'))))$$,
                 '54000', 'the model''s JSON would exceed 64 MB', 'JSON has a limit');

SELECT * FROM finish();
