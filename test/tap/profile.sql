-- Profiles: the rules learned, the traces flagged, and learning from traces with failures among them.
SELECT no_plan();

-- A job fetches 1 to 4 parts, gets each, and stores three copies. One in five also checks its sum.
CREATE FUNCTION job(i int) RETURNS text[] LANGUAGE sql IMMUTABLE
RETURN '{open}'::text[] || string_to_array(rtrim(repeat('fetch got ', 1 + draw(1, i, 4))), ' ')
       || CASE WHEN draw(2, i, 5) = 0 THEN '{sum}'::text[] END || '{store,store,store,close}'::text[];

CREATE TABLE normal AS SELECT i, job(i) AS events FROM generate_series(1, 3000) i;
CREATE TABLE clean AS SELECT masm.profile(masm.traces_agg(events), 0) AS p FROM normal;

CREATE FUNCTION faults(trace text) RETURNS text LANGUAGE sql
RETURN (SELECT string_agg(concat_ws(' ', rule, "position", event), ', ')
        FROM clean, masm.anomalies(p, string_to_array(trace, ' ', '-')));

SELECT is(faults('open fetch got store store store close'), NULL, 'a normal trace');
SELECT is(faults('open ' || repeat('fetch got ', 9) || 'store store store close'), NULL,
          'a count that varies may go somewhat higher than was seen');
SELECT is(faults('open ' || repeat('fetch got ', 13) || 'store store store close'),
          'at_most 26 fetch, at_most 27 got', 'but not three times as high');
SELECT is(faults('open fetch oops got oops store store store close'), 'unseen 3 oops',
          'an unseen event is reported once, without the steps around it');
SELECT is(faults('open fetch got store store close'), 'at_least store', 'a copy too few');
SELECT is(faults('open fetch got store store store store close'), 'at_most 7 store', 'a copy too many');
SELECT is(faults('open fetch got fetch store store store close'), 'balance 4 fetch, followed_by 5 store',
          'a request without its response');
SELECT is(faults('open fetch got store store close store'), 'followed_by 7 store, followed_by 7 store',
          'the right events in the wrong order');
SELECT is(faults('open fetch got store store store'), 'followed_by 6 store, at_least close', 'an early end');
SELECT is(faults('- open - fetch got - oops store store store close -'), 'unseen 7 oops',
          'NULL elements are skipped, and count in positions');
SELECT alike(faults(''), 'followed_by, at_least close, %', 'an empty trace');

-- Against plain SQL, on traces of which some are damaged.
CREATE TABLE damaged AS
SELECT i, CASE draw(3, i, 4) WHEN 0 THEN e[:k - 1] || e[k + 1:] WHEN 1 THEN e[:k] || e[k:]
                             WHEN 2 THEN e[:k - 1] || e[k + 1:] || e[k] ELSE e END AS events
FROM generate_series(1, 300) i, job(i) e, LATERAL (SELECT 1 + draw(4, i, cardinality(e))) s (k);

CREATE FUNCTION occurs(events text[], event text) RETURNS int LANGUAGE sql IMMUTABLE
RETURN cardinality(array_positions(events, event));

CREATE FUNCTION breaks(events text[], rule text, event text, bound int, others text[]) RETURNS bool LANGUAGE sql
RETURN CASE rule
    WHEN 'rare' THEN occurs(events, event) > 0
    WHEN 'at_least' THEN occurs(events, event) < bound
    WHEN 'at_most' THEN occurs(events, event) > bound
    WHEN 'balance' THEN occurs(events, event) > occurs(events, others[1])
    ELSE EXISTS (SELECT FROM generate_series(0, cardinality(events)) n
                 WHERE events[n] IS NOT DISTINCT FROM event AND occurs(others, events[n + 1]) = 0)
END;

SELECT results_eq(
    $$SELECT masm.is_anomalous(p, events), (SELECT count(*) FROM masm.anomalies(p, events)) FROM clean, damaged ORDER BY i$$,
    $$SELECT bool_or(broken), count(*) FILTER (WHERE broken)
      FROM clean, masm.invariants(p), damaged, breaks(events, rule, event, bound, others) broken GROUP BY i ORDER BY i$$,
    'a trace is flagged for exactly the listed rules that it breaks');

CREATE TABLE nearly_clean AS
SELECT events FROM normal
UNION ALL VALUES ('{open,fetch,got,oops,store,store,store,close}'::text[]), ('{open,fetch,got,fetch,store,store,store,close}'),
                 ('{open,fetch,got,store,store,store,store,close}'), ('{open,fetch,got,store,store,store}');
CREATE TABLE rules AS SELECT * FROM masm.invariants((SELECT masm.profile(masm.traces_agg(events), 0) FROM nearly_clean));

SELECT set_has('SELECT rule, event, exceptions::int FROM rules',
               $$VALUES ('rare', 'oops', 1), ('balance', 'fetch', 1), ('at_most', 'store', 1), ('at_least', 'close', 1)$$,
               'one trace in a thousand may break a rule');
SELECT is_empty($$SELECT * FROM rules,
                  LATERAL (SELECT sum(count) FILTER (WHERE breaks(events, rule, event, bound, others)) AS broken,
                                  sum(count) FILTER (WHERE rule IN ('rare', 'at_least') OR event IS NULL OR event = ANY (events)) AS tried
                           FROM (SELECT events, count(*) FROM nearly_clean GROUP BY 1) v) s
                  WHERE (exceptions, support) <> (coalesce(broken, 0), tried)$$,
                'support and exceptions are as counted');

