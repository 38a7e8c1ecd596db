-- matrix_agg, traces_agg and what reads their results, on many shapes of log.

SELECT scaled(4000000) AS n \gset

-- Traces of 200 events, each of which leads to one of three others.
CREATE UNLOGGED TABLE grouped AS
SELECT (i / 200)::int AS trace, (i % 200)::int AS seq, 'event number ' || (i % 200 / 2 + draw(1, i / 4, 3)) AS event
FROM generate_series(0, :n - 1) i;

CREATE UNLOGGED TABLE interleaved AS SELECT * FROM grouped ORDER BY trace / 1000, seq, trace;
CREATE UNLOGGED TABLE shuffled AS SELECT * FROM grouped ORDER BY draw(2, trace * 200::bigint + seq, 2000000000);
CREATE UNLOGGED TABLE small AS SELECT * FROM interleaved LIMIT :n / 10;
CREATE UNLOGGED TABLE text_keys AS SELECT 'request-' || md5(trace::text) AS trace, seq, event FROM interleaved;
CREATE UNLOGGED TABLE uuid_keys AS SELECT md5(trace::text)::uuid AS trace, seq, event FROM interleaved;
CREATE UNLOGGED TABLE numeric_positions AS SELECT trace, seq / 8.0 AS seq, event FROM interleaved;
CREATE UNLOGGED TABLE timed AS
SELECT trace, timestamptz '2026-01-01' + (seq / 2 * 1000 + draw(3, trace * 100 + seq / 2, 1000)) * interval '1 ms' AS at,
       row_number() OVER () AS id, event
FROM interleaved;
CREATE UNLOGGED TABLE many_types AS
SELECT trace, seq, 'event number ' || (trace % 100 * 100 + substr(event, 14)::int) AS event FROM interleaved;
CREATE UNLOGGED TABLE arrays AS SELECT array_agg(event ORDER BY seq) AS events FROM grouped GROUP BY trace, seq / 20;
VACUUM ANALYZE;

CALL bench('scan', 'SELECT sum(trace + seq + octet_length(event)) FROM grouped', :n);
CALL bench('grouped', 'SELECT masm.matrix_agg(trace, seq, event) FROM grouped', :n, 'scan');
CALL bench('interleaved', 'SELECT masm.matrix_agg(trace, seq, event) FROM interleaved', :n, 'scan');
CALL bench('a tenth of the rows', 'SELECT masm.matrix_agg(trace, seq, event) FROM small', :n / 10, 'interleaved');
CALL bench('shuffled', 'SELECT masm.matrix_agg(trace, seq, event) FROM shuffled', :n, 'interleaved');
CALL bench('text keys', 'SELECT masm.matrix_agg(trace, seq, event) FROM text_keys', :n, 'interleaved');
CALL bench('uuid keys', 'SELECT masm.matrix_agg(trace, seq, event) FROM uuid_keys', :n, 'interleaved');
CALL bench('row keys', 'SELECT masm.matrix_agg((trace / 10, trace % 10), seq, event) FROM interleaved', :n, 'interleaved');
CALL bench('numeric positions', 'SELECT masm.matrix_agg(trace, seq, event) FROM numeric_positions', :n, 'interleaved');
CALL bench('timestamps with a tiebreak', 'SELECT masm.matrix_agg(trace, at, id, event) FROM timed', :n, 'interleaved');
CALL bench('traces of 4 events', 'SELECT masm.matrix_agg(trace * 50 + seq / 4, seq, event) FROM interleaved', :n, 'interleaved');
CALL bench('one trace', 'SELECT masm.matrix_agg(1, trace * 200::bigint + seq, event) FROM grouped', :n, 'grouped');
CALL bench('10,000 event types', 'SELECT masm.matrix_agg(trace, seq, event) FROM many_types', :n, 'interleaved');
CALL bench('scan into groups of 40 rows',
           'SELECT count(m) FROM (SELECT sum(octet_length(event)) AS m FROM grouped GROUP BY trace * 5 + seq / 40) s', :n, 'scan');
CALL bench('groups of 40 rows',
           'SELECT count(m) FROM (SELECT masm.matrix_agg(trace, seq, event) AS m FROM grouped GROUP BY trace * 5 + seq / 40) s',
           :n, 'scan into groups of 40 rows');
CALL bench('traces_agg', 'SELECT masm.traces_agg(trace, seq, event) FROM interleaved', :n, 'interleaved');
CALL bench('trace_number', 'SELECT max(t) FROM (SELECT masm.trace_number(seq = 0) OVER () AS t FROM grouped) s', :n, 'scan');

SET work_mem = '4MB';
CALL bench('interleaved, work_mem 4MB', 'SELECT masm.matrix_agg(trace, seq, event) FROM interleaved', :n, 'interleaved');
CALL bench('shuffled, work_mem 4MB', 'SELECT masm.matrix_agg(trace, seq, event) FROM shuffled', :n, 'shuffled');
RESET work_mem;

CALL bench('unnest of whole traces', 'SELECT count(*) FROM arrays, unnest(events)', :n);
CALL bench('matrix_agg of whole traces', 'SELECT masm.matrix_agg(events) FROM arrays', :n, 'unnest of whole traces');
CALL bench('traces_agg of whole traces', 'SELECT masm.traces_agg(events) FROM arrays', :n, 'unnest of whole traces');

CREATE TABLE whole AS SELECT masm.matrix_agg(trace, seq, event) AS m, masm.traces_agg(trace, seq, event) AS t FROM many_types;
CREATE TABLE parts AS SELECT masm.matrix_agg(trace, at, id, event) AS m FROM timed GROUP BY trace / 10;
SELECT (masm.summary(m)).transitions AS cells FROM whole \gset

CALL bench('transitions', 'SELECT count(*) FROM whole, masm.transitions(m)', :cells);
CALL bench('summary', 'SELECT masm.summary(m) FROM whole', :cells);
CALL bench('add and subtract', 'SELECT masm.subtract(masm.add(m, m), m) FROM whole', :cells);
CALL bench('matrix to text and back', 'SELECT m::text::masm.matrix FROM whole', :cells);
CALL bench('variants', 'SELECT count(*) FROM whole, masm.variants(t)', :n);
CALL bench('traces to matrix', 'SELECT t::masm.matrix FROM whole', :n);
CALL bench('sum of timed matrices of 10 traces', 'SELECT masm.sum(m) FROM parts', :n, 'timestamps with a tiebreak');

CALL use_workers(1);
CALL bench('interleaved, two processes', 'SELECT masm.matrix_agg(trace, seq, event) FROM interleaved', :n, 'interleaved');
