-- Questions about the chain, against chains solved by hand, a simulation and their own equations.
\i test/models.sql
SELECT no_plan();

CREATE FUNCTION matrix_from(query text) RETURNS masm.matrix LANGUAGE plpgsql AS $$
DECLARE
    result masm.matrix;
BEGIN
    EXECUTE format($f$
        SELECT json_build_object(
            'events', (SELECT json_agg(lpad(i::text, 5, '0')) FROM generate_series(1, max(source)) i),
            'transitions', json_agg(json_build_object('source', source, 'target', target, 'count', count, 'traces',
                CASE WHEN 0 IN (source, target) THEN count ELSE 1 END, 'squares',
                CASE WHEN 0 IN (source, target) THEN count ELSE count * count END)))::text
        FROM (SELECT source, target, sum(count)::bigint AS count FROM (%s) q (source, target, count) GROUP BY 1, 2) t$f$, query)
    INTO result;
    RETURN result;
END $$;

-- From a: b 1/2, c 1/2. From b: a 1/3, x 1/3, the end 1/3. So h(a) = h(b) / 2 and h(b) = (1 + h(a)) / 3,
-- and the steps are s(a) = 1 + (s(b) + 1) / 2 and s(b) = 1 + (s(a) + 1) / 3.
CREATE VIEW sample AS SELECT matrix_of('abac abx ab ac ac') AS m;

SELECT results_eq($$SELECT name, round(probability::numeric, 12) FROM sample, masm.reach(m, 'x')$$,
                  $$VALUES ('start', 0.2), ('a', 0.2), ('b', 0.4), ('c', 0), ('x', 1), ('end', 0)$$, 'reach, by hand');
SELECT results_eq($$SELECT name, round(steps::numeric, 12) FROM sample, masm.steps_to_end(m)$$,
                  $$VALUES ('start', 3.6), ('a', 2.6), ('b', 2.2), ('c', 1), ('x', 1), ('end', 0)$$, 'steps, by hand');
SELECT ok(near(probability, 0.8), 'any of several events') FROM sample, masm.reach(m, 'x', 'c', NULL) WHERE state = 0;
SELECT is(max(probability), 0::float8, 'an event that never happened is not reached') FROM sample, masm.reach(m, 'y');
SELECT ok(near(probability, 0.25), 'a merged state is the event in a share of its visits')
FROM sample, masm.reach(grouped(m, '{1,2,3,3}'), 'x') WHERE name = 'c, x';
SELECT ok(near(probability, 0.4), 'in a prefix tree it is the share of the traces')
FROM masm.reach(masm.prefix_tree(traces_of('abx axx ab a c')), 'x') WHERE state = 0;
SELECT ok(near(probability, 0.5), 'in an IOLTS a trace ends on its return')
FROM masm.reach(masm.ktails(traces_of('abx ac')), 'x') WHERE state = 0;
SELECT is(ARRAY(SELECT steps FROM masm.steps_to_end(empty_matrix())), '{0,0}', 'an empty model has no steps');

CREATE TABLE models AS
SELECT row_number() OVER () AS id, model, t
FROM generate_series(1, 3) seed, traces_of(random_words(seed, 12, 6, 4) || ' abcd') t,
     unnest(ARRAY[t::masm.matrix::masm.model, grouped(t::masm.matrix, '{1,2,1,3}'), masm.prefix_tree(t),
                  masm.ktails(t, 0), masm.ktails(t, 2)]) model;

SELECT is_empty($$SELECT id FROM models, masm.summary(t::masm.matrix) s, masm.steps_to_end(model)
                  WHERE state = 0 AND NOT near(steps, s.events::float8 / s.traces + (model::text LIKE '%markov%')::int)$$,
                'the steps from the start are the mean length of the traces');

-- 10,000 seeded walks.
CREATE TABLE choices AS
SELECT source, target, sum(probability) OVER (PARTITION BY source ORDER BY target) - probability AS low, probability
FROM models, masm.edges(model) WHERE id = 1;
CREATE TABLE walks AS
WITH RECURSIVE walks AS (
    SELECT walk, 0 AS step, 0 AS state FROM generate_series(1, 10000) walk
    UNION ALL
    SELECT walk, step + 1, target FROM walks JOIN choices ON source = state
    WHERE (draw(walk, step, 1000000) + 0.5) / 1000000::float8 - low BETWEEN 0 AND probability)
SELECT bool_or(state = 4) AS reached, max(step) AS steps FROM walks GROUP BY walk;

SELECT ok(near(probability, (SELECT avg(reached::int) FROM walks), 0.015), 'reach agrees with a simulation')
FROM models, masm.reach(model, 'd') WHERE id = 1 AND state = 0;
SELECT ok(near(steps, (SELECT avg(w.steps) FROM walks w), 0.03), 'and so do the steps')
FROM models, masm.steps_to_end(model) WHERE id = 1 AND state = 0;

-- The gambler's ruin on 10,000 states, which plain iteration would never finish.
CREATE TABLE ruin AS
SELECT matrix_from('SELECT i, i + 1, 1 FROM generate_series(0, 9999) i UNION ALL SELECT i + 1, i, 1 FROM generate_series(0, 9999) i') AS m;

