-- compress and fit: the methods' costs, the stopping rules and the knees.
SELECT no_plan();
SET jit = off;

-- Traces of 24 events that pass through three stages. Each step picks one of `width` events.
CREATE FUNCTION staged(seed int, traces int, width int) RETURNS masm.traces LANGUAGE sql
RETURN (SELECT masm.traces_agg(i / 24, i, chr(97 + i % 24 / 8) || (i % 4 * width / 2 + draw(seed, i / 2 * 2 + i % 2 * draw(seed, -i, 2), width)))
        FROM generate_series(0, traces * 24 - 1) i);

CREATE TABLE logs AS
SELECT width, t, t::masm.matrix AS m, staged(2, 60, width) AS held_out FROM unnest('{2,10}'::int[]) width, staged(1, 40, width) t;
CREATE TABLE methods AS SELECT unnest('{phases,accurate,markov,random}'::text[]) AS method;
CREATE TABLE curves AS SELECT width, method, c.* FROM logs, methods, masm.compress(m, method, traces => t) c;

SELECT cmp_ok((SELECT max(states) FROM curves), '>', 64, 'the wide log has more states than are priced in pairs');
SELECT is_empty($$SELECT 1 FROM curves JOIN logs USING (width) GROUP BY width, method
                  HAVING min(states) <> 3 OR max(states) <> max((masm.summary(m)).event_types) + 2 OR count(DISTINCT states) <> count(*)$$,
                'each curve runs from the uncompressed model to three states');
SELECT is_empty($$SELECT 1 FROM (SELECT *, max(states) OVER (PARTITION BY width) AS most FROM curves) c
                  WHERE states <> (SELECT count(*) FROM masm.states(model)) OR abs(compression - (1 - states::float8 / most)) > 1e-12
                     OR recall <> 1 OR abs("precision" - 1 / (2 - specificity)) > 1e-12 OR abs(f_measure - 2 / (3 - specificity)) > 1e-12
                     OR (step = 0) <> (change IS NULL) OR (step = 0) <> (reason IS NULL)
                     OR stopped_by IS DISTINCT FROM CASE states WHEN 3 THEN 'smallest model' END$$,
                'the columns agree with the model and with each other');

SELECT is_empty($$SELECT method, step FROM logs, methods, masm.compress(m, method, traces => held_out) c,
                         masm.evaluate(model, held_out, held_out) e WHERE c.recall <> e.recall$$,
                'held-out recall equals that from running each model');
SELECT is_empty($$SELECT method, step FROM (SELECT width, t, masm.negatives(t, 4000) AS invalid FROM logs OFFSET 0) l
                  JOIN curves c USING (width), masm.evaluate(model, t, invalid) e
                  WHERE step % 3 = 0 AND abs(c.specificity - e.specificity) > 0.045$$,
                'specificity is within sampling error of that on other mutants');
SELECT bag_eq('SELECT width, method, step, md5(model::text) FROM curves',
              'SELECT width, method, step, md5(model::text) FROM logs, methods, masm.compress(m, method, traces => held_out)',
              'the traces that are measured have no say in the merges');

-- What `accurate` and `phases` minimise, in plain SQL. Event '' is the start or the end.
CREATE TABLE cells AS SELECT width, coalesce(source, '') AS a, coalesce(target, '') AS b, count::float8 AS n FROM logs, masm.transitions(m);
CREATE TABLE sizes AS SELECT width, a, sum(n) FILTER (WHERE a <> b) AS sections, sum(n) AS visits FROM cells GROUP BY width, a;
CREATE TABLE shortcuts AS
SELECT x.width, x.a, y.b, sum(x.n * y.n / s.sections) AS n
FROM cells x JOIN cells y ON (y.width, y.a) = (x.width, x.b) JOIN sizes s ON (s.width, s.a) = (y.width, y.a)
WHERE y.a NOT IN ('', x.a, y.b) GROUP BY 1, 2, 3;
ANALYZE;

