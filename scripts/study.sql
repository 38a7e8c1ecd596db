-- The tables of docs/study.md, from the table `log` and the variable `syntax`. scripts/study runs it.

CREATE TABLE tree AS SELECT :'syntax'::masm.syntax AS syntax;
VACUUM ANALYZE log;

CREATE TABLE study AS
SELECT masm.traces_agg(trace, seq, masm.event((SELECT syntax FROM tree), line)) AS traces FROM log;

CREATE TABLE methods AS
SELECT * FROM unnest('{markov,random,phases,accurate}'::text[]) WITH ORDINALITY m (method, place);

-- The paper's accuracy figures pool these three seeds.
CREATE TABLE curves AS
SELECT place, method, seed, c.*
FROM study, methods, generate_series(5, 7) seed, masm.accuracy_curve(traces, method => method, seed => seed) c;

CREATE FUNCTION figure(value float8) RETURNS text LANGUAGE sql RETURN round(value::numeric, 3);

CREATE FUNCTION specificity_at(of_method text, percent int) RETURNS text LANGUAGE sql
RETURN (SELECT figure(avg(specificity)) FROM curves
        WHERE method = of_method
          AND states = (SELECT greatest(min(states), round(max(states) * (1 - percent / 100.0))) FROM curves));

SELECT format('%s traces, %s lines, %s event types', s.traces, s.events, s.event_types)
FROM study, masm.summary(study.traces::masm.matrix) s;

\echo
\echo '| Specificity at | 52% | 69% | 78% | 90% | 95% | Mean of the curve | Least recall |'
\echo '|---|--:|--:|--:|--:|--:|--:|--:|'
SELECT format('| `%s` | %s | %s | %s | %s | %s | %s | %s |', method,
              specificity_at(method, 52), specificity_at(method, 69), specificity_at(method, 78),
              specificity_at(method, 90), specificity_at(method, 95), figure(avg(specificity)), figure(min(recall)))
FROM curves GROUP BY place, method ORDER BY place;

\echo
\echo '| Knees | Seed 5 | Seed 6 | Seed 7 |'
\echo '|---|---|---|---|'
SELECT format('| `%s` | %s |', method, string_agg(coalesce(knees, 'none'), ' | ' ORDER BY seed))
FROM (SELECT place, method, seed,
             string_agg(round(100 * compression) || '%', ', ' ORDER BY compression) FILTER (WHERE knee) AS knees
      FROM curves GROUP BY place, method, seed) s
GROUP BY place, method ORDER BY place;

-- The best of three runs, from the lines of `sample` to the evaluated curve and all its models.
CREATE FUNCTION seconds(method text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    started timestamptz;
    best interval;
BEGIN
    FOR run IN 1..3 LOOP
        started := clock_timestamp();
        PERFORM count(model)
        FROM (SELECT masm.traces_agg(trace, seq, masm.event((SELECT syntax FROM tree), line)) AS t FROM sample) s,
             masm.compress(t::masm.matrix, method, traces => t);
        best := least(best, clock_timestamp() - started);
    END LOOP;
    RETURN round(extract(epoch FROM best), 3) || ' s';
END $$;

CREATE UNLOGGED TABLE sample (LIKE log);

\echo
\echo '| Traces | `markov` | `random` | `phases` | `accurate` |'
\echo '|--:|--:|--:|--:|--:|'
SELECT 'TRUNCATE sample',
       format('INSERT INTO sample SELECT * FROM log WHERE trace IN (SELECT DISTINCT trace FROM log ORDER BY 1 LIMIT %s)', size),
       'VACUUM ANALYZE sample',
       $$SELECT format('| %s | %s |', (SELECT count(DISTINCT trace) FROM sample), string_agg(seconds(method), ' | ' ORDER BY place))
         FROM methods$$
FROM unnest('{100,250,500,750,1000}'::int[]) size \gexec
