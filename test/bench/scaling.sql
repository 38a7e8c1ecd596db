-- The linear jobs on one log and on ten times that log, at the default work_mem. A ratio of 1.2 is twelve times the time.

SELECT scaled(300000) AS n \gset
SET work_mem = '4MB';

CREATE PROCEDURE make_inputs(size text, n bigint) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE SCHEMA %1$I; SET LOCAL search_path = %1$I, public', size);
    -- Traces of 20 events, 100 of them going at once.
    CREATE UNLOGGED TABLE log AS
    SELECT id, trace, at, event, jsonb_build_object('job', md5(trace::text)) AS fields, 'a' AS source, 'b' AS target,
           format('%s INFO %s of job %s', to_char(at, 'YYYY-MM-DD HH24:MI:SS'), event, trace) AS line
    FROM generate_series(0, n - 1) id,
         LATERAL (VALUES (id / 2000 * 100 + id % 100, timestamptz '2026-01-01' + id * interval '1 s',
                          (ARRAY['opened', 'checked', 'queued', 'failed', 'closed', 'logged', 'ended'])[1 + id % 2000 / 400 + draw(1, id, 3)])) v (trace, at, event);
    CREATE UNLOGGED TABLE arrays AS SELECT array_agg(event ORDER BY id) AS events FROM log GROUP BY trace;
    CREATE TABLE stored AS SELECT masm.traces_agg(events) AS traces FROM arrays;
    EXECUTE format('COPY (SELECT line FROM log) TO %L', current_setting('data_directory') || '/' || size);
END $$;

CALL make_inputs('small', :n);
CALL make_inputs('large', :n * 10);
CREATE TABLE learned AS
SELECT (SELECT masm.learn_syntax(line) FROM small.log) AS syntax, traces::masm.matrix::masm.model AS model, masm.profile(traces, 0) FROM small.stored;
VACUUM ANALYZE;

SELECT format('SET search_path = %I, public', size),
       format('CALL bench(%L, %L, %s, %L, runs => 5)', what || ', ' || size, format(query, size), :n * factor, CASE factor WHEN 10 THEN what || ', small' END)
FROM (VALUES
    ('a bare scan', 'SELECT sum(octet_length(line)) FROM log'),
    ('read_log', 'SELECT count(*) FROM masm.read_log(%L)'),
    ('log_time', 'SELECT max(masm.log_time(line)) FROM log'),
    ('learn_syntax', 'SELECT masm.learn_syntax(line) FROM log'),
    ('event', 'SELECT count(masm.event(syntax, line)) FROM log, learned'),
    ('parse', 'SELECT count(masm.parse(syntax, line)) FROM log, learned'),
    ('matrix_agg', 'SELECT masm.matrix_agg(trace, id, event) FROM log'),
    ('matrix_agg with durations', 'SELECT masm.matrix_agg(trace, at, event) FROM log'),
    ('traces_agg', 'SELECT masm.traces_agg(trace, id, event) FROM log'),
    ('variants', 'SELECT count(*) FROM stored, masm.variants(traces)'),
    ('ktails', 'SELECT masm.ktails(traces) FROM stored'),
    ('profile', 'SELECT masm.profile(traces, 0.01) FROM stored'),
    ('evaluate', 'SELECT masm.evaluate(model, traces, traces) FROM stored, learned'),
    ('accepts and surprisal', 'SELECT bool_and(masm.accepts(model, events)), sum(masm.surprisal(model, events)) FROM arrays, learned'),
    ('is_anomalous', 'SELECT bool_or(masm.is_anomalous(profile, events)) FROM arrays, learned'),
    ('conversations', $$SELECT count(*) FROM masm.conversations('SELECT id, event, fields FROM log', '{job}')$$),
    ('component_traces', $$SELECT count(*) FROM masm.component_traces('SELECT id, event, source, target, fields FROM log', '{job}')$$)
) calls (what, query), (VALUES ('small', 1), ('large', 10)) sizes (size, factor)
ORDER BY what, factor \gexec
