-- The text form of models, their pictures, and the messages for bad arguments.
\pset format unaligned
\pset tuples_only on

CREATE TEMP TABLE learned AS
SELECT masm.matrix_agg(events) AS matrix, masm.traces_agg(events) AS traces
FROM (VALUES ('{open,close}'::text[]), ('{open,open,close}')) v (events);

SELECT matrix::masm.model FROM learned;
SELECT masm.prefix_tree(traces) FROM learned;
SELECT masm.ktails(traces, 1) FROM learned;
SELECT masm.to_json(masm.ktails(traces, 0)) FROM learned;
SELECT masm.to_dot(matrix) FROM learned;
SELECT masm.to_mermaid(matrix) FROM learned;
SELECT masm.to_mermaid(masm.prefix_tree(traces), max_states => 2) FROM learned;

SELECT masm.to_dot(matrix, max_states => 1) FROM learned;
SELECT masm.to_dot(matrix, max_edges => 0) FROM learned;
SELECT masm.to_dot(matrix, inside => 3) FROM learned;
SELECT masm.to_dot(masm.ktails(traces), inside => 1) FROM learned;
SELECT masm.to_mermaid(matrix, prune => NULL) FROM learned;
SELECT masm.likeliest_paths(matrix, 1000000) FROM learned;
SELECT model::masm.model FROM (VALUES ('{"kind": "iolts", "events": []}'::text)) v (model);