CREATE FUNCTION objective(of_width int, model masm.model) RETURNS float8 LANGUAGE sql AS $$
    WITH member AS MATERIALIZED (SELECT state, unnest(events) AS event FROM masm.states(model) UNION ALL SELECT 0, ''),
    size AS MATERIALIZED (SELECT state, sum(sections) AS sections, sum(visits) AS visits
                          FROM sizes JOIN member ON event = a WHERE width = of_width GROUP BY state),
    total AS MATERIALIZED (SELECT sum(sections) AS t, sum(visits) AS e, sum(visits * ln(visits)) / ln(2) AS bits FROM size),
    pair AS (SELECT x.state AS source, y.state AS target, sum(n) AS n, sum(shortcut) AS shortcuts
             FROM (SELECT width, a, b, n, 0 AS shortcut FROM cells UNION ALL SELECT width, a, b, 0, n FROM shortcuts) c
             JOIN member x ON x.event = a JOIN member y ON y.event = b WHERE width = of_width GROUP BY 1, 2 HAVING sum(n) > 0)
    SELECT sum((shortcuts + x.sections * y.sections / t) / t) - 0.1 * (sum(n * ln(n)) / ln(2) - 2 * max(bits)) / max(e)
    FROM total, pair JOIN size x ON x.state = source JOIN size y ON y.state = target
$$;

CREATE TABLE costs AS
SELECT *, objective - lag(objective) OVER (PARTITION BY width, method ORDER BY step) AS rise
FROM (SELECT *, objective(width, model) FROM curves WHERE method IN ('accurate', 'phases') OFFSET 0) c;
SELECT is_empty($$SELECT width, method, step, reason, rise FROM costs
                  WHERE abs(substring(reason FROM 'cost (.*)')::float8 - greatest(rise, 0)) > 0.00006$$,
                'each stated cost is the rise in risk and lost likelihood');
SELECT isnt_empty($$SELECT 1 FROM costs WHERE change LIKE '%; moved "%' AND reason LIKE '%cost%'$$, 'some of those steps move events');
SELECT cmp_ok((SELECT avg(specificity) FROM curves WHERE method = 'accurate'), '>',
              (SELECT avg(specificity) + 0.03 FROM curves WHERE method = 'random'), 'accurate beats random');

-- Phases.
CREATE TABLE loops AS
SELECT masm.matrix_agg(i / 90, i, chr(97 + i % 90 / 30) || draw(3, i, 4)) AS m FROM generate_series(0, 1799) i;
CREATE FUNCTION groups(model masm.model) RETURNS text LANGUAGE sql
RETURN (SELECT string_agg(array_to_string(events, ''), ' ' ORDER BY state) FROM masm.states(model) WHERE cardinality(events) > 0);

SELECT is((SELECT groups(masm.fit(m)) FROM loops), 'a0a1a2a3 b0b1b2b3 c0c1c2c3', 'with no limit, each phase is a state');
SELECT is_empty($$SELECT step FROM loops, masm.compress(m) c, masm.states(model) s
                  WHERE c.states >= 5 AND (SELECT count(DISTINCT left(e, 1)) FROM unnest(events) e) > 1$$,
                'until then, no state spans two phases');
SELECT is((SELECT groups(masm.fit(masm.matrix_agg(events), max_states => 5))
           FROM (SELECT '{a,b,a,b,c,d,c,d}'::text[] FROM generate_series(1, 50) UNION ALL VALUES ('{x}'::text[]), ('{y}'), ('{z}')) v (events)),
          'ab cd xyz', 'stray events merge before the main phases do');
SELECT is((SELECT groups(masm.fit(masm.matrix_agg(ARRAY['a', 'b', 'a'] || array_fill('b'::text, '{500}') || '{a,b,c,d,c,d,c,d}')))),
          'ab cd', 'a chatty event is no phase by itself');

-- Stopping.
SELECT is_empty($$SELECT method, size FROM logs l, methods x, unnest('{3,4,5,7,12,40,70,1000}'::int[]) size
                  WHERE masm.fit(m, method, size)::text <> (SELECT model::text FROM curves
                        WHERE (width, method) = (l.width, x.method) AND states <= size ORDER BY step LIMIT 1)$$,
                'fit gives the first model within max_states');
SELECT is_empty($$SELECT method, floor FROM logs l, methods x, unnest('{0.55,0.7,0.9}'::float8[]) floor,
                         LATERAL (SELECT * FROM masm.compress(m, method, min_accuracy => floor, traces => t) ORDER BY step DESC LIMIT 1) c
                  WHERE stopped_by <> 'min_accuracy' OR masm.fit(m, method, min_accuracy => floor, traces => t)::text <> model::text
                     OR step <> (SELECT greatest(min(step) - 1, 0) FROM curves
                                 WHERE (width, method) = (l.width, x.method) AND (recall + specificity) / 2 < floor)$$,
                'min_accuracy stops before the first model below it');
SELECT results_eq($$SELECT stopped_by FROM logs, unnest('{0.5,0.9}'::float8[]) floor, masm.compress(m, max_states => 4, min_accuracy => floor)
                    WHERE width = 2 AND stopped_by IS NOT NULL ORDER BY floor$$,
                  '{max_states,min_accuracy}'::text[], 'the last row says which limit stopped it');

