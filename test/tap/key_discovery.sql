-- Finding keys with none given, and finding none where there are none.
\ir ../conversations.sql
SELECT no_plan();

CREATE TABLE log AS SELECT * FROM courier(600, 40, 1);

-- F1 over the pairs of events that are placed together.
CREATE FUNCTION recovered(query text, keys text[] DEFAULT NULL) RETURNS numeric LANGUAGE plpgsql AS $$
DECLARE
    f1 numeric;
BEGIN
    EXECUTE format('WITH found AS (SELECT truth, conversation FROM masm.conversations(%L, %L) JOIN (%s) q USING (id) WHERE truth IS NOT NULL),
                    sizes AS (SELECT grouping(truth, conversation) AS side, count(*) AS n FROM found
                              GROUP BY GROUPING SETS ((truth, conversation), truth, conversation))
                    SELECT 2 * sum(n * (n - 1)) FILTER (WHERE side = 0) / sum(n * (n - 1)) FILTER (WHERE side > 0) FROM sizes',
                   query, keys, query) INTO f1;
    RETURN f1;
END $$;

CREATE FUNCTION best(query text) RETURNS text[] LANGUAGE sql
RETURN (SELECT keys FROM masm.correlations(query) WHERE rank = 1);

-- The log with other fields, given as an SQL expression.
CREATE FUNCTION with_fields(expression text, source text DEFAULT 'log') RETURNS text LANGUAGE sql
RETURN format('SELECT id, event, source, target, kind, truth, %s AS fields FROM %s l', expression, source);

SELECT is(best('TABLE figure'), '{id,key,trans}', 'the paper''s example');
SELECT is(best('TABLE log'), '{invoice,parcel,ticket}', 'chained keys among decoys');
SELECT is(recovered(format('SELECT * FROM courier(%s, %s, %s)', parcels, at_once, seed)), 1.0, format('%s parcels, %s at once', parcels, at_once))
FROM (VALUES (6, 2, 2), (40, 1, 3), (40, 10, 4), (300, 300, 5)) v (parcels, at_once, seed);
SELECT cmp_ok(recovered('SELECT * FROM log WHERE draw(9, id, 20) > 0'), '>', 0.9, 'lost events');
SELECT is(best(with_fields($$CASE WHEN target = 'depot' OR source = 'depot' THEN fields - 'parcel' || jsonb_build_object('ref', jsonb_build_object('to', fields->'parcel'))
                             ELSE fields END$$)), '{invoice,parcel=ref.to,ticket}', 'a value under two names');
SELECT is(best(with_fields($$jsonb_build_object('host', 'h' || truth % 3, 'pid', truth / 3)$$)), '{host+pid}', 'an id that is unique on its host');
SELECT is(best(with_fields($$jsonb_build_object('session', CASE WHEN draw(8, id, 8) = 0 THEN '-' ELSE 's' || truth END)$$)),
          '{session:hub}', 'a placeholder among the ids');
SELECT is(best(with_fields($$jsonb_build_object('a.b c', truth)$$, 'courier(200, 1000, 1)')), ARRAY['"a.b c"'], 'an odd name is quoted');
SELECT is(best(with_fields($$jsonb_build_object('n', truth)$$, '(SELECT row_number() OVER (ORDER BY truth, id) AS id, event, source, target, kind, truth FROM log)')),
          '{n}', 'sessions that are numbered in turn, and never overlap');

SELECT is(recovered(with_fields($$jsonb_build_object('session', CASE WHEN draw(8, id, 8) = 0 THEN '-' ELSE 's' || truth END)$$,
                                '(SELECT id, event, source, target, kind, CASE WHEN draw(8, id, 8) > 0 THEN truth END AS truth FROM log)'),
                    '{session:hub}'), 1.0, 'hub ignores the placeholder alone');
SELECT is(best(with_fields($$jsonb_build_object(CASE source WHEN 'app' THEN 'a' WHEN 'desk' THEN 'b' ELSE 'c' END, truth)$$)),
          '{a=b=c}', 'a number under three names');
SELECT is(best(with_fields($$CASE WHEN truth % 20 = 0 THEN jsonb_build_object('job', truth) END$$)), '{job}', 'a key on few events');
SELECT is(best($$SELECT i AS id, 'step ' || (i - 1) / 2 AS event,
                        jsonb_build_object('order', i % 2, 'item', CASE WHEN i <= 4 THEN i % 2 || 'x' END) AS fields
                 FROM generate_series(1, 8) i$$), '{order}', 'in a tiny log, the whole outranks its parts');

