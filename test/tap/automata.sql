-- Prefix trees and k-Tail, against their definitions in plain SQL.
\i test/models.sql
SELECT no_plan();

CREATE FUNCTION size(model masm.model) RETURNS text LANGUAGE sql
RETURN (SELECT count(*) FROM masm.states(model)) || '/' || (SELECT count(*) FROM masm.edges(model));

-- Figure 2 of "Reverse Engineering Models of Concurrent Communicating Systems From Event Logs".
SELECT is(size(masm.ktails(masm.traces_agg(string_to_array(trace, ' ')))), expected, 'the paper''s ' || component)
FROM (VALUES ('ShopS', '10/11', '?login !ok ?order !stock ?ok !ok !supply ?ok'), ('ShopS', '10/11', '?login !ok ?order !ok'),
             ('WS', '7/8', '?supply !ok !supplyWS !supplyWS !supplyWS ?ok ?ok ?Unavailable'),
             ('cl', '4/4', '!login ?ok !order ?ok'), ('cl', '4/4', '!login ?ok !order ?ok'),
             ('StockS', '2/2', '?stock !ok')) figure (component, expected, trace)
GROUP BY component, expected;

-- The edges of k-Tail, with each state given as its set of futures.
CREATE FUNCTION defined_edges(words text, k int) RETURNS TABLE (source text[], event text, target text[], count bigint)
LANGUAGE sql AS $$
    WITH RECURSIVE steps AS (
        SELECT CASE WHEN i = 1 THEN '' ELSE substr(word, i) END AS before, substr(word, i, 1) AS event, substr(word, i + 1) AS after
        FROM string_to_table(words, ' ') word, generate_series(1, length(word)) i
    ), walks (rest, future) AS (
        SELECT after, left(after, k) FROM steps
        UNION
        SELECT rest, left(future || word, k) FROM walks, string_to_table(words, ' ') word WHERE length(future) < k
    ), futures AS (
        SELECT rest, array_agg(future ORDER BY future) AS futures FROM walks WHERE length(future) = k GROUP BY rest
    )
    SELECT a.futures, event, b.futures, count(*)
    FROM steps JOIN futures a ON a.rest = before JOIN futures b ON b.rest = after GROUP BY 1, 2, 3
$$;

-- What enters and leaves each state, whatever the states are called.
CREATE FUNCTION outline(edges anyarray) RETURNS text LANGUAGE sql AS $$
    SELECT string_agg(state, ' ' ORDER BY state) FROM (
        SELECT string_agg(side, '' ORDER BY side) AS state
        FROM unnest(edges) e, LATERAL (VALUES (e.source, '>' || e.event || e.count), (e.target, '<' || e.event || e.count)) v (id, side)
        GROUP BY id) states
$$;
CREATE TYPE edge AS (source text, event text, target text, count bigint);

CREATE TABLE cases AS
SELECT words, k
FROM (SELECT random_words(seed, 1 + seed % 5, 7, 2 + seed % 2) FROM generate_series(1, 30) seed
      UNION ALL VALUES ('a'), ('abab ab'), ('aa aaa'), ('a aaab'), ('aba abaab'), ('ab abab ababc')) w (words),
     unnest('{0,1,2,3,5,8}'::int[]) k;

SELECT is_empty($$SELECT * FROM cases
                  WHERE outline(ARRAY(SELECT (source, events[1], target, count)::edge FROM masm.edges(masm.ktails(traces_of(words), k))))
                        IS DISTINCT FROM outline(ARRAY(SELECT (source, event, target, count)::edge FROM defined_edges(words, k)))$$,
                'k-Tail merges the states with equal futures, for any k');
SELECT is_empty($$SELECT * FROM cases, string_to_table(words, ' ') word
                  WHERE NOT masm.accepts(masm.ktails(traces_of(words), k), letters(word))$$, 'it accepts its own traces');
SELECT is_empty($$SELECT * FROM cases
                  WHERE k = 0 AND masm.ktails(traces_of(words), 2147483647)::text <> masm.ktails(traces_of(words), 30)::text$$,
                'a k past the longest trace changes nothing');
SELECT is(size(masm.ktails(traces_of('abababab'), 100)), '2/2', 'a trace that repeats itself folds up');
SELECT throws_ok($$SELECT masm.ktails(traces_of('a'), -1)$$, '22023', 'k is out of range: -1', 'k is not negative');

SELECT bag_eq($$WITH RECURSIVE trees AS (SELECT words, masm.prefix_tree(traces_of(words)) AS tree FROM cases WHERE k = 0),
                paths AS (
                    SELECT words, tree, 0 AS state, '' AS prefix FROM trees
                    UNION ALL
                    SELECT words, tree, target, prefix || events[1] FROM paths, masm.edges(tree) WHERE source = state)
                SELECT words, prefix, visits, ends, accepting FROM paths JOIN LATERAL masm.states(tree) USING (state)$$,
              $$SELECT words, left(word, i), count(*) AS visits, count(*) FILTER (WHERE i = length(word)), bool_or(i = length(word))
                FROM cases, string_to_table(words, ' ') word, generate_series(0, length(word)) i WHERE k = 0 GROUP BY 1, 2$$,
              'a prefix tree has a state for each prefix');

SELECT throws_like($$SELECT masm.prefix_tree(masm.traces_agg(array_fill('a'::text, '{5000000}')))$$,
                   '%more than 5000000 states%', 'a model has a limit');

CREATE VIEW nothing AS SELECT '{"events": [], "variants": []}'::masm.traces AS t;
SELECT is(size(masm.ktails(t)) || ' ' || size(masm.prefix_tree(t)), '1/0 1/0', 'no traces give one state') FROM nothing;

SELECT * FROM finish();