-- Knees.
SELECT is_empty($$SELECT method FROM logs l, methods x WHERE method <> 'phases' AND masm.fit(m, method, traces => t)::text <> (
                      SELECT c.model::text FROM curves c JOIN curves f USING (width, method) JOIN curves z USING (width, method)
                      WHERE (width, method) = (l.width, x.method) AND f.step = 0 AND z.states = 3 AND (c.knee OR c.step = 0)
                      ORDER BY c.specificity + (f.specificity - z.specificity) * c.compression / z.compression DESC LIMIT 1)$$,
                'with no limit, fit takes the knee highest above the line between the ends');
SELECT is_empty($$SELECT 1 FROM curves GROUP BY width, method
                  HAVING count(*) FILTER (WHERE knee) NOT BETWEEN 1 AND 3 OR bool_or(knee AND (step = 0 OR states = 3))$$,
                'a curve has one to three knees, none at an end');
SELECT results_eq($$SELECT states, specificity FROM (SELECT masm.traces_agg(ARRAY['a' || i, 'b' || i]) AS t FROM generate_series(1, 9) i) s,
                           masm.compress(t::masm.matrix, 'accurate', traces => t) WHERE knee$$,
                  'VALUES (4, 1::float8)', 'a curve that is flat and then falls has its one knee at the edge');

-- Which rows have a model.
CREATE TABLE large AS SELECT masm.matrix_agg(i / 30, i, 'e' || (i % 30 * 10 + draw(4, i, 12))) AS m FROM generate_series(0, 5999) i;
SELECT is_empty($$SELECT step FROM large, masm.compress(m) WHERE (model IS NOT NULL) <> (states <= 256 OR knee)$$, 'auto: from 256 states down');
SELECT results_eq($$SELECT states FROM large, masm.compress(m, max_states => 290) WHERE model IS NOT NULL$$, '{290}'::int[], 'auto: the last row');
SELECT is((SELECT count(model) - count(*) FROM large, masm.compress(m, max_states => 280, models => 'all')), 0::bigint, 'all');
SELECT is((SELECT count(model) FROM large, masm.compress(m, models => 'none')), 0::bigint, 'none');

SELECT is((SELECT count(DISTINCT masm.fit(m, 'random', 8, seed => seed)::text) FROM loops, unnest('{1,1,2}'::int[]) seed), 2::bigint,
          'the seed decides random merges');

-- Unusual shapes.
SELECT results_eq($$SELECT count(*), min(states) FROM (SELECT masm.matrix_agg(ARRAY['in' || i, 'hub', 'out' || i]) AS m
                    FROM generate_series(1, 1500) i) s, masm.compress(m, 'accurate', models => 'none')$$,
                  'VALUES (3001::bigint, 3)', 'a hub with more shortcuts than are kept');
SELECT is((SELECT max(specificity) > 0.5 FROM masm.compress('{"events": ["a", "b", "c"], "transitions": [
              {"source": 0, "target": 1, "count": 1, "traces": 1, "squares": 1},
              {"source": 1, "target": 2, "count": 2000000000, "traces": 1, "squares": 4000000000000000000},
              {"source": 2, "target": 3, "count": 2000000000, "traces": 1, "squares": 4000000000000000000},
              {"source": 3, "target": 0, "count": 1, "traces": 1, "squares": 1},
              {"source": 3, "target": 1, "count": 1999999999, "traces": 1, "squares": 3999999996000000001}]}')),
          true, 'a trace drawn from an almost endless loop still ends');
SELECT results_eq($$SELECT states, model IS NOT NULL FROM loops, methods, masm.compress(masm.subtract(m, m), method) GROUP BY 1, 2$$,
                  'VALUES (2, true)', 'an empty matrix has one model');
SELECT is((SELECT count(*) FROM loops, methods, masm.states(masm.fit(masm.subtract(m, m), method))), 8::bigint, 'and fit returns it');
SELECT results_eq($$SELECT recall, specificity FROM masm.compress((SELECT masm.matrix_agg('{a,a}'::text[])))$$,
                  'VALUES (1::float8, NULL::float8)', 'with no mutants, specificity is unknown');
SELECT is(masm.fit(NULL)::text, NULL, 'no matrix, no model');
SELECT is_empty('SELECT * FROM masm.compress(NULL)', 'no matrix, no rows');
SELECT throws_ok($$SELECT masm.fit(masm.matrix_agg(1, i, i::text)) FROM generate_series(1, 100001) i$$,
                 '54000', 'cannot compress a matrix of 100001 event types');

SELECT * FROM finish();
