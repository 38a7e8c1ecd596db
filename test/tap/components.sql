-- The traces and models of components, and the offsets of their clocks.
\ir ../conversations.sql
SELECT no_plan();

SELECT results_eq($$SELECT conversation, events FROM masm.component_traces('TABLE figure') WHERE component = 'ShopS'$$,
                  $$VALUES (1::bigint, '{?/login,!ok,?/order,!/stock,?ok,!ok,!/supply,?ok}'::text[]), (15, '{?/login,!ok,?/order,!ok}')$$,
                  'the shop''s traces of Figure 2');
SELECT results_eq($$SELECT component, (SELECT count(*) FROM masm.states(model)) || '/' || (SELECT count(*) FROM masm.edges(model))
                    FROM masm.component_models('TABLE figure')$$,
                  $$VALUES ('ShopS', '10/11'), ('StockS', '2/2'), ('WS', '7/8'), ('WS1', '2/2'), ('WS2', '2/2'), ('WS3', '2/2'), ('cl', '4/4')$$,
                  'and its models');
SELECT is((SELECT events FROM masm.component_traces('TABLE figure', '{id,trans,key}', '{content,item}') WHERE component = 'cl' AND conversation = 15),
          '{!/login,?ok,!/order(item=b),?ok(content=none)}', 'fields in the labels');
SELECT is((SELECT count(*) FROM masm.component_models('TABLE figure', k => 0), masm.states(model) WHERE component = 'ShopS'), 1::bigint, 'k');

SELECT results_eq($$SELECT * FROM masm.component_traces($q$
                        SELECT * FROM (VALUES (1, 'ask', 'a', 'b', 7), (2, 'think', 'b', NULL, 7), (3, 'muse', 'b', 'b', 7), (4, NULL, 'b', 'a', 7),
                                              (5, 'ring', NULL, 'b', 7), (6, 'hum', '', '', 7), (7, 'lost', 'a', 'b', NULL), (8, 'ask', 'b', 'a', -2))
                        v (id, event, source, target, conversation)$q$)$$,
                  $$VALUES ('a', 7::bigint, '{!ask}'::text[]), ('b', 7, '{?ask,!think,!muse,?ring}'), (NULL, 7, '{!hum}'),
                           ('a', -2, '{?ask}'), ('b', -2, '{!ask}')$$,
                  'given conversations, internal events and missing names');

CREATE TABLE log AS SELECT * FROM courier(200, 20, 1);
SELECT set_eq($$SELECT component, events FROM masm.component_traces('TABLE log')$$,
              $$SELECT component, array_agg(mark || event ORDER BY id) FROM log, LATERAL (VALUES (source, '!'), (target, '?')) v (component, mark)
                GROUP BY component, truth$$, 'traces agree with SQL');
SELECT ok(bool_and(masm.accepts(model, events) AND NOT masm.accepts(model, events[2:])), 'each model accepts its traces, and not their tails')
FROM masm.component_traces('TABLE log') JOIN masm.component_models('TABLE log') USING (component);
SELECT is_empty($$SELECT masm.component_models('SELECT * FROM log WHERE false')$$, 'no events, no models');

-- Each message is logged at both ends, and takes 1 to 20 ms.
CREATE TABLE clocks (host text, ahead interval);
INSERT INTO clocks VALUES ('app', '-3 s'), ('desk', '0'), ('depot', '250 ms'), ('scale', '1 hour'), ('books', '-40 ms'), ('bank', '7 s');
CREATE TABLE both_ends AS
SELECT row_number() OVER (ORDER BY at) AS id, * FROM (
    SELECT event, source, target, kind, fields, truth AS conversation, host,
           timestamptz '2026-01-01' + ahead + (id * 50 + received * (1 + draw(1, id, 20))) * interval '1 ms' AS at
    FROM log, LATERAL (VALUES (source, 0), (target, 1)) v (host, received) JOIN clocks USING (host)) stamped;

SELECT results_eq($$SELECT host, ahead FROM masm.clock_offsets('TABLE both_ends')$$, 'SELECT * FROM clocks ORDER BY host', 'offsets from the busiest host');
SELECT results_eq($$SELECT uncertainty FROM masm.clock_offsets('TABLE both_ends') WHERE host IN ('depot', 'desk', 'scale')$$,
                  $$VALUES (interval '1 ms'), ('0'), ('2 ms')$$, 'uncertainty adds up along the way');
SELECT results_eq($$SELECT host, ahead FROM masm.clock_offsets('SELECT id, event, source, target, kind, fields, host, at FROM both_ends
                                                                WHERE draw(2, id, 10) > 0', '{hop}', 'bank')$$,
                  $$SELECT host, ahead - '7 s' FROM clocks ORDER BY host$$, 'with keys, lost rows and another reference');
SELECT results_eq($$SELECT * FROM masm.clock_offsets($q$
                        SELECT id, 'e' AS event, source, target, kind, 1 AS conversation, to_timestamp(t) AS at
                        FROM (VALUES (1, 'a', 'b', 'request', 10), (2, 'b', 'a', 'response', 111), (3, 'b', 'a', 'request', 120),
                                     (4, 'a', 'b', 'response', 21), (5, 'a', 'c', 'request', 30), (6, 'c', 'a', 'response', 25),
                                     (7, 'd', NULL, NULL, 0)) v (id, source, target, kind, t)$q$)$$,
                  $$VALUES ('a', interval '0', interval '0'), ('b', '100 s', '1 s'), ('c', '-5 s', NULL), ('d', NULL, NULL)$$,
                  'rows of senders alone: calls both ways, one way, and none');
SELECT is_empty($$SELECT masm.clock_offsets('SELECT * FROM both_ends WHERE false')$$, 'no events, no offsets');

SELECT * FROM finish();
