-- accepts, surprisal and replay, against a walk over the model's tables in plain SQL.
\i test/models.sql
SELECT no_plan();

CREATE TABLE models AS
SELECT row_number() OVER () AS id, model
FROM generate_series(1, 4) seed, traces_of(random_words(seed, 6, 5, 3) || ' abc') t,
     unnest(ARRAY[t::masm.matrix::masm.model, grouped(t::masm.matrix, '{1,2,1}'), masm.prefix_tree(t),
                  masm.ktails(t, 1), masm.ktails(t, 2), masm.ktails(t, 3)]) model;
CREATE TABLE states AS SELECT id, s.* FROM models, masm.states(model) s;
CREATE TABLE edges AS SELECT id, e.* FROM models, masm.edges(model) e;

CREATE TABLE words AS
WITH RECURSIVE words (word) AS (SELECT '' UNION ALL SELECT word || l FROM words, unnest('{a,b,c}'::text[]) l WHERE length(word) < 5)
TABLE words;

CREATE TABLE accepted AS
WITH RECURSIVE walks AS (
    SELECT id, state, '' AS word FROM states WHERE initial
    UNION
    SELECT id, target, word || coalesce(event, '')
    FROM walks JOIN edges USING (id) LEFT JOIN unnest(events) event ON true
    WHERE source = state AND (length(word) < 5 OR event IS NULL))
SELECT DISTINCT id, word FROM walks JOIN states USING (id, state) WHERE accepting;

SELECT bag_eq($$SELECT id, word FROM words, models WHERE masm.accepts(model, letters(word))$$, 'TABLE accepted',
              'a model accepts its paths and nothing else');
SELECT bag_eq($$SELECT id, word FROM words, models WHERE NOT EXISTS (SELECT FROM masm.replay(model, letters(word)) WHERE NOT allowed)$$,
              'TABLE accepted', 'replay agrees');
SELECT is_empty($$SELECT id FROM models, masm.evaluate(model, (SELECT masm.traces_agg(letters(word)) FROM words WHERE word <> ''), traces_of('x'))
                  WHERE NOT near(recall, (SELECT count(*) FROM accepted a WHERE a.id = models.id AND word <> '') / 363.0) OR specificity <> 1$$,
                'and so does evaluate, which works on event numbers');
SELECT is_empty($$SELECT * FROM (SELECT id, word, event, state, lag(state, 1, 0) OVER (PARTITION BY id, word ORDER BY position) AS before
                                 FROM accepted JOIN models USING (id), masm.replay(model, letters(word))) r
                  WHERE NOT EXISTS (SELECT FROM edges e WHERE (e.id, source, target) = (r.id, before, state) AND event = ANY (events))$$,
                'the states of a replay form a path, even where there was a choice');
SELECT is_empty($$SELECT * FROM words, models WHERE NOT masm.surprisal(model, letters(word || 'x')) BETWEEN 0.1 AND 100$$,
                'surprisal is finite for any trace');

CREATE VIEW sample AS SELECT traces_of('abc abbd ac ac') AS t, matrix_of('abc abbd ac ac') AS m;

SELECT ok(near(masm.surprisal(m, '{a,b,c}'), log(2, 2 * 3)::float8 / 4), 'surprisal is the mean bits of the events and the end') FROM sample;
SELECT ok(near(masm.surprisal(grouped(m, '{1,2,3,3}'), '{a,d}'), log(2, 2 * 4)::float8 / 3), 'a merged state pays for which event entered it') FROM sample;
SELECT ok(near(masm.surprisal(masm.prefix_tree(t), '{a,c}'), 1 / 3.0), 'in a prefix tree a trace is as likely as it was frequent') FROM sample;
SELECT ok(near(masm.surprisal(masm.ktails(t, 1), '{a,b,c}'), log(2, 2 * 3)::float8 / 4), 'an IOLTS sums over the paths of a trace') FROM sample;
SELECT ok(near(masm.surprisal(m, '{a,x,c}'), log(2, 2 * 17)::float8 / 4), 'an unseen event costs more than any of the 15 counted steps') FROM sample;
SELECT ok(near(masm.surprisal(m, '{a}' || array_fill('b'::text, '{5000}') || '{c}'), (1 + 5000 * log(2, 3)::float8) / 5003),
          'a long trace does not underflow') FROM sample;
