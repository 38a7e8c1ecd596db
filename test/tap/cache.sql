-- A function that meets many values in one query never mistakes one for another, however they are stored.
SELECT no_plan();

-- Model n accepts only the trace {n, padding}. Together the large ones overflow the cache.
CREATE TABLE models (n int, padding text, model masm.matrix);
INSERT INTO models SELECT n, padding, matrix_from(n || ' ' || padding)
FROM generate_series(1, 45) n, repeat('x', CASE WHEN n > 5 THEN 1000000 ELSE 1 END) padding;
ALTER TABLE models ALTER model SET STORAGE extended;
INSERT INTO models SELECT n, padding, matrix_from(n || ' ' || padding) FROM generate_series(46, 50) n, repeat('x', 5000) padding;

SELECT is(count(*)::int, 5, 'some values are compressed') FROM models WHERE pg_column_compression(model) IS NOT NULL;
SELECT is(count(*) FILTER (WHERE masm.accepts(model, ARRAY[(n + shift)::text, padding]) = (shift = 0))::int, 150, 'each row gets its own value')
FROM (SELECT * FROM models, unnest('{0,1,0}'::int[]) WITH ORDINALITY s (shift, round) ORDER BY round, n OFFSET 0) alternating;

-- A sum is still in its expanded form when it reaches the next function.
SELECT results_eq($$SELECT masm.accepts(masm.matrix_agg(ARRAY[n::text]), '{2}') FROM generate_series(1, 3) n GROUP BY n ORDER BY n$$,
                  ARRAY[false, true, false], 'and so does each group');

SELECT * FROM finish();