-- A long tail: every tenth trace has one of 150 harmless events, and each of these is in two traces.
CREATE TABLE long_tail AS
SELECT CASE WHEN i % 10 = 0 THEN ARRAY['note ' || i / 10 % 150] END || events AS events FROM normal;
CREATE TABLE long_tail_profile AS SELECT masm.profile(masm.traces_agg(events), 0) AS p FROM long_tail;

SELECT is(count(*), 0::bigint, 'where rare events are usual, they are not flagged')
FROM long_tail_profile, long_tail WHERE masm.is_anomalous(p, events);
SELECT ok(masm.is_anomalous(p, '{oops}' || job(1)), 'but an unseen one is') FROM long_tail_profile;

-- By frequency, a request is nearer to ten unrelated events than to its answer.
SELECT set_has($$SELECT event, others FROM masm.invariants((
                     SELECT masm.profile(masm.traces_agg(
                         array_fill('ask'::text, ARRAY[2 + i % 2]) || array_fill('answer'::text, ARRAY[2 + i % 2 + i % 5 / 4 * 9])
                         || ARRAY(SELECT 'noise ' || e FROM generate_series(1, 10) e, generate_series(1, 1 + draw(e, i, 4) + (i = 0)::int * 9))), 0)
                     FROM generate_series(0, 199) i)) WHERE rule = 'balance'$$,
               $$VALUES ('ask', '{answer}'::text[])$$, 'a balance is found behind nearer candidates that fail');

-- Failures among the training traces.
CREATE FUNCTION failure(i int) RETURNS text[] LANGUAGE sql IMMUTABLE
RETURN CASE WHEN i % 10 < 5 THEN (job(i))[:3] || '{timeout}'::text[] || (job(i))[4:]
            WHEN i % 10 < 8 THEN (job(i))[:2]
            WHEN i % 10 < 9 THEN job(i) || ('error ' || i % 7)
            ELSE array_replace(job(i), 'close', 'abort') END;

CREATE FUNCTION flagged(size int, failures int, share float8, OUT normal float8, OUT failed float8) LANGUAGE sql
BEGIN ATOMIC
    WITH learned AS MATERIALIZED (
        SELECT masm.profile(masm.traces_agg(CASE WHEN i <= failures THEN failure(i) ELSE job(i) END), share) AS p
        FROM generate_series(1, size) i)
    SELECT avg(masm.is_anomalous(p, job(i))::int), avg(masm.is_anomalous(p, failure(i))::int)
    FROM learned, generate_series(10001, 10200) i;
END;

SELECT is(flagged(size, (size * share)::int, share)::text, '(0,1)', format('%s traces, of which a share of %s fail', size, share))
FROM unnest('{300,2000}'::int[]) size, unnest('{0.01,0.05,0.1}'::float8[]) share;
SELECT is(flagged(2000, 40, 0.1)::text, '(0,1)', 'too high a share sets no ordinary trace aside');
SELECT cmp_ok((flagged(2000, 100, 0)).failed, '<', 0.2::float8, 'with a share of 0 the failures pass for normal');

SELECT ok(masm.is_anomalous(masm.profile(masm.traces_agg(events), 0.02), '{open,fetch,got,store,close,store,store}'),
          'failures that differ only in their order are set aside')
FROM (SELECT CASE WHEN i % 50 = 0 THEN '{open,fetch,got,store,close,store,store}' ELSE events END FROM normal) s (events);

SELECT ok(masm.is_anomalous(masm.profile(masm.traces_agg(events), 0.02), job(1) || '{panic}'),
          'a recurring failure is found behind many harmless one-off events')
FROM (SELECT events || CASE WHEN i % 50 = 1 THEN '{panic}'::text[] WHEN i % 10 = 0 THEN ARRAY['note ' || i] END
      FROM normal WHERE i <= 500) s (events);

SELECT ok(masm.is_anomalous(masm.profile(masm.traces_agg(events), 0.01), job(1) || '{panic}'),
          'and behind twice as many traces with rarer ones')
FROM (SELECT events || CASE WHEN i % 100 = 1 THEN '{panic}'::text[] WHEN i % 50 = 0 THEN ARRAY['note ' || i / 50 % 6] END
      FROM normal) s (events);

SELECT is((masm.profile(masm.traces_agg(ARRAY['event ' || i]), 0.5)::text::jsonb ->> 'traces')::int, 5,
          'half of the traces are kept even if all are odd') FROM generate_series(1, 10) i;

-- Many event types.
CREATE TABLE wide AS
SELECT array_agg('e' || e ORDER BY draw(5, i * 10000 + e, 1000000), e) AS events
FROM generate_series(1, 12) i, generate_series(1, 10000) e, generate_series(0, i % 2) GROUP BY i;
CREATE TABLE wide_profile AS SELECT masm.profile(masm.traces_agg(events), 0) AS p FROM wide;

SELECT cmp_ok(count(*), '<=', 70000::bigint, 'events that all go together get a few rules each') FROM wide_profile, masm.invariants(p);
SELECT ok(bool_and(NOT masm.is_anomalous(p, events) AND masm.is_anomalous(p, events || '{e5000}')),
          'and those still catch one event too many') FROM wide_profile, wide;

-- The value.
SELECT is(p::text::masm.profile::text, p::text, 'text round-trips') FROM clean;
SELECT is((SELECT masm.profile(masm.traces_agg(events ORDER BY i DESC), 0.1)::text FROM damaged),
          (SELECT masm.profile(masm.traces_agg(events ORDER BY i), 0.1)::text FROM damaged), 'row order plays no part');
SELECT is(masm.profile(NULL, 0)::text, NULL, 'no traces give NULL');
SELECT ok(masm.is_anomalous(masm.profile('{"events": [], "variants": []}', 0.1), '{a}'), 'an empty profile knows no event');

SELECT * FROM finish();
