-- compress, fit and the accuracy functions, on few and many event types.

SELECT scaled(1000000) AS n \gset

-- Traces of 100 events that stay in a module of 50 event types for 20 steps, and have `fanout`
-- ways on from each event. With `hub`, every tenth event is the same one.
CREATE FUNCTION walks(events bigint, types int, fanout int, hub bool DEFAULT false) RETURNS masm.traces LANGUAGE sql AS $$
    WITH RECURSIVE walk (trace, seq, event) AS (
        SELECT trace, 0, draw(1, trace, types) FROM generate_series(1, greatest(5, events / 100)) trace
        UNION ALL
        SELECT trace, seq + 1,
               CASE WHEN seq % 20 = 19 THEN draw(2, event, types)
                    ELSE event / 50 * 50 + draw(3, event * 100 + draw(4, trace * 100 + seq, fanout), 50) END
        FROM walk WHERE seq < 99)
    SELECT masm.traces_agg(trace, seq, CASE WHEN hub AND seq % 10 = 5 THEN 'hub' ELSE 'event ' || event END) FROM walk
$$;

CREATE TABLE shapes AS
SELECT name, t, t::masm.matrix AS m FROM (VALUES
    ('100 types', walks(:n, 100, 5)),
    ('1,000 types', walks(:n, 1000, 8)),
    ('1,000 types and a hub', walks(:n, 1000, 8, hub => true)),
    ('10,000 types', walks(:n, 10000, 4)),
    ('1,000 types at random', (SELECT masm.traces_agg(i / 100, i, 'event ' || draw(5, i, 1000)) FROM generate_series(1, :n) i)),
    ('10,000 types in a row', (SELECT masm.traces_agg(1, i, 'event ' || i) FROM generate_series(1, least(:n, 10000)) i)),
    ('one long trace', (SELECT masm.traces_agg(1, i, 'event ' || (i * 50::bigint / :n + draw(6, i, 4))) FROM generate_series(1, :n) i)),
    ('3 types', (SELECT masm.traces_agg('{a,b,c}'::text[])))) s (name, t);

SELECT format('CALL bench(%L, %L, runs => 2)', format('%s: %s', name, what),
              format('SELECT %s WHERE name = %L', query, name))
FROM shapes, (VALUES
    ('fit', 'masm.fit(m) FROM shapes'),
    ('fit to 12 states', 'masm.fit(m, max_states => 12) FROM shapes'),
    ('compress', 'count(model) FROM shapes, masm.compress(m, traces => t)'),
    ('compress, no models', $$count(*) FROM shapes, masm.compress(m, traces => t, models => 'none')$$),
    ('the same without traces', $$count(*) FROM shapes, masm.compress(m, models => 'none')$$),
    ('accurate, no models', $$count(*) FROM shapes, masm.compress(m, 'accurate', traces => t, models => 'none')$$),
    ('markov, no models', $$count(*) FROM shapes, masm.compress(m, 'markov', traces => t, models => 'none')$$),
    ('random, no models', $$count(*) FROM shapes, masm.compress(m, 'random', traces => t, models => 'none')$$)) q (what, query)
\gexec

CREATE TABLE usual AS SELECT t, masm.fit(m) AS model, masm.negatives(t, (:n / 100 + 1)::int) AS invalid FROM shapes WHERE name = '100 types';

CALL bench('negatives', format('SELECT masm.negatives(t, %s) FROM usual', :n / 100 + 1), :n);
CALL bench('evaluate', 'SELECT masm.evaluate(model, t, invalid) FROM usual', 2 * :n);
CALL bench('cross_validate', 'SELECT count(*) FROM usual, masm.cross_validate(t)', :n);
CALL bench('accuracy_curve', 'SELECT count(*) FROM usual, masm.accuracy_curve(t)', :n, 'cross_validate');
CALL bench('accuracy_chart', 'SELECT masm.accuracy_chart(t) FROM usual', :n, 'cross_validate');
