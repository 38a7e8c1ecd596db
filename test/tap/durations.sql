-- Durations against plain SQL, and their arithmetic.
SELECT no_plan();
SET search_path = public, masm;

-- Pauses from a microsecond to hours.
CREATE TABLE log AS
SELECT trace, seq, 'e' || draw(1, trace * 100 + seq, 3) AS event,
       timestamptz '2026-01-01' + sum(floor(exp(draw(2, trace * 100 + seq, 2300) / 100.0))) OVER w * interval '1 us' AS at
FROM generate_series(1, 300) trace, generate_series(1, 20) seq
WINDOW w AS (PARTITION BY trace ORDER BY seq);

CREATE TABLE whole AS SELECT matrix_agg(trace, at, event) AS m FROM log;
CREATE VIEW compared AS
SELECT t.mean, exact.mean AS exact_mean, extract(epoch FROM t.p50) / extract(epoch FROM exact.p50) AS p50_ratio,
       extract(epoch FROM t.p95) / extract(epoch FROM exact.p95) AS p95_ratio
FROM whole, transitions(m) t JOIN (
    SELECT source, target, avg(pause) AS mean, percentile_disc(0.5) WITHIN GROUP (ORDER BY pause) AS p50,
           percentile_disc(0.95) WITHIN GROUP (ORDER BY pause) AS p95
    FROM (SELECT lag(event) OVER w AS source, event AS target, at - lag(at) OVER w AS pause
          FROM log WINDOW w AS (PARTITION BY trace ORDER BY at)) s GROUP BY 1, 2) exact USING (source, target);

SELECT is(count(*)::int, 9, 'every inner transition is compared') FROM compared;
SELECT ok(bool_and(abs(extract(epoch FROM mean - exact_mean)) <= 0.000001), 'means are exact') FROM compared;
SELECT ok(bool_and(abs(p50_ratio - 1) <= 0.032 AND abs(p95_ratio - 1) <= 0.032), 'percentiles are within 3.2%') FROM compared;
SELECT is_empty('SELECT 1 FROM whole, transitions(m) WHERE (source IS NULL OR target IS NULL) AND mean IS NOT NULL',
                'starts and ends take no time');

CREATE TABLE halves AS
SELECT matrix_agg(trace, at, event) FILTER (WHERE trace % 2 = 0) AS a,
       matrix_agg(trace, at, event) FILTER (WHERE trace % 2 = 1) AS b,
       matrix_agg(trace, seq, event) FILTER (WHERE trace % 2 = 1) AS b_untimed,
       matrix_agg(trace, timestamp '2026-01-01' + seq * interval '1 day', event) FILTER (WHERE trace % 2 = 1) AS b_slow
FROM log;

SELECT ok(a + b = m AND m - a = b AND a <> b, 'they add and subtract exactly') FROM halves, whole;
SELECT is((m - m)::text, '{"version":1,"events":[],"transitions":[]}', 'down to the empty matrix') FROM whole;
SELECT ok(m - m + m = m, 'which changes nothing') FROM whole;
SELECT ok(a + b_untimed = (SELECT matrix_agg(trace, seq, event) FROM log), 'a part without durations leaves the sum without') FROM halves;
SELECT throws_ok('SELECT m - b_slow FROM halves, whole', '22003', NULL, 'durations that were never added cannot be subtracted');
SELECT ok(m::text::matrix = m, 'they survive text') FROM whole;

SELECT cmp_ok(mean, '>', interval '100000000 days', 'the longest possible pause does not wrap')
FROM transitions((SELECT matrix_agg(1, at, 'e') FROM unnest('{4713-01-01 BC,294276-12-31}'::timestamp[]) at))
WHERE source = target;
SELECT throws_ok($$SELECT matrix_agg(1, timestamptz 'infinity', 'e')$$, '22008');

SELECT * FROM finish();
