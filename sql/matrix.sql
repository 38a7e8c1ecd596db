SET search_path = masm;
\set SHOW_CONTEXT never

CREATE TEMP TABLE log (trace text, seq int, event text);
INSERT INTO log VALUES ('x', 3, 'b'), ('y', 1, 'a'), ('x', 1, 'a'), ('x', 2, 'b'), ('y', 2, NULL), (NULL, 1, 'a');

SELECT source, target, count, probability, traces FROM transitions((SELECT matrix_agg(trace, seq, event) FROM log));
SELECT * FROM summary((SELECT matrix_agg(trace, seq, event) FROM log));
SELECT * FROM variants((SELECT traces_agg(trace, seq, event) FROM log));
SELECT traces_agg(trace, seq, event) FROM log;

-- No rows, and only skipped rows.
SELECT matrix_agg(trace, seq, event) IS NULL AS rows, matrix_agg(ARRAY[event]) IS NULL AS arrays FROM log WHERE false;
SELECT matrix_agg(trace, seq, event) FROM log WHERE event IS NULL;
SELECT traces_agg(events), matrix_agg(events) = traces_agg(events)::matrix AS agree
FROM (VALUES ('{a,NULL,b}'::text[]), ('{}'), (NULL), ('{NULL}')) v (events);

-- One event twice at a position has only one order.
SELECT traces_agg(1, 1, 'a') FROM generate_series(1, 2);

-- Rows that cannot be ordered.
SELECT matrix_agg(trace, 1, event) FROM log;
SELECT matrix_agg(trace, 1, 'z', event) FROM log;
SELECT matrix_agg('job', NULL::int, 'a');
SELECT matrix_agg('job', 1, NULL::int, 'a');
SELECT matrix_agg(point(1, 1), 1, 'a');
SELECT matrix_agg(1, point(1, 1), 'a');
SELECT matrix_agg('{{a},{b}}'::text[]);
SELECT sum_matrix(m, m) FROM (SELECT matrix_agg('{a}'::text[])) s (m);

-- Subtracting what was never added.
SELECT matrix_agg('{a}'::text[]) - matrix_agg('{b}'::text[]);
SELECT matrix_agg('{a,b,a,b,a}'::text[]) - matrix_agg('{a}'::text[]);

-- Input may list events and transitions in any order.
SELECT '{"events":["b","a"],"variants":[{"count":1,"events":[1]},{"count":2,"events":[2,1]}]}'::traces;

-- Malformed input. The casts go through text so that the errors quote no query.
\set VERBOSITY terse
CREATE FUNCTION pg_temp.matrix_of(events text, VARIADIC cells text[]) RETURNS matrix LANGUAGE sql AS $$
    SELECT format('{"events":%s,"transitions":[%s]}', events, string_agg(
        format('{"source":%s,"target":%s,"count":%s,"traces":%s,"squares":%s}', VARIADIC string_to_array(cell, ' ')), ','))::matrix
    FROM unnest(cells) cell
$$;
SELECT pg_temp.matrix_of('["a"]', '1 0 1 1 1', '0 1 1 1 1');
SELECT pg_temp.matrix_of('["a","a"]', '0 1 1 1 1', '1 0 1 1 1');
SELECT pg_temp.matrix_of('["a","b"]', '0 1 1 1 1', '1 0 1 1 1', '2 2 1 1 1');
SELECT pg_temp.matrix_of('["a"]', '0 2 1 1 1');
SELECT pg_temp.matrix_of('["a"]', '0 1 1 1 1');
SELECT pg_temp.matrix_of('[]', '0 0 1 1 1');
SELECT pg_temp.matrix_of('["a"]', '0 1 1 1 1', '0 1 1 1 1');
SELECT pg_temp.matrix_of('["a"]', '0 1 1 1 1', '1 1 3 1 8', '1 0 1 1 1');
SELECT pg_temp.matrix_of('["a"]', '0 1 1.5 1 1');
SELECT pg_temp.matrix_of('["a"]', '0 1 9223372036854775807 1 1', '1 0 1 1 1');
SELECT pg_temp.matrix_of('[1]', '0 1 1 1 1');
SELECT '[]'::text::matrix;
SELECT '{"events":[]}'::text::matrix;
SELECT '{"events":[],"transitions":[],"skiped":1}'::text::matrix;
SELECT '{"version":2}'::text::matrix;
SELECT '{"events":["a"],"variants":[]}'::text::traces;
SELECT '{"events":[],"variants":[{"count":1,"events":[]}]}'::text::traces;
SELECT '{"events":["a"],"variants":[{"count":1,"events":[1]},{"count":1,"events":[1]}]}'::text::traces;
