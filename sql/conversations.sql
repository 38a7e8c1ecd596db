-- What the functions on conversations say, when they choose keys and when they refuse.
\set SHOW_CONTEXT never
CREATE TEMP VIEW calls AS
SELECT id, event, source, target, kind, jsonb_build_object('call', call) AS fields
FROM (VALUES (1, 'dial', 'a', 'b', 'request', 'x'), (2, 'dial', 'a', 'b', 'request', 'y'),
             (3, 'ring', 'b', 'a', 'response', 'x'), (4, 'ring', 'b', 'a', 'response', 'y')) v (id, event, source, target, kind, call);
SELECT * FROM masm.conversations('TABLE calls');
SELECT * FROM masm.conversations('SELECT id, event, jsonb_build_object(''n'', id) AS fields FROM calls');

-- The query.
SELECT masm.conversations(NULL);
SELECT masm.conversations('SELECT id, event FROM calls');
SELECT masm.conversations('SELECT id::text, event, fields FROM calls');
SELECT masm.conversations('SELECT *, id FROM calls');
SELECT masm.conversations('SELECT id / 2 AS id, event, fields FROM calls');
SELECT masm.conversations('SELECT nullif(id, 2) AS id, event, fields FROM calls');
SELECT masm.conversations('SELECT id, event, fields->''call'' AS fields FROM calls');
SELECT masm.conversations('SELECT id, event, fields, event AS kind FROM calls');
SELECT masm.conversations('TABLE calls', max_pause => '1 s');
SELECT masm.conversations('SELECT *, NULL::timestamptz AS at FROM calls', max_pause => '1 s');

-- Keys and limits.
SELECT masm.conversations('TABLE calls', '{cal}');
SELECT count(*) FROM masm.conversations('TABLE calls', '{call,cal}');
SELECT masm.conversations('TABLE calls', '{}');
SELECT masm.conversations('TABLE calls', '{call,NULL}');
SELECT masm.conversations('TABLE calls', '{call:often}');
SELECT masm.conversations('TABLE calls', max_pause => '-1 s');
\set VERBOSITY terse
SELECT masm.conversations('TABLE calls', '{call+}');
SELECT masm.conversations('TABLE calls', '{a+b=c}');
SELECT masm.conversations('TABLE calls', '{a b}');
SELECT masm.conversations('TABLE calls', ARRAY['"a']);
SELECT masm.conversations('TABLE calls', '{{a},{b}}');
SELECT masm.conversations('TABLE calls', array_fill('a'::text, '{1001}'));
SELECT masm.conversations('TABLE calls', ARRAY[repeat('a=', 1000) || 'a']);
\set VERBOSITY default

-- The paper's search.
SELECT masm.conversation_sets('TABLE calls', max_steps => 3);
SELECT masm.conversation_sets('TABLE calls', '{1,1}');
SELECT masm.conversation_sets('TABLE calls', '{0,0,0,0}');
SELECT masm.conversation_sets('TABLE calls', '{1,1,1,NaN}');
SELECT masm.conversation_sets('TABLE calls', min_quality => 2);
SELECT masm.conversation_sets('TABLE calls', pattern => 'time');
SELECT masm.conversation_sets('TABLE calls', keys => '{call:gap}');
SELECT masm.conversation_sets('TABLE calls', metrics => '{jsonb_eq}');
CREATE FUNCTION first_ten(events jsonb, correlated jsonb) RETURNS float8 LANGUAGE sql RETURN (events->0->>'id')::int * 10;
CREATE FUNCTION second_id(events jsonb, correlated jsonb) RETURNS float8 LANGUAGE sql RETURN (events->1->>'id')::int;
SELECT masm.conversation_sets('TABLE calls', metrics => '{first_ten}');
SELECT masm.conversation_sets('TABLE calls', metrics => '{second_id}');
DROP FUNCTION first_ten, second_id;

-- Components.
SELECT masm.component_traces('SELECT id, event, fields FROM calls');
SELECT masm.component_traces('SELECT *, 1 AS conversation FROM calls', '{call}');
SELECT masm.sequence_diagram('TABLE calls', 3, '{call}');
SELECT masm.clock_offsets('SELECT *, now() AS at FROM calls', '{call}', 'dial');
SELECT masm.clock_offsets('SELECT *, now() AS at, ''c'' AS host FROM calls', '{call}');
