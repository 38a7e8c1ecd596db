-- Small values that between them use every part of every format. Golden files and fuzzing start here.

CREATE TABLE sample_log AS
SELECT trace, timestamptz '2026-01-01 00:00+00' + seq * seq * (trace % 7 + 1) * interval '130 ms' AS at, event
FROM generate_series(1, 60) trace,
     unnest(CASE trace % 4 WHEN 0 THEN '{open,read,read,close}' WHEN 1 THEN '{open,write,sync,read,close}'
                           WHEN 2 THEN '{open,"né \"x\"",NULL,close}' ELSE '{open,write,sync,close}' END::text[])
     WITH ORDINALITY e (event, seq);

CREATE TABLE samples (name text PRIMARY KEY, type text, text text);

INSERT INTO samples
SELECT name, type, text
FROM (SELECT masm.matrix_agg(trace, at, event) AS timed, masm.traces_agg(trace, at, event) AS traces FROM sample_log) log,
LATERAL (VALUES
    ('matrix', 'matrix', traces::masm.matrix::text),
    ('timed_matrix', 'matrix', timed::text),
    ('traces', 'traces', traces::text),
    ('phases_model', 'model', masm.fit(timed, max_states => 5)::text),
    ('markov_model', 'model', masm.fit(traces::masm.matrix, method => 'markov', max_states => 6)::text),
    ('ktails_model', 'model', masm.ktails(traces, 1)::text),
    ('prefix_tree_model', 'model', masm.prefix_tree(traces)::text),
    ('profile', 'profile', masm.profile(traces, 0)::text),
    ('steps', 'steps', '{"events":["close","open"],"steps":[2,63713469600000000,0,7,1,60000000,1,1]}'::masm.steps::text),
    ('text_id_steps', 'steps', '{"events":["a"],"steps":[1,5,0,0,1,0,0,0],"ids":["x","y"]}'::masm.steps::text),
    ('tree_syntax', 'syntax', $${"name": "root", "syntax": "(?<time>\\d+) ", "isRegex": true, "children": [
        {"name": "open", "syntax": "open ", "isRegex": false, "children": []},
        {"name": "read", "syntax": "(?i)read (?<bytes>\\d+)|get", "isRegex": true, "children": []}]}$$::masm.syntax::text),
    ('rules_syntax', 'syntax', (SELECT masm.syntax_agg(event, pattern ORDER BY event)::text
                                FROM (VALUES ('open', 'open %{WORD:file}'), ('read', 'read (?<bytes>[0-9]+)$')) rules (event, pattern))),
    ('learned_syntax', 'syntax', (SELECT masm.learn_syntax(format(line, i, i * 37))::text
                                  FROM generate_series(1, 20) i, unnest('{"%s open file%s", "%s read %s", "%s close fd=%s"}'::text[]) line))
) v (name, type, text);
