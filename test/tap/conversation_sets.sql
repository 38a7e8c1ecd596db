-- The paper's search, on its own example and against a literal transcription of Algorithm 1.
\ir ../conversations.sql
SELECT no_plan();

-- A row for each set that a call gives.
CREATE FUNCTION sets(arguments text) RETURNS TABLE (quality numeric, conversations bigint[]) LANGUAGE plpgsql AS $$
BEGIN
    RETURN QUERY EXECUTE format('SELECT round(quality::numeric, 4), array_agg(conversation ORDER BY id)
                                 FROM masm.conversation_sets(%s) GROUP BY rank, quality ORDER BY rank', arguments);
END $$;
CREATE FUNCTION partitions(arguments text) RETURNS text LANGUAGE sql
RETURN (SELECT string_agg(array_to_string(conversations, ' '), ' | ') FROM sets(arguments));

\set fine '1 1 1 1 1 1 1 1 9 10 11 9 10 11 15 15 15 15'
\set whole '1 1 1 1 1 1 1 1 1 1 1 1 1 1 15 15 15 15'
SELECT is(partitions($$'TABLE figure'$$), :'fine' || ' | ' || :'whole', 'Figure 1 has two partitions');
SELECT is(ARRAY(SELECT quality FROM sets($$'TABLE figure'$$)), '{0.9133,0.9083}', 'with these qualities');
SELECT is(ARRAY(SELECT quality FROM sets($$'TABLE figure', '{0,0,0,5}'$$)), '{0.6533,0.6333}', 'weights');
SELECT is(partitions($$'TABLE figure', min_quality => 0.72$$), :'whole', 'a least quality');
SELECT is(partitions($$'TABLE figure', stop_quality => 0.9$$), :'whole', 'stopping at a set that is good enough');
SELECT is(partitions($$'TABLE figure', keys => '{id,trans,key}'$$), :'whole', 'keys');
SELECT is(partitions($$'TABLE figure', pattern => 'key'$$), NULL, 'no one key runs through it');
SELECT is((SELECT jsonb_agg(correlation_set ORDER BY id) FROM masm.conversation_sets('TABLE figure') WHERE rank = 2 AND id IN (1, 2, 3, 9, 14)),
          '[{}, {"id": "token"}, {"trans": "t1"}, {"key": "k1"}, {"key": "k1"}]', 'correlation sets');

\set response_first '$$''SELECT * FROM figure WHERE id > 15''$$'
SELECT is(partitions(:response_first), NULL, 'a conversation starts with a request');
SELECT is(partitions(:response_first || ', request_first => false'), '16 16 16 | 16 17 18', 'unless that is turned off');

SELECT is((SELECT jsonb_agg(correlation_set ORDER BY id)
           FROM masm.conversation_sets(events('{"h": "x", "p": 1}', '{"g": "x", "q": 1}', '{"h": "x", "p": 2}'), keys => '{h+p=g+q}')),
          '[{}, {"h+p=g+q": "x+1"}, {}]', 'a composite under two names');
\set timed 'quote_literal(events(''{"a": 1, "t": 0}'', ''{"a": 1, "t": 2}'', ''{"a": 1, "t": 4}'', ''{"a": 1, "t": 9}''))'
SELECT is(partitions(:timed || $$, max_pause => '2 s'$$), '1 1 1 4', 'a longest pause');
SELECT is(partitions(:timed || $$, max_duration => '3 s'$$), '1 1 3 4', 'a window');
SELECT is(partitions(:timed || $$, keys => '{}', max_duration => '5 s'$$), '1 1 1 4', 'time alone');

CREATE FUNCTION breadth(events jsonb, correlated jsonb) RETURNS float8 LANGUAGE sql
RETURN (SELECT count(DISTINCT e->>'source') / 10.0 FROM jsonb_array_elements(events) e);
CREATE FUNCTION logs_in(events jsonb, correlated jsonb) RETURNS boolean LANGUAGE sql RETURN events->0->'fields' ? 'account';
CREATE FUNCTION uses_key2(events jsonb, correlated jsonb) RETURNS float8 LANGUAGE sql
RETURN (correlated @> '{"key2": ["k3", "k4"]}')::int;
CREATE FUNCTION always(events jsonb, correlated jsonb) RETURNS boolean LANGUAGE sql RETURN true;
SELECT is(ARRAY(SELECT quality FROM sets($$'TABLE figure', '{0,0,0,0,1}', metrics => '{breadth}'$$)), '{0.4500,0.2400}', 'one''s own metric');
SELECT is(partitions($$'TABLE figure', invariants => '{logs_in}'$$), :'whole', 'one''s own invariant');
SELECT is((SELECT correlation_set FROM masm.conversation_sets(events('{"key2": ["k3", "k4"]}', '{"key2": ["k3", "k4"]}'),
                                                              '{0,0,0,0,1}', metrics => '{uses_key2}') WHERE id = 2),
          '{"key2": ["k3", "k4"]}', 'a metric may prefer a larger correlation set');
REVOKE EXECUTE ON FUNCTION breadth FROM PUBLIC;
SET ROLE pg_monitor;
SELECT throws_ok($$SELECT masm.conversation_sets('TABLE figure', metrics => '{breadth}')$$, '42501', NULL, 'a function needs the right to run it');
RESET ROLE;

-- Algorithm 1, with the invariants and the metrics worked out afresh for every prefix.
CREATE TABLE tiny (id int, event text, source text, target text, kind text, fields jsonb);
CREATE VIEW held AS SELECT id, key || '=' || value AS item FROM tiny, jsonb_each_text(fields);

-- `home` gives each event's conversation, and `used` the items of the correlation sets. NULL if an invariant fails.
CREATE FUNCTION quality(home int[], used text[]) RETURNS numeric LANGUAGE sql AS $$
    WITH items AS (SELECT item, c, count(*) OVER (PARTITION BY item) AS holders
                   FROM (SELECT DISTINCT item, home[id] AS c FROM held WHERE id <= cardinality(home)) i),
    flow AS (SELECT home[id] AS c, kind, CASE kind WHEN 'request' THEN source ELSE target END AS caller,
                    sum(CASE kind WHEN 'request' THEN 1 ELSE -1 END)
                        OVER (PARTITION BY home[id], CASE kind WHEN 'request' THEN source ELSE target END ORDER BY id) AS balance
             FROM tiny WHERE id <= cardinality(home)),
    channels AS (SELECT c, count(*) FILTER (WHERE kind = 'request') AS requests, count(*) FILTER (WHERE kind = 'response') AS responses,
                        least(min(balance), 0) AS unasked FROM flow GROUP BY c, caller),
    scores AS (SELECT c, (sum(responses + unasked) + 1) / (sum(requests) + 1) + (sum(responses + unasked) + 1) / (sum(responses) + 1)
                         + (sum(requests + responses) > 1)::int AS m123 FROM channels GROUP BY c)
    SELECT CASE WHEN bool_and(holds) THEN avg(m123 + m4) / 4 END
    FROM scores JOIN (SELECT c, 1 - avg((item = ANY (used))::int) AS m4,
                             bool_or(holders = 1) AND bool_and(holders = 1 OR item <> ALL (used)) AS holds FROM items GROUP BY c) m USING (c)
$$;

CREATE FUNCTION algorithm_1(least_quality numeric, key_based bool) RETURNS TABLE (quality numeric, conversations bigint[]) LANGUAGE sql AS $$
    WITH RECURSIVE found (home, used, quality) AS (
        SELECT '{}'::int[], '{}'::text[], 1.0
        UNION
        SELECT home || c, used || chosen, q FROM found, LATERAL (SELECT cardinality(home) + 1 AS e) next, LATERAL (
            SELECT e AS c, '{}'::text[] AS chosen FROM tiny WHERE id = e
            UNION ALL
            SELECT c, ARRAY(SELECT item FROM unnest(shared) WITH ORDINALITY s (item, i) WHERE subset >> (i::int - 1) & 1 = 1)
            FROM (SELECT c, array_agg(id ORDER BY id DESC) AS ids FROM unnest(home) WITH ORDINALITY h (c, id) GROUP BY c) conversation,
                 LATERAL (SELECT CASE WHEN key_based THEN ids ELSE ids[1:1] END || e::bigint AS sharers) s,
                 LATERAL (SELECT ARRAY(SELECT item FROM held WHERE id = ANY (sharers) GROUP BY item HAVING count(*) = cardinality(sharers)) AS shared) i,
                 generate_series(1, (1 << cardinality(shared)) - 1) subset) moves,
            quality(home || c, used || chosen) q
        WHERE q >= least_quality - 1e-9)
    SELECT round(max(quality), 4), home::bigint[] FROM found WHERE cardinality(home) = (SELECT count(*) FROM tiny) GROUP BY home
$$;

CREATE FUNCTION agreement(seed int) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    least_quality numeric := CASE WHEN seed % 3 = 0 THEN 0.6 ELSE 0 END;
    call text := format($f$'TABLE tiny', min_quality => %s, request_first => false, pattern => %L$f$,
                        least_quality, CASE WHEN seed % 4 = 0 THEN 'key' ELSE 'chained' END);
BEGIN
    TRUNCATE tiny;
    INSERT INTO tiny
    SELECT i, 'e', ends[1 + side], ends[2 - side], CASE WHEN draw(seed, i + 10, 2) = 0 THEN 'request' ELSE 'response' END,
           jsonb_build_object('a', draw(seed, i + 20, 2), 'b', draw(seed, i + 30, 3), 'c', draw(seed, i + 40, 6))
    FROM generate_series(1, 6) i, draw(seed, i, 2) side, CAST('{x,y}' AS text[]) ends;
    CREATE TEMP TABLE expected AS SELECT * FROM algorithm_1(least_quality, seed % 4 = 0);
    INSERT INTO compared SELECT count(*) FROM expected;
    RETURN NEXT bag_eq(format('SELECT * FROM sets(%L)', call), 'TABLE expected', 'random log ' || seed);
    RETURN NEXT bag_eq(format('SELECT * FROM sets(%L)', call || ', invariants => ''{always}'''), 'TABLE expected', 'with every subset tried');
    DROP TABLE expected;
END $$;
SET jit = off;
CREATE TABLE compared (sets int);
SELECT agreement(seed) FROM generate_series(1, 16) seed;
SELECT cmp_ok(sum(sets), '>', 40::bigint, 'those logs had sets to compare') FROM compared;

SELECT is((SELECT count(DISTINCT conversation) FROM masm.conversation_sets($$SELECT * FROM courier(2000, 50, 1)$$, keys => '{parcel,hop,invoice}',
                                                                           stop_quality => 0, request_first => false)
           WHERE rank = 1) > 0, true, 'a long log does not exhaust the stack');

SELECT * FROM finish();