SELECT is(masm.surprisal(matrix_of('ab'), '{a,b}')::text, '0', 'a certain trace is no surprise');

SELECT results_eq($$SELECT position, event, name, round(probability::numeric, 2), allowed, expected
                    FROM sample, masm.replay(m, '{a,NULL,x,d,b}')$$,
                  $$VALUES (1, 'a', 'a', 1.00, true, NULL::text[]), (3, 'x', NULL, 0, false, '{b,c}'), (4, 'd', 'd', 0, false, '{b,c}'),
                           (5, 'b', 'b', 0, false, '{NULL}'), (6, NULL, NULL, 0, false, '{b,c,d}')$$,
                  'replay goes on after a refusal, and has a row for a refused end');
SELECT is((SELECT expected FROM masm.replay(grouped(matrix_of('ab ac ac ac ad ad'), '{1,2,2,3}'), '{a}') WHERE NOT allowed),
          '{c,d,b}', 'the likeliest of the expected events comes first');
SELECT is((SELECT expected FROM masm.replay(masm.prefix_tree(traces_of('a a ab')), '{a,a}') WHERE position = 2),
          '{NULL,b}', 'NULL among them is the end');
SELECT is(ARRAY(SELECT allowed FROM masm.replay(model, '{a,c,d,e}')), '{t,f,t,t}', 'a missing event is one refusal')
FROM traces_of('abcde') t, unnest(ARRAY[masm.ktails(t), masm.prefix_tree(t)]) model;

SELECT ok(masm.accepts(m, '{NULL,a,NULL,c}'), 'NULL events are skipped') FROM sample;
SELECT ok(NOT masm.accepts(empty_matrix(), '{}') AND masm.surprisal(empty_matrix(), '{a}') = 1, 'an empty model accepts nothing');
SELECT is(masm.accepts(NULL, '{a}'), NULL, 'a bare NULL is a model');
SELECT throws_ok($$SELECT masm.accepts(m, '{{a},{c}}') FROM sample$$, '2202E', NULL, 'a trace has one dimension');
SELECT is_empty($$SELECT * FROM sample, words WHERE (masm.accepts(m, letters(word)), masm.surprisal(m, letters(word)))
                  <> (masm.accepts(m::masm.model, letters(word)), masm.surprisal(m::masm.model, letters(word)))$$,
                'a matrix answers as its model does');

-- Whether the 18th event from the end was an a: the sets of states outgrow what a walk remembers.
CREATE TABLE forgetful AS
SELECT jsonb_build_object('kind', 'iolts', 'events', '["a", "b", "c"]'::jsonb, 'traces', 2,
                          'edges', jsonb_agg(to_jsonb(edge)))::text::masm.model AS model
FROM (VALUES (0, 3, 19, 2), (19, 1, 19, 1), (19, 2, 19, 1), (19, 1, 1, 2), (18, 3, 0, 2)
      UNION ALL SELECT state, event, state + 1, 1 FROM generate_series(1, 17) state, generate_series(1, 2) event) edge (source, event, target, count);

SELECT is_empty($$SELECT trace FROM forgetful, generate_series(1, 300) trace,
                       LATERAL (SELECT array_agg(chr(97 + draw(trace, i, 2)) ORDER BY i) FROM generate_series(1, 1000) i) t (events)
                  WHERE masm.accepts(model, '{c}' || events || '{c}') <> (events[983] = 'a')$$,
                'answers stay right when the memory of steps starts afresh');

SELECT * FROM finish();