-- Recycled ids.
SELECT is(recovered(with_fields($$jsonb_build_object('pid', truth % 200)$$)), 1.0, 'ids that come back late');
SELECT is(recovered(with_fields($$jsonb_build_object('pid', truth % 200)$$), '{pid:gap}'), 1.0, 'by gap');
SELECT is(recovered(with_fields($$jsonb_build_object('pid', truth % 90)$$), '{pid:birth}'), 1.0, 'ids that come back soon, by birth');
SELECT cmp_ok(recovered(with_fields($$jsonb_build_object('pid', truth % 90)$$), '{pid}'), '<', 0.3, 'and not without a mode');
SELECT cmp_ok(recovered(with_fields($$jsonb_build_object('pid', truth % 120)$$,
                                    $$(SELECT * FROM log WHERE truth % 7 > 2 OR target <> 'app' AND source <> 'app')$$)),
              '>', 0.99, 'with two opening events');
SELECT is(recovered(with_fields($$jsonb_build_object('pid', truth)$$), '{pid:birth}'), 1.0, 'birth leaves alone ids that never come back');
SELECT is(recovered(with_fields($$jsonb_build_object('pid', truth, 'once', id)$$), '{pid:gap,once:gap}'), 1.0, 'so does gap');

SELECT is(best(with_fields($$jsonb_build_object('pid', truth % 160)$$, 'courier(200, 3, 1)')), '{pid:gap}', 'a few ids that come back once');

-- Ids that come back only after the part of the log that is searched.
CREATE TABLE long_log AS
SELECT i AS id, 'step ' || i / 8 % 4 AS event, jsonb_build_object('pid', truth % 52000) AS fields, truth
FROM generate_series(0, 239999) i, LATERAL (SELECT i / 32 * 8 + i % 8 AS truth) t;
SELECT is((SELECT count(DISTINCT conversation) FROM masm.conversations('TABLE long_log')), 60000::bigint, 'modes are settled on the whole log');

SELECT is(ARRAY(SELECT keys[1] FROM masm.correlations($$SELECT id, event, jsonb_build_object('pid', truth % 9000) AS fields FROM long_log$$)
                GROUP BY keys HAVING count(*) > 1), '{}', 'alternatives that settle alike are listed once');

-- No key.
SELECT is(best(with_fields(expression, source)), NULL, 'no key in ' || what || ', ' || source)
FROM (VALUES ('decoys', $$fields - '{ticket,parcel,invoice,hop,customer}'::text[] || jsonb_build_object('user', 'u' || draw(7, id, 300))$$),
             ('levels', $$jsonb_build_object('level', CASE kind WHEN 'request' THEN 'INFO' ELSE 'DEBUG' END, 'app', 'x')$$),
             ('threads', $$jsonb_build_object('thread', 'worker-' || draw(7, id / 5, 16))$$),
             ('times of day', $$jsonb_build_object('at', to_char(time '10:00' + id / 7 * interval '1 s', 'HH24:MI:SS'))$$),
             ('dates', $$jsonb_build_object('day', date '2026-01-01' + id::int / 30, 'month', to_char(date '2026-01-01' + id::int / 9, 'Mon YYYY'))$$),
             ('times behind a name', $$jsonb_build_object('at', 'node.log ' || time '10:00' + id / 7 * interval '1 s')$$),
             ('epochs', $$jsonb_build_object('ts', 1790000000 + id / 7)$$),
             ('counters', $$jsonb_build_object('line', id, 'next', id + 1, 'batch', id / 11, 'second', id / 7 % 60)$$),
             ('nothing', 'NULL::jsonb')) v (what, expression),
     unnest(ARRAY['log', 'courier(150, 1, 2)']) source;
SELECT is(best(with_fields($$jsonb_build_object('s', 's' || truth, 'ts', 1790000000 + id / 7, 'batch', id / 11)$$, 'courier(300, 2, 3)')),
          '{s}', 'a clock does not outrank a key');

-- The alternatives.
CREATE TABLE ranked AS SELECT * FROM masm.correlations('TABLE log');
SELECT ok(count(*) > 3 AND bool_and(falls), 'alternatives come in order of quality')
FROM (SELECT quality <= lag(quality, 1, 1.0) OVER (ORDER BY rank) AS falls FROM ranked) r;
SELECT is_empty($$SELECT keys FROM ranked r WHERE conversations <> (SELECT count(DISTINCT conversation) FROM masm.conversations('TABLE log', r.keys))$$,
                'each can be handed back as keys');
SELECT results_eq($$SELECT * FROM masm.correlations('SELECT * FROM log ORDER BY draw(5, id, 1000)')$$, 'TABLE ranked ORDER BY rank',
                  'the order of rows plays no part');

SELECT * FROM finish();
