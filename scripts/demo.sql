-- The main job with no configuration, on the file at :path.
\pset footer off
\set SHOW_CONTEXT never

CREATE TABLE log AS SELECT * FROM masm.read_log(:'path', :'encoding');
CREATE TABLE tree AS SELECT masm.learn_syntax(line) AS syntax FROM log;
CREATE TABLE events AS SELECT id, event, fields FROM log, tree, masm.parse(syntax, line) WHERE event IS NOT NULL;

DO $$ BEGIN
    IF NOT EXISTS (TABLE events) THEN
        RAISE 'the file has no lines to model';
    END IF;
END $$;

\pset title 'The most common templates'
SELECT count, left(event, 110) AS template FROM tree, masm.templates(syntax) ORDER BY count DESC, event LIMIT 15;

SELECT keys IS NOT NULL AS has_key, keys, array_to_string(keys, ', ') AS key_names
FROM (SELECT (SELECT keys FROM masm.correlations('TABLE events') ORDER BY rank LIMIT 1)) best (keys) \gset

\if :has_key
    -- A line that is linked to no other has no order to show.
    CREATE TABLE traces AS
    SELECT id, conversation AS trace
    FROM (SELECT *, count(*) OVER (PARTITION BY conversation) AS size FROM masm.conversations('TABLE events', :'keys')) sized
    WHERE size > 1;
    SELECT count(*) AS linked, (SELECT count(*) FROM events) AS lines FROM traces \gset
    \echo Traces are cut by the key :key_names. It links :linked of the :lines lines, and the model is of those.
\else
    \echo No field is a key, so the file is one trace.
    CREATE TABLE traces AS SELECT id, 1 AS trace FROM events;
\endif
\echo

CREATE TABLE fitted AS
SELECT matrix, masm.fit(matrix, max_states => 14) AS model
FROM (SELECT masm.matrix_agg(trace, id, event) AS matrix FROM events JOIN traces USING (id)) counted;

\pset title 'Counted'
SELECT traces, events, event_types, transitions FROM fitted, masm.summary(matrix);

\pset title 'States'
SELECT state, left(name, 80) AS name, cardinality(events) AS templates, visits FROM fitted, masm.states(model);

\pset title 'The most common edges'
SELECT source, target, count, round(probability::numeric, 2) AS probability
FROM fitted, masm.edges(model) ORDER BY count DESC, source, target LIMIT 20;
