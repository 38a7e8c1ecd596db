-- Finding conversations, and what builds on them, on many shapes of log.
\ir ../conversations.sql

CREATE UNLOGGED TABLE log AS SELECT * FROM courier(scaled(130000)::int, 10000, 1);
SELECT count(*) AS n FROM log \gset

CREATE UNLOGGED TABLE shuffled AS SELECT * FROM log ORDER BY draw(1, id, 2000000000);
CREATE UNLOGGED TABLE small AS SELECT * FROM courier(20, 4, 1);
CREATE UNLOGGED TABLE recycled AS
SELECT id, event, source, target, kind, fields - '{ticket,parcel,invoice}'::text[] || jsonb_build_object('pid', truth % 40000) AS fields FROM log;
CREATE UNLOGGED TABLE many_types AS SELECT id, event || truth % 1000 AS event, source, target, kind, fields FROM log;
CREATE UNLOGGED TABLE wide AS
SELECT id, event, source, target, kind,
       fields || (SELECT jsonb_object_agg('field' || i, draw(i, id, 1 + i * i)) FROM generate_series(1, 95) i) AS fields
FROM courier(scaled(6500)::int, 500, 1);
CREATE UNLOGGED TABLE given AS SELECT id, event, source, target, kind, truth AS conversation, to_timestamp(id / 1000.0) AS at, fields FROM log;
VACUUM ANALYZE;

CALL bench('unpack the fields', 'SELECT count(*) FROM log, jsonb_each_text(fields)', :n);
CALL bench('conversations', $$SELECT count(*) FROM masm.conversations('TABLE log')$$, :n, 'unpack the fields');
CALL bench('with keys', $$SELECT count(*) FROM masm.conversations('TABLE log', '{ticket,parcel,invoice}')$$, :n, 'unpack the fields');
CALL bench('a composite key', $$SELECT count(*) FROM masm.conversations('TABLE log', '{node+parcel}')$$, :n, 'with keys');
CALL bench('a longest pause', $$SELECT count(*) FROM masm.conversations('TABLE given', '{ticket,parcel,invoice}', '1 min')$$, :n, 'with keys');
CALL bench('one conversation', $$SELECT count(*) FROM masm.conversations('TABLE log', '{node,hop}')$$, :n, 'with keys');
CALL bench('shuffled', $$SELECT count(*) FROM masm.conversations('TABLE shuffled')$$, :n, 'conversations');
CALL bench('recycled ids', $$SELECT count(*) FROM masm.conversations('TABLE recycled')$$, :n, 'conversations');
CALL bench('10,000 event types', $$SELECT count(*) FROM masm.conversations('TABLE many_types')$$, :n, 'conversations');
CALL bench('unpack 100 fields', 'SELECT count(*) FROM wide, jsonb_each_text(fields)');
CALL bench('100 fields', $$SELECT count(*) FROM masm.conversations('TABLE wide')$$, versus => 'unpack 100 fields');
CALL bench('a small log', $$SELECT count(*) FROM masm.conversations('TABLE small')$$);
CALL bench('correlations', $$SELECT count(*) FROM masm.correlations('TABLE log')$$, :n, 'conversations');
CALL bench('conversation_sets', $$SELECT count(*) FROM masm.conversation_sets('TABLE figure')$$);

CALL bench('scan', 'SELECT sum(id + conversation + octet_length(event || source || target || kind)) FROM given', :n);
CALL bench('component_traces', $$SELECT count(*) FROM masm.component_traces('TABLE given')$$, :n, 'scan');
CALL bench('component_models', $$SELECT count(*) FROM masm.component_models('TABLE given')$$, :n, 'scan');
CALL bench('clock_offsets', $$SELECT count(*) FROM masm.clock_offsets('TABLE given')$$, :n, 'scan');
CALL bench('system_to_dot', $$SELECT masm.system_to_dot('TABLE given')$$, :n, 'scan');
CALL bench('system_to_mermaid', $$SELECT masm.system_to_mermaid('TABLE given')$$, :n, 'scan');
CALL bench('sequence_diagram', $$SELECT masm.sequence_diagram('TABLE given', 1)$$, :n, 'scan');
