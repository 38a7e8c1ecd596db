-- The MASM paper's method, on matrices small enough to work out by hand.
SELECT no_plan();

-- 'ab:2 c' is two traces of a then b, and one of c.
CREATE FUNCTION traces(spec text) RETURNS masm.traces LANGUAGE sql
RETURN (SELECT masm.traces_agg(string_to_array(split_part(word, ':', 1), NULL))
        FROM string_to_table(spec, ' ') word, generate_series(1, coalesce(nullif(split_part(word, ':', 2), '')::int, 1)));

CREATE FUNCTION step(spec text, number int DEFAULT 1, conciseness float8 DEFAULT 0.5, accuracy float8 DEFAULT 0.5)
RETURNS TABLE (change text, reason text, model masm.model) LANGUAGE sql AS $$
    SELECT change, reason, model
    FROM masm.compress(traces(spec)::masm.matrix, 'markov', conciseness_weight => conciseness, accuracy_weight => accuracy)
    WHERE step = number
$$;

CREATE FUNCTION story(spec text, number int DEFAULT 1) RETURNS text LANGUAGE sql
RETURN (SELECT change || ': ' || reason FROM step(spec, number));

CREATE FUNCTION probabilities(spec text, number int DEFAULT 1) RETURNS text LANGUAGE sql AS $$
    SELECT string_agg(format('%s>%s %s', array_to_string(a.events, ''), array_to_string(b.events, ''),
                             trim_scale(round(e.probability::numeric, 9))), ', ' ORDER BY e.source, e.target)
    FROM step(spec, number), masm.edges(model) e, masm.states(model) a, masm.states(model) b
    WHERE a.state = e.source AND b.state = e.target
$$;

-- The three kinds of candidate. Each matrix has just one at threshold 0.
SELECT is(story('ab b:2 bc c'), 'merged "a" and "b": certain successor at threshold 0', 'a always leads to b');
SELECT is(story('a ac b:2 bc:2'), 'merged "a" and "b": equal rows at threshold 0', 'a and b are left alike');
SELECT is(story('a:3 ac b bc:3'), 'merged "a" and "b": equal columns at threshold 0', 'a and b are entered alike');
SELECT is(story('a b:2 c:3 d:4'), 'merged "a", "b", "c" and 1 more: equal rows at threshold 0', 'equal rows merge as one set');

SELECT is(count(*), 3::bigint, 'a set is merged whole, even where less would meet max_states')
FROM masm.states(masm.fit(traces('a b:2 c:3 d:4')::masm.matrix, 'markov', max_states => 5));

-- The threshold grows until there is a candidate, and no further.
SELECT is(story('a ab:9'), 'merged "a" and "b": certain successor at threshold 0.1', 'a probability of 0.9 needs 0.1');
SELECT is(story('a:4 ac:4 b:9 bc:11'), 'merged "a" and "b": equal rows at threshold 0.05', 'rows of 0.5 and 0.55 need 0.05');
SELECT is(story('a:9 ac:3 b:3 bc:10'), 'merged "a" and "b": equal columns at threshold 0.04', 'columns of 0.48 and 0.52 need 0.04');
SELECT is(story('ab b:2 bc c', 2), 'merged "b" +1 and "c": equal columns at threshold 0.6',
          'the next step compares the added column: the start leads there with 0.8, and to c with 0.2');

-- The merge rule. The row of a is (b 1), and that of b is (c 0.25, end 0.75). Counts would give 0.2, 0.2 and 0.6.
SELECT is(probabilities('ab b:2 bc c'), '>ab 0.8, >c 0.2, ab>ab 0.5, ab>c 0.125, ab> 0.375, c> 1',
          'rows are averaged, columns are added, and a successor leaves a self-loop');
SELECT is(probabilities('ab b:2 bc c', 2), '>abc 1, abc>abc 0.3125, abc> 0.6875', 'an averaged row is averaged again');
SELECT is((SELECT model::text::masm.model::text FROM step('ab b:2 bc c')), (SELECT model::text FROM step('ab b:2 bc c')),
          'averaged probabilities are stored');

-- The score. There are two candidates: x, y and z, which lets the mutant "y" in, and p and q, which lets none in.
\set two_sets '''x z:5 a:3 ay:3 p px q:2 qx:2'''
SELECT is(story(:two_sets), 'merged "x", "y" and "z": equal rows at threshold 0, best score of 2', 'equal weights take the larger set');
SELECT is((SELECT change FROM step(:two_sets, 1, 0, 1)), 'merged "p" and "q"', 'accuracy alone takes the harmless set');

-- Equation 6 gives w + (1 + specificity) / 2 against w 2/3 + 1, so they tie at w = 3 (1 - specificity) / 2.
SELECT 1.5 * (1 - specificity) AS tie
FROM step(:two_sets), masm.evaluate(model, traces(:two_sets), masm.negatives(traces(:two_sets), 20000)) \gset
SELECT is((SELECT change FROM step(:two_sets, 1, :tie * 1.2, 1)), 'merged "x", "y" and "z"', 'just above the tie, size wins');
SELECT is((SELECT change FROM step(:two_sets, 1, :tie * 0.8, 1)), 'merged "p" and "q"', 'just below it, accuracy wins');

-- Each step's threshold against equations 1 and 2, applied to every pair of the model before it.
CREATE TABLE steps AS
SELECT seed, c.* FROM generate_series(1, 4) seed,
     LATERAL (SELECT masm.matrix_agg(i / 6, i, 'e' || (i % 6 * 3 + draw(seed, i, 2 + seed * 2))) AS m FROM generate_series(0, 299) i) s,
     masm.compress(m, 'markov') c;
CREATE TABLE cells AS
SELECT seed, step, states - 1 AS last, a, b, coalesce(probability, 0) AS p
FROM steps CROSS JOIN generate_series(0, states - 1) a CROSS JOIN generate_series(0, states - 1) b
LEFT JOIN LATERAL (SELECT probability FROM masm.edges(model) WHERE (source, target) = (a, b)) e ON true;

SELECT bag_eq(
    $$SELECT seed, step, substring(reason FROM 'threshold ([0-9.]+)')::numeric FROM steps WHERE step > 0$$,
    $$SELECT seed, step + 1 AS step, ceil(min(distance) * 100 - 1e-9)::numeric / 100 FROM (
          SELECT seed, step, 1 - p AS distance FROM cells WHERE a <> b AND least(a, b) > 0 AND greatest(a, b) < last
          UNION ALL
          SELECT seed, step, max(abs(x.p - y.p)) FROM cells x JOIN cells y USING (seed, step, last, b)
          WHERE 0 < x.a AND x.a < y.a AND y.a < last GROUP BY seed, step, x.a, y.a
          UNION ALL
          SELECT seed, step, max(abs(x.p - y.p)) FROM cells x JOIN cells y USING (seed, step, last, a)
          WHERE 0 < x.b AND x.b < y.b AND y.b < last GROUP BY seed, step, x.b, y.b) d
      GROUP BY seed, step$$,
    'every step has the least threshold that gives a candidate');

SELECT * FROM finish();
