-- The model type: its tables, its names and its forms.
\i test/models.sql
SELECT no_plan();

CREATE VIEW sample AS SELECT matrix_of('abc abbd ac') AS m;

SELECT results_eq($$SELECT state, name, events, initial, accepting, visits::int FROM sample, masm.states(m)$$,
                  $$VALUES (0, 'start', '{}'::text[], true, false, 3), (1, 'a', '{a}', false, false, 3),
                           (2, 'b', '{b}', false, false, 3), (3, 'c', '{c}', false, false, 2),
                           (4, 'd', '{d}', false, false, 1), (5, 'end', '{}', false, true, 3)$$,
                  'a matrix has a state for each event, a start and an end');

SELECT results_eq($$SELECT source, target, events, count::int, probability FROM sample, masm.edges(grouped(m, '{4,2,1,1}'))$$,
                  $$VALUES (0, 1, '{a}'::text[], 3, 1::float8), (1, 2, '{b}', 2, 2 / 3::float8), (1, 3, '{c,d}', 1, 1 / 3::float8),
                           (2, 2, '{b}', 1, 1 / 3::float8), (2, 3, '{c,d}', 2, 2 / 3::float8), (3, 4, '{}', 3, 1)$$,
                  'merged states add their counts, and are numbered by their first events');

CREATE TABLE random AS
SELECT m, grouped(m, ARRAY(SELECT 1 + draw(seed, i, 5) FROM generate_series(1, 12) i)) AS model, seed
FROM generate_series(1, 10) seed, matrix_of(random_words(seed, 60, 8, 12)) m;

SELECT bag_eq($$SELECT seed, source, target, count FROM random, masm.edges(model)$$,
              $$SELECT seed, a.state AS source, b.state AS target, sum(t.count)::bigint
                FROM random, masm.transitions(m) t, masm.states(model) a, masm.states(model) b
                WHERE (coalesce(t.source = ANY (a.events), false) OR (t.source IS NULL AND a.initial))
                  AND (coalesce(t.target = ANY (b.events), false) OR (t.target IS NULL AND b.accepting))
                GROUP BY 1, 2, 3$$,
              'edges are the transitions summed by state');

SELECT results_eq($$SELECT name, visits::int FROM masm.states(empty_matrix())$$, $$VALUES ('start', 0), ('end', 0)$$,
                  'an empty matrix has a start and an end');
SELECT is_empty($$SELECT * FROM masm.edges(empty_matrix())$$, 'and no edges');

-- Durations.
CREATE TABLE timed AS
SELECT masm.matrix_agg(trace, timestamptz '2026-01-01' + seconds * interval '1 s', event) AS m
FROM (VALUES (1, 0, 'a'), (1, 2, 'b'), (2, 0, 'a'), (2, 2, 'b'), (3, 0, 'a'), (3, 11, 'c')) log (trace, seconds, event);

SELECT bag_eq($$SELECT mean, p50, p95 FROM timed, masm.edges(m)$$, $$SELECT mean, p50, p95 FROM timed, masm.transitions(m)$$,
              'edges have the durations of their transitions');
SELECT results_eq($$SELECT mean, p50 BETWEEN '1.9 s' AND '2.1 s', p95 BETWEEN '10.5 s' AND '11.5 s'
                    FROM timed, masm.edges(grouped(m, '{1,2,2}')) WHERE source = 1$$,
                  $$VALUES (interval '5 s', true, true)$$, 'merged edges pool them');

-- Names.
CREATE FUNCTION names(model masm.model) RETURNS text[] LANGUAGE sql
RETURN ARRAY(SELECT name FROM masm.states(model) WHERE events <> '{}' ORDER BY name COLLATE "C");
CREATE FUNCTION names(VARIADIC events text[]) RETURNS text[] LANGUAGE sql
RETURN names((SELECT masm.matrix_agg(events)));

SELECT is(names('<*> sshd[<*>]: Failed password for <*>', '<*> sshd[<*>]: Failed password for invalid user <*>'),
          ARRAY['Failed password for <*>', 'Failed password for invalid user <*>'], 'a shared header goes');
SELECT is(names('<*> cron[<*>]: job started', '<*> <*> kernel panic', '<*> <*>'),
          ARRAY['<*> <*>', 'cron[<*>]: job started', 'kernel panic'], 'a header of one event stays, less its placeholders');
SELECT is(names('<*> su: opened', '<*> su: closed', '<*> sshd: opened', '<*> sshd: failed'),
          ARRAY['closed', 'failed', 'sshd: opened', 'su: opened'], 'a header stays where it tells events apart');
SELECT is(names('<*> x', '<*> <*> x', 'x'), ARRAY['<*> <*> x', '<*> x', 'x'], 'and so do placeholders');
SELECT is(names('<*> could not open file: denied', '<*> could not open file: missing'),
          ARRAY['could not open file: denied', 'could not open file: missing'], 'a sentence is no header');
SELECT is(names('image <*>: in use', 'image <*>: gone', 'a', 'b'), ARRAY['a', 'b', 'image <*>: gone', 'image <*>: in use'],
          'nor is the subject of a few events');
SELECT is(names('?<*> app: hello', '?<*> app: bye'), ARRAY['?bye', '?hello'], 'the mark of an input stays');
SELECT is(names('db pool: open', 'db pool: shut'), ARRAY['db pool: open', 'db pool: shut'], 'short names stay as they are');
SELECT is(names('start', 'end', 'end (1)'), ARRAY['end (1)', 'end (1) (2)', 'start (3)'], 'no event takes another state''s name');
SELECT is(names(grouped(matrix_of('abbcd'), '{1,1,2,2}')), ARRAY['b, a', 'c, d'], 'the most frequent event comes first');
SELECT is(names(grouped(masm.matrix_agg(ARRAY[repeat('é', 60), repeat('é', 60), 'x', 'y']), '{1,1,1}')),
          ARRAY[repeat('é', 48) || '... +2'], 'long lists are cut between characters');
