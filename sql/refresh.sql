\set SHOW_CONTEXT never
SET timezone = 'UTC';
SET datestyle = 'ISO';
CREATE TABLE jobs (id int, job text, at timestamptz, step text, cost float8);
INSERT INTO jobs VALUES (1, 'a', '2020-01-01 10:00', 'open'), (2, 'a', '2020-01-01 10:01', 'close'), (3, 'a', NULL, 'lost');

SELECT masm.track('jobs', 'jobs', id => 'id', trace => 'job', event => 'step', at => 'at', idle => '1 hour');
SELECT * FROM masm.refresh('jobs');
SELECT * FROM masm.traces_of('jobs');
SELECT steps FROM masm_jobs$traces;
SELECT name, source, state, queued_rows, open_traces, rows, skipped_rows FROM masm.status;

-- What track refuses
SELECT masm.track('jobs', 'jobs', 'id', 'job', 'step', 'at', '1 hour');
SELECT masm.track('a$b', 'jobs', 'id', 'job', 'step', 'at', '1 hour');
SELECT masm.track(repeat('x', 49), 'jobs', 'id', 'job', 'step', 'at', '1 hour');
SELECT masm.track('x', 'jobs', 'id', NULL, 'step', 'at', '1 hour');
SELECT masm.track('x', 'jobs', 'id', 'job', 'step', 'at', '0');
SELECT masm.track('x', 'masm_jobs', 'id', 'job', 'step', 'at', '1 hour');
SELECT masm.track('x', 'jobs', 'id + 1', 'job', 'step', 'at', '1 hour');
SELECT masm.track('x', 'jobs', 'job', 'job', 'step', 'at', '1 hour');
SELECT masm.track('x', 'jobs', 'cost', 'job', 'step', 'at', '1 hour');
\set VERBOSITY sqlstate
SELECT masm.track('x', 'jobs', 'id', 'no_such_column', 'step', 'at', '1 hour');
SELECT masm.track('x', 'jobs', 'id', 'max(job)', 'step', 'at', '1 hour');
SELECT masm.track('x', 'jobs', 'id', 'job', 'lag(step) OVER ()', 'at', '1 hour');
SELECT masm.track('x', 'jobs', 'id', 'job', 'unnest(ARRAY[step])', 'at', '1 hour');
SELECT masm.track('x', 'jobs', 'id', 'job', 'step', 'id', '1 hour');
SELECT masm.track('x', 'jobs', 'id', 'job', 'step', 'step', '1 hour');
SELECT masm.track('x', 'jobs', 'id', 'job', 'step', 'at', '1 hour', filter => 'id');
\set VERBOSITY default

-- What the others refuse
SELECT masm.refresh('x');
SELECT masm.matrix_of(NULL);
SELECT masm.forget('jobs', 'infinity');
SELECT masm.snapshot('jobs', 'one'), masm.snapshot('jobs', 'one');
SELECT masm.snapshot('jobs', NULL);
SELECT masm.drop_snapshot('jobs', 'two');
SELECT masm.retrack('jobs', 'jobs');

-- The supporting pieces, used wrongly
SELECT '{"events":["a"],"steps":[1,0,0]}'::text::masm.steps;
SELECT '{"events":["a"],"steps":[1,0,0,0],"ids":[]}'::text::masm.steps;
SELECT * FROM masm._read_batch('none');
BEGIN;
DECLARE other CURSOR FOR SELECT 1;
SELECT * FROM masm._read_batch('other');
ROLLBACK;
BEGIN;
CREATE TRIGGER other AFTER INSERT ON jobs FOR EACH ROW EXECUTE FUNCTION masm._enqueue();
INSERT INTO jobs DEFAULT VALUES;
ROLLBACK;
BEGIN;
CREATE INDEX ON masm_jobs$queue (id);
INSERT INTO jobs DEFAULT VALUES;
ROLLBACK;

DROP TABLE jobs;
SELECT masm.refresh('jobs');
SELECT masm.untrack('jobs');