SELECT is(count(*) FILTER (WHERE near(probability, state / 10000.0)), 10000::bigint, 'a fair walk reaches the top in proportion')
FROM ruin, masm.reach(m, '10000') WHERE state BETWEEN 1 AND 10000;
SELECT is(count(*) FILTER (WHERE near(steps, state * (20000 - state))), 10000::bigint, 'and takes i (2n - i) steps')
FROM ruin, masm.steps_to_end(m) WHERE state BETWEEN 1 AND 10000;

-- Shapes that no elimination can do in full, and that are seldom left.
CREATE TABLE tangles AS
SELECT shape, matrix_from(format(
    'WITH links (a, b, n) AS (%s) TABLE links UNION ALL SELECT b, a, n FROM links UNION ALL VALUES (0, 1, 1), (1, 0, 1)', links)) AS m
FROM (VALUES ('random', 'SELECT i, CASE j WHEN 0 THEN i % 3000 ELSE draw(j, i, 3000) END + 1, 1 + draw(9, i + j, 50)
                         FROM generate_series(1, 3000) i, generate_series(0, 2) j'),
             ('grid', 'SELECT i, i + j, 1 FROM generate_series(1, 2500) i, unnest(ARRAY[1, 50]) j WHERE i + j <= 2500'),
             ('clusters', 'SELECT i + 1, i / 50 * 50 + CASE j WHEN 0 THEN (i + 1) % 50 ELSE draw(j, i, 50) END + 1, 1000
                           FROM generate_series(0, 9999) i, generate_series(0, 2) j
                           UNION ALL SELECT i * 50 + 1, i * 50 - draw(5, i, 50), 1 FROM generate_series(1, 199) i')) shapes (shape, links);

SELECT ok(near(steps, events + 1, 1e-7), 'the steps from the start are the length of the trace: ' || shape)
FROM tangles, masm.summary(m), masm.steps_to_end(m) WHERE state = 0;

CREATE TABLE reached AS SELECT shape, r.* FROM tangles, masm.reach(m, '02000') r;
CREATE TABLE tangled AS SELECT shape, e.* FROM tangles, masm.edges(m) e;
ANALYZE reached, tangled;
SELECT is_empty($$SELECT a.shape, a.state FROM reached a JOIN tangled e ON (e.shape, e.source) = (a.shape, a.state)
                  JOIN reached b ON (b.shape, b.state) = (e.shape, e.target) WHERE a.name <> '02000'
                  GROUP BY 1, 2, a.probability HAVING NOT near(a.probability, sum(e.probability * b.probability))$$,
                'each chance is the mean of its successors''');

SELECT throws_ok($$SELECT masm.steps_to_end((matrix_of('aa')::masm.model::text::jsonb || '{"probabilities": [
                       {"source": 0, "target": 1, "probability": 1}, {"source": 1, "target": 1, "probability": 1},
                       {"source": 1, "target": 0, "probability": 0}]}')::text::masm.model)$$,
                 '54000', NULL, 'a state that is never left is an error');

-- Paths.
SELECT results_eq($$SELECT rank, round(probability::numeric, 6), path, states FROM masm.likeliest_paths(matrix_of('ac ac ac abbbc'), 3)$$,
                  $$VALUES (1, 0.75, '{a,c}'::text[], '{0,1,3,4}'::int[]), (2, 0.083333, '{a,b,c}', '{0,1,2,3,4}'),
                           (3, 0.055556, '{a,b,b,c}', '{0,1,2,2,3,4}')$$, 'the likeliest paths, by hand');
SELECT results_eq($$SELECT path, bits FROM masm.likeliest_paths(masm.prefix_tree(traces_of('a a a a a a ab ab')))$$,
                  $$VALUES ('{a}'::text[], -ln(0.75::float8) / ln(2)), ('{a,b}', 2)$$, 'a tree has no more paths than traces');
SELECT is(path, ARRAY['a', 'b, c'], 'a merged state goes by its name') FROM masm.likeliest_paths(grouped(matrix_of('ab ac'), '{1,2,2}'));
SELECT is_empty($$SELECT * FROM masm.likeliest_paths(empty_matrix())$$, 'an empty model has none');
SELECT throws_ok($$SELECT * FROM sample, masm.likeliest_paths(m, -1)$$, '22023', NULL, 'the count is not negative');

CREATE TABLE edges AS SELECT id, e.*, ends::float8 / visits AS stop
FROM models, masm.edges(model) e JOIN masm.states(model) ON state = target;

SELECT bag_eq($$SELECT id, states, round(probability::numeric, 9) FROM models, masm.likeliest_paths(model, 1000) WHERE probability > 0.00123$$,
              $$WITH RECURSIVE paths AS (
                    SELECT id, '{0}'::int[] AS states, 0 AS state, 1::float8 AS chance, 0::float8 AS stop FROM models
                    UNION ALL
                    SELECT id, states || target, target, chance * probability * CASE state WHEN 0 THEN 1 - p.stop ELSE 1 END, e.stop
                    FROM paths p JOIN edges e USING (id) WHERE source = state AND chance > 0.00123)
                SELECT id, states, round((chance * stop)::numeric, 9) FROM paths WHERE chance * stop > 0.00123$$,
              'they are the paths that a full search finds');
SELECT is_empty($$SELECT * FROM (SELECT bits < lag(bits) OVER (PARTITION BY id ORDER BY rank) AS early
                                 FROM models, masm.likeliest_paths(model, 200)) p WHERE early$$, 'in order');

SELECT * FROM finish();