SELECT is(names(masm.prefix_tree(traces_of('aa'))), ARRAY['after a (1)', 'after a (2)'], 'an automaton''s states are named by what enters them');

-- Forms.
CREATE TABLE models AS
SELECT unnest(ARRAY[m, grouped(m, '{1,2,2,1}'), (TABLE timed), empty_matrix(), masm.ktails(t), masm.prefix_tree(t),
                    (m::masm.model::text::jsonb || '{"state_of": [1, 1, 1, 1], "probabilities": [
                        {"source": 0, "target": 1, "probability": 1}, {"source": 2, "target": 3, "probability": 0.25},
                        {"source": 4, "target": 0, "probability": 0.75}]}')::text::masm.model]::masm.model[]) AS model
FROM sample, traces_of('abc abbd ac') t;

SELECT is_empty($$SELECT * FROM models WHERE masm.model_send(model::text::masm.model) <> masm.model_send(model)$$,
                'every kind goes through text unchanged');
SELECT is(ARRAY(SELECT probability FROM models, masm.edges(model) WHERE model::text LIKE '%probabilities%'),
          '{1,0.25,0.75}', 'given probabilities replace those of the counts');
SELECT is($${"kind": "iolts", "events": ["b", "a"], "traces": 2, "edges": [
              {"source": 0, "event": 1, "target": 0, "count": 1}, {"source": 0, "event": 2, "target": 0, "count": 1}]}$$::masm.model::text,
          masm.ktails(traces_of('a b'))::text, 'events and edges may come in any order');
SELECT is($${"kind": "markov", "state_of": [1, 1, 2], "matrix": {"events": ["c", "b", "a"], "transitions": [
              {"source": 0, "target": 3, "count": 1, "traces": 1, "squares": 1}, {"source": 3, "target": 2, "count": 1, "traces": 1, "squares": 1},
              {"source": 2, "target": 1, "count": 1, "traces": 1, "squares": 1}, {"source": 1, "target": 0, "count": 1, "traces": 1, "squares": 1}]}}$$::masm.model::text,
          grouped(matrix_of('abc'), '{1,2,2}')::text, 'states follow their events into order');

-- Each edge is source, event, target, count.
CREATE FUNCTION automaton(kind text, traces bigint, edges bigint[]) RETURNS masm.model LANGUAGE sql
RETURN jsonb_build_object('kind', kind, 'events', '["a", "b"]'::jsonb, 'traces', traces, 'edges', (
    SELECT jsonb_agg(jsonb_build_object('source', edges[i][1], 'event', edges[i][2], 'target', edges[i][3], 'count', edges[i][4]))
    FROM generate_subscripts(edges, 1) i))::text::masm.model;

SELECT throws_like(format('SELECT automaton(%L, %s, %L)', kind, traces, edges), '%' || cause || '%', 'refused: ' || cause)
FROM (VALUES ('mealy', 1, '{{0,1,0,1}}', 'is not markov, prefix_tree or iolts'),
             ('iolts', 1, '{{0,3,0,1}}', '"event" is 3'),
             ('iolts', 1, '{{0,1,9,1}}', '"target" is 9'),
             ('iolts', 1, '{{0,1,0,0}}', '"count" is 0'),
             ('iolts', 1, '{{0,1,0,1},{0,1,0,1}}', 'the same edge twice'),
             ('iolts', 1, '{{0,1,0,1},{1,1,1,1}}', 'cannot be reached'),
             ('iolts', 1, '{{0,1,1,2},{1,1,0,1}}', 'state 1 do not balance'),
             ('iolts', 0, '{{0,1,0,1}}', '"traces" does not fit'),
             ('iolts', 2, '{{0,1,0,1}}', '"traces" does not fit'),
             ('iolts', 1, '{{0,1,0,9223372036854775807},{0,2,0,1}}', 'count'),
             ('prefix_tree', 2, '{{0,1,1,1},{0,1,2,1}}', 'the same edge twice'),
             ('prefix_tree', 2, '{{0,1,1,1},{0,2,1,1}}', 'do not form a tree'),
             ('prefix_tree', 1, '{{0,1,1,1},{1,2,2,2}}', 'state 1 do not balance'),
             ('prefix_tree', 5, '{{0,1,1,1}}', '"traces" does not fit')) cases (kind, traces, edges, cause);

SELECT throws_like(format('SELECT (%L::jsonb || %L)::text::masm.model', matrix_of('a')::masm.model, change),
                   '%' || cause || '%', 'refused: ' || cause)
FROM (VALUES ('{"state_of": []}', 'need one state each'),
             ('{"state_of": [2]}', 'an item is 2'),
             ('{"probabilities": []}', 'need one probability each'),
             ('{"probabilities": [{"source": 1, "target": 1, "probability": 1}, {}]}', 'is for no edge'),
             ('{"probabilities": [{"source": 0, "target": 1, "probability": 1}, {"source": 0, "target": 1, "probability": 1}]}',
              'one that has another'),
             ('{"probabilities": [{"source": 0, "target": 1, "probability": 1}, {"source": 1, "target": 0, "probability": 0.5}]}',
              'add up to 0.5')) cases (change, cause);

SELECT * FROM finish();
