-- The sentences and errors of profiles and diffs.
\pset format unaligned
\pset footer off

CREATE TABLE jobs AS
SELECT CASE WHEN i = 1 THEN '{open,ask,get,odd,save,save,close}'::text[]
            WHEN i % 3 = 0 THEN '{open,ask,get,ask,get,save,save,close}'
            WHEN i % 3 = 1 THEN '{open,save,save,close}'
            ELSE '{open,ask,get,save,save,close}' END AS events
FROM generate_series(1, 1500) i;
CREATE TABLE learned AS SELECT masm.profile(masm.traces_agg(events), 0) AS p FROM jobs;

SELECT i.* FROM learned, masm.invariants(p) i;
SELECT a.* FROM learned, masm.anomalies(p, '{open,ask,get,ask,odd,what,save,save,save}') a;
SELECT a.* FROM learned, masm.anomalies(p, '{save,open}') a;
SELECT explanation FROM learned, masm.anomalies(p, '{}') WHERE rule = 'followed_by';
SELECT description
FROM masm.invariants((SELECT masm.profile(masm.traces_agg(ARRAY['page ' || i % 6]), 0) FROM generate_series(1, 60) i))
WHERE event IS NULL;

SELECT masm.profile(masm.traces_agg(events), 3) FROM jobs;
SELECT masm.profile(masm.traces_agg(events), 'NaN') FROM jobs;
SELECT masm.profile(masm.traces_agg(events), NULL) FROM jobs;
SELECT masm.is_anomalous(p, '{{a},{b}}') FROM learned;

CREATE FUNCTION profile_of(rules text) RETURNS masm.profile LANGUAGE sql
RETURN format('{"events": ["b", "a"], "traces": 9, "set_aside": 0, "rules": [%s]}',
              replace(rules, '}', ', "support": 9, "exceptions": 0}'))::masm.profile;

\set SHOW_CONTEXT never
SELECT profile_of('{"rule": "followed_by", "event": 1, "others": [1, 2, 0]}, {"rule": "rare", "event": 2}');
SELECT profile_of('{"rule": "odd", "event": 1}');
SELECT profile_of('{"rule": "rare", "event": 0}');
SELECT profile_of('{"rule": "rare", "event": 1}, {"rule": "rare", "event": 1}');
SELECT profile_of('{"rule": "balance", "event": 1, "others": []}');
SELECT profile_of('{"rule": "followed_by", "event": 1, "others": [2, 2]}');

CREATE TABLE periods AS
SELECT (SELECT masm.matrix_agg(events) FROM jobs) AS before,
       (SELECT masm.matrix_agg(CASE i % 2 WHEN 0 THEN '{open,save,save,save,close}'::text[] ELSE '{save,save,save}' END)
        FROM generate_series(1, 100) i) AS after;

SELECT rank, change, explanation FROM periods, masm.diff(before, after);
SELECT d.* FROM periods, masm.diff(before, after, max_q => 2) d;
SELECT masm.diff_to_dot(before, after, max_states => 1) FROM periods;
SELECT masm.findings_agg(before, after, 0.05, 101, true, 'a', NULL, '{a}') FROM periods;

DROP TABLE jobs, learned, periods;
DROP FUNCTION profile_of;
