-- masm and plain SQL on the log, and on ten copies of its events.

CREATE TABLE events AS SELECT trace, seq, masm.event(syntax, line) AS event FROM log, tree;
CREATE UNLOGGED TABLE grouped AS SELECT trace * 10 + copy AS trace, seq, event FROM events, generate_series(0, 9) copy ORDER BY 1, 2;

-- Traces of 25 events, 500 of them going at once.
CREATE UNLOGGED TABLE interleaved AS
SELECT (n / 25)::int AS trace, (n % 25)::int AS seq, event
FROM (SELECT row_number() OVER (ORDER BY trace, seq) AS n, event FROM grouped) numbered ORDER BY n / 25 / 500, 2, 1;
VACUUM ANALYZE;

-- The peers' query. It leaves out the ends of traces and the counts per trace, which masm also works out.
CREATE FUNCTION window_query(source text) RETURNS text LANGUAGE sql RETURN format($$
    SELECT count(*) || '/' || max(n) FROM (SELECT count(*) AS n FROM (
        SELECT lag(event) OVER (PARTITION BY trace ORDER BY seq) AS previous, event FROM %s) pairs
    GROUP BY previous, event) counts$$, source);

CREATE TABLE answers AS
SELECT m.source, count(*) || '/' || max(count) AS answer
FROM (VALUES ('log', (SELECT masm.matrix_agg(trace, seq, event) FROM events)),
             ('grouped', (SELECT masm.matrix_agg(trace, seq, event) FROM grouped)),
             ('interleaved', (SELECT masm.matrix_agg(trace, seq, event) FROM interleaved))) m (source, matrix),
     masm.transitions(matrix)
WHERE target IS NOT NULL GROUP BY m.source;

SELECT count(*) AS lines, count(*) * 10 AS events FROM log \gset
\set parse 'SELECT masm.matrix_agg(trace, seq, masm.event((SELECT syntax FROM tree), line)) FROM log'

CALL bench('scan lines', 'SELECT sum(octet_length(line)) FROM log', :lines, runs => 7);
CALL bench('parse and count', :'parse', :lines, 'scan lines', runs => 7);
CALL bench('lines to a picture', $$SELECT masm.to_dot(masm.fit(masm.matrix_agg(trace, seq, masm.event(syntax, line)), max_states => 12))
                                   FROM log, tree$$, :lines, 'scan lines', runs => 7);
CALL bench('scan events', 'SELECT sum(octet_length(event)) FROM grouped', :events);
CALL bench('count grouped', 'SELECT masm.matrix_agg(trace, seq, event) FROM grouped', :events, 'scan events');
CALL bench('count interleaved', 'SELECT masm.matrix_agg(trace, seq, event) FROM interleaved', :events, 'scan events');
CALL bench('plain SQL: count grouped', window_query('grouped'), :events, 'count grouped', runs => 2);
CALL bench('plain SQL: count interleaved', window_query('interleaved'), :events, 'count interleaved', runs => 2);

CALL use_workers(1);
CALL bench('parse and count, two processes', :'parse', :lines, 'parse and count', runs => 7);
