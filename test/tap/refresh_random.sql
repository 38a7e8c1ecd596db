-- Random changes to a partitioned log, under changing settings, against a rebuild in plain SQL.
\i test/tracking.sql
SELECT no_plan();

-- The model must hold the rows of `ever`, from which nothing is deleted. New York's clocks change on the second day.
CREATE TABLE ever (id int, job text, at timestamptz, step text, is_wanted boolean);
CREATE VIEW wanted AS SELECT * FROM ever WHERE is_wanted;
CREATE SEQUENCE ids;

CREATE FUNCTION pick(VARIADIC choices anyarray) RETURNS anyelement LANGUAGE sql
AS 'SELECT choices[1 + floor(random() * cardinality(choices))]';
CREATE FUNCTION edge(part int) RETURNS timestamptz LANGUAGE sql RETURN timestamptz '2021-03-13 00:00+00' + part * interval '12 hours';
CREATE FUNCTION some_time(part int DEFAULT pick(0, 1, 2, 3)) RETURNS timestamptz LANGUAGE sql
RETURN edge(part) + floor(random() * 24) * interval '30 min';
CREATE FUNCTION new_rows(part int) RETURNS SETOF ever LANGUAGE sql AS $$
    INSERT INTO ever SELECT nextval('ids') * 7919 % 100003, pick('j'::text, 'k', 'l'), some_time(part),
                            pick('a'::text, 'b', 'c', NULL), random() < 0.9
    FROM generate_series(1, 12) RETURNING *
$$;

CREATE PROCEDURE attach(part int) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE TABLE IF NOT EXISTS part_%1$s (LIKE ever); INSERT INTO part_%1$s SELECT * FROM new_rows(%1$s);
                    ALTER TABLE log ATTACH PARTITION part_%1$s FOR VALUES FROM (edge(%1$s)) TO (edge(%1$s + 1))', part);
END $$;

CREATE PROCEDURE rebuild(since timestamptz) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM masm.rebuild('log', since);
    DELETE FROM ever WHERE at >= since;
    INSERT INTO ever SELECT * FROM log WHERE at >= since;
END $$;

-- Makes one change, and returns false if it finds the model wrong.
CREATE FUNCTION survives(change text, starts text) RETURNS boolean LANGUAGE plpgsql SET client_min_messages = warning AS $$
DECLARE
    part int := pick(0, 1, 2, 3);
    moment timestamptz := some_time();
    during tstzmultirange := tstzmultirange(tstzrange(some_time(0), some_time(1), pick('[]'::text, '()')),
                                            tstzrange(some_time(2), some_time(3), pick('[)'::text, '(]')));
    is_right boolean := true;
BEGIN
    CASE change
    WHEN 'insert' THEN
        INSERT INTO log SELECT * FROM new_rows(part);
    WHEN 'update' THEN
        WITH new AS (UPDATE log SET at = pick(at, some_time()), job = pick(job, job, 'j'), step = pick('a'::text, 'b', NULL),
                                    is_wanted = random() < 0.9
                     WHERE random() < 0.2 RETURNING *)
        UPDATE ever SET (at, job, step, is_wanted) = (new.at, new.job, new.step, new.is_wanted) FROM new WHERE new.id = ever.id;
    WHEN 'delete' THEN
        PERFORM masm.refresh('log');
        DELETE FROM log WHERE random() < 0.1;
    WHEN 'detach', 'drop' THEN
        PERFORM masm.refresh('log');
        EXECUTE format(CASE change WHEN 'drop' THEN 'DROP TABLE part_%s' ELSE 'ALTER TABLE log DETACH PARTITION part_%s' END, part);
        CALL attach(part);
    WHEN 'rebuild' THEN
        CALL rebuild(moment);
    WHEN 'forget' THEN
        PERFORM masm.refresh('log'), masm.forget('log', moment);
        is_right := tracked('log') = (SELECT bytes_of(masm.matrix_agg((job, visit), at, place, step))
                                      FROM rebuilt_rows('wanted', starts) WHERE ended >= moment);
        CALL rebuild(edge(0));
    WHEN 'check' THEN
        is_right := agrees('log', 'wanted', starts);
        is_right := is_right AND tracked('log', during) = rebuilt('wanted', during, starts);
    END CASE;
    RETURN is_right;
END $$;

CREATE FUNCTION first_failure(seed float8, starts text, period interval) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    change text;
BEGIN
    PERFORM setseed(seed);
    CREATE TABLE log (LIKE ever) PARTITION BY RANGE (at);
    PERFORM masm.track('log', 'log', 'id', 'job', 'step', 'at', '1 hour', filter => 'is_wanted', starts => starts, period => period);
    FOR part IN 0..3 LOOP
        CALL attach(part);
    END LOOP;
    FOR round IN 1..40 LOOP
        PERFORM set_config('timezone', pick('UTC'::text, 'America/New_York', 'Asia/Kolkata'), true),
                set_config('datestyle', pick('ISO, MDY'::text, 'SQL, DMY', 'German'), true),
                set_config('intervalstyle', pick('postgres'::text, 'sql_standard'), true);
        change := pick(VARIADIC '{insert,insert,update,update,delete,detach,drop,rebuild,forget,check,check,check}'::text[]);
        IF NOT survives(change, starts) THEN
            RETURN format('%s in round %s', change, round);
        END IF;
    END LOOP;
    PERFORM masm.untrack('log');
    DROP TABLE log;
    DELETE FROM ever;
    RETURN NULL;
END $$;

SELECT is(first_failure(0.1, NULL, '1 hour'), NULL, 'hourly periods');
SELECT is(first_failure(0.2, 'a', '7 min'), NULL, 'odd periods, and a starting event');
SELECT is(first_failure(0.3, 'a', '1 day'), NULL, 'periods longer than a partition');

SELECT * FROM finish();
