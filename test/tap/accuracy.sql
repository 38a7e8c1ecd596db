-- negatives, evaluate, cross-validation and the chart.
SELECT no_plan();

CREATE FUNCTION traces(words text) RETURNS masm.traces LANGUAGE sql
RETURN (SELECT masm.traces_agg(string_to_array(word, NULL)) FROM string_to_table(words, ' ') word);
CREATE FUNCTION mutants(words text, how_many int, seed int DEFAULT 0) RETURNS TABLE (word text, count bigint) LANGUAGE sql
AS $$SELECT array_to_string(events, ''), count FROM masm.variants(masm.negatives(traces(words), how_many, seed))$$;

SELECT set_eq($$SELECT word FROM mutants('abbc ac', 2000)$$, '{a,bb,c,abb,bba,ca,bbc,cbb,acbb,bbac,bbca,cabb,cbba}'::text[],
              'mutants are the rearrangements of whole sections that are not valid');
SELECT is((SELECT sum(count) FROM mutants('abbc ac', 2000)), 2000::numeric, 'there are as many as asked for');
SELECT is((SELECT count(*) FROM mutants('ab', 0)), 0::bigint, 'or none');

CREATE TABLE long_mutants AS SELECT * FROM mutants('abcdefghij', 9000);
SELECT set_has('SELECT word FROM long_mutants', $$VALUES ('bcdefghij'), ('abcdefghi'), ('abcdefghji'), ('jbcdefghia')$$,
               'deletions, adjacent swaps and far swaps reach both ends');
SELECT is((SELECT min(length(word)) FROM long_mutants), 7, 'there are up to three mutations');

-- One, two or three mutations, each a deletion one time in three: (2/3 + 4/9 + 8/27) / 3 = 0.47, less swaps that cancel.
SELECT ok((SELECT sum(count) FILTER (WHERE length(word) = 10) / 9000 BETWEEN 0.44 AND 0.49 FROM long_mutants), 'the kinds are equally likely');
SELECT ok((SELECT sum(count) FILTER (WHERE word ~ '[ab]') / 4000 BETWEEN 0.72 AND 0.78 FROM mutants('ab ab ab cd', 4000)),
          'traces are picked by their frequency');
SELECT set_eq($$SELECT word FROM mutants(repeat('ab ba a b ', 100) || 'cd', 50)$$, '{c,d,dc}'::text[],
              'a rare trace serves where the common ones have no invalid mutant');
SELECT is((SELECT count(DISTINCT masm.negatives(traces('abcdef'), 20, seed)::text) FROM unnest('{1,1,2}'::int[]) seed), 2::bigint,
          'the seed decides');

CREATE TABLE log AS SELECT masm.traces_agg(i / 5, i, 'e' || (i % 5 + draw(1, i, 3))) AS t FROM generate_series(0, 1499) i;
SELECT is_empty($$SELECT events FROM log, masm.variants(masm.negatives(t, 5000)) INTERSECT SELECT events FROM log, masm.variants(t)$$,
                'no mutant is a given trace, even where most are at first');

-- Valid traces that are the beginnings of each other lie side by side, and a mutant is told from each.
SELECT set_eq($$SELECT word FROM mutants('a ab abc b ba bac bc c ca', 3000)$$, '{ac,acb,bca,cab,cb,cba}'::text[],
              'a mutant may extend a valid trace, or begin one');

-- It accepts 3 of 4 valid traces, and 2 of 5 invalid ones.
SELECT results_eq($$SELECT * FROM masm.evaluate(traces('abc abbc')::masm.matrix, traces('abc abc abbbc ac'), traces('abbc abbc ab axc cba'))$$,
                  'VALUES (0.75::float8, 0.6::float8, 0.6::float8, 2 / 3::float8)', 'evaluate counts each trace as often as it occurs');
SELECT results_eq($$SELECT * FROM masm.evaluate(masm.prefix_tree(traces('abc')), traces('abbc'), masm.negatives(traces('ab'), 0))$$,
                  'VALUES (0::float8, NULL::float8, NULL::float8, 0::float8)', 'a figure with nothing to count is NULL');

SELECT results_eq($$SELECT fold, max(states), max(recall) FROM masm.cross_validate(traces('ab cd ef'), 3) GROUP BY fold ORDER BY fold$$,
                  'SELECT fold, 6, 0::float8 FROM generate_series(1, 3) fold', 'no fold''s model has seen its traces');
SELECT bag_eq($$SELECT recall FROM masm.cross_validate(traces('ab ab ab ab ab ba'), 3) WHERE step = 0$$, '{0.5,1,1}'::float8[],
              'each trace is held out once, in folds of equal size');
SELECT is((SELECT min(specificity) FROM masm.cross_validate(traces('abc abc abc ac'), 4) WHERE step = 0), 1::float8,
          'no mutant is a trace of another fold');
SELECT results_eq($$SELECT states, round(recall::numeric, 9), round(specificity::numeric, 9) FROM log, masm.accuracy_curve(t, 4, 'accurate')$$,
                  $$SELECT states, round(avg(recall)::numeric, 9), round(avg(specificity)::numeric, 9)
                    FROM log, masm.cross_validate(t, 4, 'accurate') GROUP BY states ORDER BY states DESC$$,
                  'the curve is the mean of the folds');
SELECT is_empty($$SELECT 1 FROM masm.cross_validate(NULL) UNION ALL SELECT 1 FROM masm.accuracy_curve(NULL)$$, 'no traces, no rows');

CREATE TABLE chart AS SELECT masm.accuracy_chart(t) AS svg FROM log;
SELECT results_eq($$SELECT label[1] FROM chart, regexp_matches(svg, '>(Knee at [^<]*)</text>', 'g') label$$,
                  $$SELECT format('Knee at %s%%: %s states', round(100 * compression), states) FROM log, masm.accuracy_curve(t) WHERE knee ORDER BY states$$,
                  'the chart labels the knees');
SELECT ok((SELECT corr(point[1]::float8, compression) > 0.9999 AND corr(point[2]::float8, specificity) < -0.9999
           FROM chart, log, ROWS FROM (regexp_matches(split_part(split_part(svg, 'points="', 4), '"', 1), '([0-9.]+),([0-9.]+)', 'g'),
                                       masm.accuracy_curve(t)) r (point)),
          'its last line is the specificity');
SELECT doesnt_match(masm.accuracy_chart(traces('a a'), 2), 'nan|inf', 'unknown figures are left out');
SELECT is(masm.accuracy_chart(NULL), NULL, 'no traces, no chart');

SELECT * FROM finish();
