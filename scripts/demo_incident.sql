-- A shop has two bad half hours. This finds what went wrong in each, and which orders it hit.
-- usage: psql -X -f scripts/demo_incident.sql [-v picture=FILE.dot]
\set ON_ERROR_STOP on
\set QUIET on
\pset footer off
SET client_min_messages = warning;
SET timezone = 'UTC';

BEGIN;
CREATE SCHEMA demo_incident;
SET LOCAL search_path = demo_incident;

CREATE TABLE incidents (title text, during tstzrange);
INSERT INTO incidents VALUES ('checkouts fail', '[2024-03-05 10:00, 2024-03-05 10:30)'),
                             ('the shop is slow', '[2024-03-05 15:00, 2024-03-05 15:30)');

-- A seeded draw from 0 to 99.
CREATE FUNCTION roll(seed int, n int) RETURNS int LANGUAGE sql IMMUTABLE
RETURN abs(hashint8extended(n, seed) % 100);

-- An order every ten seconds. Some payments time out in the first incident; the second slows the stock service.
CREATE TABLE log (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, at timestamptz, order_id text, event text);
INSERT INTO log (at, order_id, event)
SELECT start + sum(CASE WHEN event = 'stock reserved' AND title = 'the shop is slow' THEN 900 ELSE 40 END + roll(step::int, n) / 4)
               OVER (PARTITION BY n ORDER BY step) * interval '1 ms',
       'order-' || n, event
FROM (SELECT n, timestamptz '2024-03-05' + n * interval '10 s' AS start FROM generate_series(1, 6000) n) orders
LEFT JOIN incidents ON during @> start,
unnest('{cart opened}'::text[] || array_fill('item added'::text, ARRAY[1 + roll(-1, n) % 3])
       || CASE WHEN roll(-2, n) < 20 THEN '{coupon applied}'::text[] END
       || '{stock checked, stock reserved, payment sent}'::text[]
       || CASE WHEN title = 'checkouts fail' AND roll(-3, n) < 30 THEN '{gateway timeout, stock released}'::text[]
               WHEN roll(-4, n) < 8 THEN '{payment declined, stock released}'
               ELSE '{payment confirmed, receipt mailed}' END) WITH ORDINALITY e (event, step)
ORDER BY 1;

SELECT masm.track('orders', 'log', id => 'id', trace => 'order_id', event => 'event', at => 'at', idle => '1 minute') \g /dev/null
SELECT masm.refresh('orders') \g /dev/null

\echo What was different in each incident:
SELECT i.title, f.rank, f.explanation, f.examples[1] AS example
FROM incidents i, LATERAL masm.incident('orders', i.during, excluding => (SELECT range_agg(during) FROM incidents)) f
ORDER BY i.during, f.rank;

CREATE TABLE normal AS
SELECT masm.profile(masm.traces_agg(events), anomalous_share => 0.01) AS profile FROM masm.traces_of('orders');

\echo Which orders are wrong, with no labels and no incident times given:
SELECT count(*) AS orders, min(t.trace) AS example, a.explanation
FROM normal, masm.traces_of('orders') t, masm.anomalies(profile, t.events) a
GROUP BY a.explanation ORDER BY orders DESC, a.explanation;

\if :{?picture}
SELECT masm.diff_to_dot(masm.matrix_of('orders', tstzrange(NULL, min(lower(during)))), masm.matrix_of('orders', range_agg(during)))
FROM incidents \g (format=unaligned tuples_only=on) :picture
\endif
ROLLBACK;
