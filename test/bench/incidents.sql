-- Profiles, diffs and incidents.

SELECT scaled(500000) AS n \gset

-- Traces of 12 to 28 events, of which one in a hundred has an error.
CREATE UNLOGGED TABLE stored AS
SELECT i, ARRAY(SELECT CASE WHEN i % 100 = 0 AND step = 7 THEN 'error ' || i % 7
                            ELSE 'event number ' || step / 2 * 2 + draw(1, i * 32 + step, 2) END
                FROM generate_series(1, 12 + draw(2, i, 17)) step) AS events
FROM generate_series(1, :n) i;

CREATE UNLOGGED TABLE many_types AS
SELECT i, ARRAY(SELECT 'event number ' || i % 500 * 20 + (step + i / 500 % 3) % 20 FROM generate_series(1, 20) step) AS events
FROM generate_series(1, :n / 5) i;

-- Each trace holds all of 10,000 event types, so that every pair is a rule to try and no step repeats.
CREATE UNLOGGED TABLE wide AS
SELECT array_agg('event number ' || e ORDER BY draw(3, i * 10000 + e, 1000000)) AS events
FROM generate_series(1, greatest(:n / 5000, 1)) i, generate_series(1, 10000) e, generate_series(0, i % 2) GROUP BY i;

CREATE TABLE training AS
SELECT (SELECT masm.traces_agg(events) FROM stored) AS usual, (SELECT masm.traces_agg(events) FROM stored WHERE i <= :n / 10) AS tenth,
       (SELECT masm.traces_agg(events) FROM many_types) AS many, (SELECT masm.traces_agg(events) FROM wide) AS dense;
CREATE TABLE profiles AS
SELECT masm.profile(usual, 0.01) AS usual, masm.profile(many, 0) AS many, masm.profile(dense, 0) AS dense FROM training;
VACUUM ANALYZE;

SELECT sum(cardinality(events)) AS events FROM stored \gset
SELECT sum(cardinality(events)) AS wide_events FROM wide \gset

CALL bench('unnest', 'SELECT count(*) FROM stored, unnest(events)', :events);
CALL bench('is_anomalous', 'SELECT count(*) FROM stored WHERE masm.is_anomalous((SELECT usual FROM profiles), events)', :events, 'unnest');
CALL bench('is_anomalous, profile from a join', 'SELECT count(*) FROM stored, profiles WHERE masm.is_anomalous(usual, events)', :events, 'is_anomalous');
CALL bench('is_anomalous, 10,000 event types', 'SELECT count(*) FROM many_types, profiles WHERE masm.is_anomalous(many, events)', :n * 4, 'is_anomalous');
CALL bench('is_anomalous, 10,000 types in each trace', 'SELECT count(*) FROM wide, profiles WHERE masm.is_anomalous(dense, events)', :wide_events, 'is_anomalous');
CALL bench('is_anomalous, the wrong profile', 'SELECT count(*) FROM many_types, profiles WHERE masm.is_anomalous(dense, events)', :n * 4, 'is_anomalous');
CALL bench('anomalies', 'SELECT count(*) FROM stored, profiles, masm.anomalies(usual, events)', :events, 'unnest');

CALL bench('profile', 'SELECT masm.profile(usual, 0) FROM training', :events, 'unnest');
CALL bench('profile, a tenth of the traces', 'SELECT masm.profile(tenth, 0) FROM training', :events / 10, 'profile');
CALL bench('profile, with failures', 'SELECT masm.profile(usual, 0.01) FROM training', :events, 'profile');
CALL bench('profile, 10,000 event types', 'SELECT masm.profile(many, 0) FROM training', :n * 4, 'profile');
CALL bench('profile, 10,000 types in each trace', 'SELECT masm.profile(dense, 0) FROM training', :wide_events, 'profile');
SELECT count(*) AS rules FROM profiles, masm.invariants(dense) \gset
CALL bench('invariants', 'SELECT count(*) FROM profiles, masm.invariants(dense)', :rules);

-- A day of traces. In its last hour one in ten fails.
CREATE TABLE log AS
SELECT i * 32 + step AS id, i AS trace, timestamptz '2024-01-01 UTC' + i * interval '1 day' / (:n / 5) + step * draw(4, i, 50) * interval '1 ms' AS at,
       CASE WHEN i > :n / 5 * 23 / 24 AND i % 10 = 0 AND step = 9 THEN 'timeout' ELSE event END AS event
FROM stored, unnest(events) WITH ORDINALITY e (event, step) WHERE i <= :n / 5;
ALTER TABLE log ADD PRIMARY KEY (id);
SELECT masm.track('day', 'log', id => 'id', trace => 'trace', event => 'event', at => 'at', idle => '1 minute');
SELECT masm.refresh('day');

CREATE TABLE periods AS
SELECT masm.matrix_agg(trace, at, id, event || trace % 300) FILTER (WHERE trace % 7 < 3) AS before,
       masm.matrix_agg(trace, at, id, event || trace % 300) FILTER (WHERE trace % 7 >= 3) AS after
FROM log;
SELECT (masm.summary(before)).transitions + (masm.summary(after)).transitions AS cells FROM periods \gset

CALL bench('reading two timed matrices', 'SELECT masm.summary(before), masm.summary(after) FROM periods', :cells);
CALL bench('drift', 'SELECT masm.drift(before, after) FROM periods', :cells, 'reading two timed matrices');
CALL bench('diff', 'SELECT count(*) FROM periods, masm.diff(before, after)', :cells, 'reading two timed matrices');
CALL bench('diff, every row', 'SELECT count(*) FROM periods, masm.diff(before, after, 1)', :cells, 'diff');
CALL bench('diff_to_dot', 'SELECT masm.diff_to_dot(before, after) FROM periods', :cells, 'diff');

CALL bench('traces_of an hour', $$SELECT count(*) FROM masm.traces_of('day', '[2024-01-01 23:00 UTC,)')$$);
CALL bench('incident of an hour', $$SELECT count(*) FROM masm.incident('day', '[2024-01-01 23:00 UTC,)')$$, NULL, 'traces_of an hour');
CALL bench('incident with no findings', $$SELECT count(*) FROM masm.incident('day', '[2024-01-01 22:00 UTC, 2024-01-01 22:30 UTC)')$$,
           NULL, 'traces_of an hour');
