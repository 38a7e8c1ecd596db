-- Making models, holding traces against them, questions about the chain, and pictures.

SELECT scaled(500000) AS n \gset

-- Traces of 5 to 30 events, each of which leads to one of three others.
CREATE UNLOGGED TABLE traces AS
SELECT trace, ARRAY(SELECT 'event ' || (i + draw(1, trace * 100 + i, 3)) FROM generate_series(0, 4 + draw(2, trace, 26)) i) AS events
FROM generate_series(1, :n) trace;
CREATE UNLOGGED TABLE templates AS
SELECT ARRAY(SELECT '<*> sshd[<*>]: Failed password for <*> from <*> port <*>, ' || event FROM unnest(events) event) AS events
FROM traces WHERE trace <= :n / 10;
CREATE UNLOGGED TABLE many_types AS
SELECT ARRAY(SELECT 'event ' || (draw(3, trace, 10000) + 37 * i + draw(4, trace * 100 + i, 3)) % 10000 FROM generate_series(1, 18) i) AS events
FROM generate_series(1, :n / 5) trace;

CREATE TABLE learned AS
SELECT masm.matrix_agg(events) AS matrix, masm.traces_agg(events) FILTER (WHERE trace <= :n / 10) AS sample,
       masm.traces_agg(events) FILTER (WHERE trace <= :n / 100) AS few
FROM traces;
CREATE TABLE models AS
SELECT matrix::masm.model AS markov, masm.ktails(sample) AS iolts, masm.prefix_tree(sample) AS tree,
       (SELECT masm.matrix_agg(events)::masm.model FROM templates) AS templated,
       (SELECT masm.matrix_agg(events)::masm.model FROM many_types) AS large
FROM learned;
CREATE TABLE services AS SELECT trace % 20 AS service, masm.matrix_agg(events)::masm.model AS model FROM traces GROUP BY 1;
VACUUM ANALYZE;

SELECT (summary).events AS events FROM learned, masm.summary(matrix) summary \gset
SELECT count(*) AS tree_states FROM models, masm.states(tree) \gset
SELECT count(*) AS large_edges FROM models, masm.edges(large) \gset

CALL bench('unnest', 'SELECT count(*) FROM traces, unnest(events)', :n);
CALL bench('accepts', 'SELECT count(*) FROM traces, models WHERE masm.accepts(markov, events)', :n, 'unnest');
CALL bench('accepts, a matrix', 'SELECT count(*) FROM traces, learned WHERE masm.accepts(matrix, events)', :n, 'unnest');
CALL bench('accepts, a matrix cast on each row',
           'SELECT count(*) FROM traces, learned WHERE masm.accepts(matrix::masm.model, events)', :n, 'unnest');
CALL bench('accepts, 20 models from a join',
           'SELECT count(*) FROM traces JOIN services ON service = trace % 20 WHERE masm.accepts(model, events)', :n, 'unnest');
CALL bench('accepts, an IOLTS', 'SELECT count(*) FROM traces, models WHERE masm.accepts(iolts, events)', :n, 'unnest');
CALL bench('accepts, a prefix tree', 'SELECT count(*) FROM traces, models WHERE masm.accepts(tree, events)', :n, 'unnest');
CALL bench('surprisal', 'SELECT sum(masm.surprisal(markov, events)) FROM traces, models', :n, 'unnest');
CALL bench('surprisal, a matrix', 'SELECT sum(masm.surprisal(matrix, events)) FROM traces, learned', :n, 'unnest');
CALL bench('surprisal, an IOLTS', 'SELECT sum(masm.surprisal(iolts, events)) FROM traces, models', :n, 'unnest');
CALL bench('surprisal, a prefix tree', 'SELECT sum(masm.surprisal(tree, events)) FROM traces, models', :n, 'unnest');
CALL bench('unnest, long names', 'SELECT count(*) FROM templates, unnest(events)', :n / 10);
CALL bench('surprisal, long names', 'SELECT sum(masm.surprisal(templated, events)) FROM templates, models', :n / 10, 'unnest, long names');
CALL bench('surprisal, 10,000 event types', 'SELECT sum(masm.surprisal(large, events)) FROM many_types, models', :n / 5, 'unnest');
CALL bench('replay', format('SELECT count(*) FROM traces, models, masm.replay(markov, events) WHERE trace <= %s', :n / 10), :n / 10, 'unnest');

CALL bench('ktails', 'SELECT masm.ktails(sample) FROM learned', :events / 10);
CALL bench('ktails, a tenth of the traces', 'SELECT masm.ktails(few) FROM learned', :events / 100, 'ktails');
CALL bench('ktails, k = 10', 'SELECT masm.ktails(sample, 10) FROM learned', :events / 10, 'ktails');
CALL bench('prefix_tree', 'SELECT masm.prefix_tree(sample) FROM learned', :events / 10, 'ktails');

CALL bench('states, a prefix tree', 'SELECT count(*) FROM models, masm.states(tree)', :tree_states);
CALL bench('edges, a prefix tree', 'SELECT count(*) FROM models, masm.edges(tree)', :tree_states);
CALL bench('steps_to_end, a prefix tree', 'SELECT count(*) FROM models, masm.steps_to_end(tree)', :tree_states);
CALL bench('to_dot, a prefix tree', 'SELECT masm.to_dot(tree) FROM models', :tree_states);
CALL bench('edges, 10,000 states', 'SELECT count(*) FROM models, masm.edges(large)', :large_edges);
CALL bench('reach, 10,000 states', $$SELECT count(*) FROM models, masm.reach(large, 'event 1')$$, :large_edges);
CALL bench('steps_to_end, 10,000 states', 'SELECT count(*) FROM models, masm.steps_to_end(large)', :large_edges);
CALL bench('100 likeliest paths, 10,000 states', 'SELECT count(*) FROM models, masm.likeliest_paths(large, 100)', :large_edges);
CALL bench('to_dot, 10,000 states', 'SELECT masm.to_dot(large) FROM models', :large_edges);
CALL bench('to_json, 10,000 states', 'SELECT masm.to_json(large) FROM models', :large_edges);
CALL bench('to_dot', 'SELECT masm.to_dot(markov) FROM models');
CALL bench('to_mermaid', 'SELECT masm.to_mermaid(markov) FROM models');
