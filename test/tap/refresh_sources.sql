-- Partitions, changes to a tracked table, and expressions under other settings.
\i test/tracking.sql
SELECT no_plan();

CREATE FUNCTION state_of(model text) RETURNS text LANGUAGE sql RETURN (SELECT state FROM masm.status WHERE name = model);
CREATE FUNCTION events_of(model text) RETURNS text LANGUAGE sql
RETURN (SELECT string_agg(trace || events::text, ' ' ORDER BY trace, span) FROM masm.traces_of(model));

CREATE TABLE log (id int, job text, at timestamptz, step text, note text) PARTITION BY RANGE (at);
CREATE TABLE january PARTITION OF log FOR VALUES FROM ('2020-01-01') TO ('2020-02-01');
INSERT INTO log VALUES (1, 'a', '2020-01-31 23:40', 'open');
CALL track('log');
SELECT ok(agrees('log'), 'a partitioned table');

CREATE TABLE february (step text, note text, at timestamptz, job text, id int) PARTITION BY HASH (job);
CREATE TABLE february_0 PARTITION OF february FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE february_1 PARTITION OF february FOR VALUES WITH (MODULUS 2, REMAINDER 1);
INSERT INTO february (id, job, at, step) VALUES (2, 'a', '2020-02-01 00:10', 'close'), (3, 'b', '2020-02-02', 'open');
ALTER TABLE log ATTACH PARTITION february FOR VALUES FROM ('2020-02-01') TO ('2020-03-01');
INSERT INTO february (id, job, at, step) VALUES (4, 'b', '2020-02-02', 'read');
SET datestyle = 'SQL, DMY';
SELECT is((masm.refresh('log')).rows, 3::bigint, 'the rows of an attached table arrive, once, in any date style');
RESET datestyle;
SELECT ok(agrees('log'), 'whatever the order of its columns');

COPY january (id, job, at, step) FROM STDIN;
0	a	2020-01-31 23:50	read
\.
SET session_replication_role = replica;
INSERT INTO february (id, job, at, step) VALUES (5, 'b', '2020-02-02', 'close');
RESET session_replication_role;
SELECT ok(agrees('log'), 'rows copied straight into a partition, and replicated rows');

UPDATE log SET at = '2020-01-15' WHERE id = 4;
UPDATE log SET job = 'c' WHERE id = 3;
SELECT ok(agrees('log'), 'an update that moves a row to another partition');

CREATE FUNCTION copy_note() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN NEW.step := NEW.note; RETURN NEW; END$$;
CREATE TRIGGER copy_note BEFORE UPDATE ON log FOR EACH ROW EXECUTE FUNCTION copy_note();
UPDATE log SET note = 'noted' WHERE id IN (1, 3);
SELECT ok(agrees('log'), 'a column that a BEFORE trigger changes');
UPDATE log SET note = 'open' WHERE id IN (1, 3);
DROP TRIGGER copy_note ON log;
UPDATE log SET note = 'other', step = step;
SELECT is(queued_rows, 4::bigint, 'an update that changes none of the model''s columns queues nothing') FROM masm.status;
SELECT throws_ok($$SELECT masm.track('brief', 'log', 'id', 'job', 'step', 'at', '1 hour', schema => 'pg_temp')$$, '3F000');

ALTER TABLE log DETACH PARTITION january;
INSERT INTO january VALUES (9, 'detached', '2020-01-05', 'open');
SELECT is((masm.refresh('log')).rows, 0::bigint, 'a detached table is no longer tracked');
ALTER TABLE log ATTACH PARTITION january FOR VALUES FROM ('2020-01-01') TO ('2020-02-01');
SELECT ok(agrees('log'), 'until it is attached again');

CREATE TABLE ever AS TABLE log;
INSERT INTO log VALUES (6, 'd', '2020-01-20', 'open');
INSERT INTO ever VALUES (6, 'd', '2020-01-20', 'open');
DROP TABLE january;
DELETE FROM log WHERE id = 5;
SELECT ok(agrees('log', 'ever'), 'history outlives partitions, even rows that were still queued');

CREATE SCHEMA elsewhere;
ALTER TABLE log RENAME step TO action;
ALTER TABLE log DROP note;
ALTER TABLE log SET SCHEMA elsewhere;
ALTER TABLE elsewhere.log RENAME TO journal;
INSERT INTO elsewhere.journal VALUES (7, 'c', '2020-02-02', 'write');
INSERT INTO ever VALUES (7, 'c', '2020-02-02', 'write');
SELECT ok(agrees('log', 'ever'), 'renaming the table and its columns changes nothing');
SELECT FROM masm.rebuild('log', since => '2020-02-01');
SELECT is(events_of('log'), 'a{open,read,close} b{read} c{open,write} d{open} detached{open}', 'nor for a rebuild');
SELECT is(source, 'elsewhere.journal'::regclass, 'status follows the table') FROM masm.status;

ALTER TABLE february_0 DISABLE TRIGGER ALL;
SELECT is(state_of('log'), 'trigger disabled', 'a disabled trigger shows');
DROP TABLE elsewhere.journal;
SELECT is(state_of('log'), 'source dropped', 'so does a dropped source');
SELECT throws_like($$SELECT masm.rebuild('log')$$, '%was dropped', 'it cannot be rebuilt');

CREATE TABLE log (id bigint, job varchar(9), at timestamp, step text);
INSERT INTO log VALUES (7, 'c', '2020-02-02', 'write'), (8, 'd', '2020-01-20', 'close');
SELECT masm.retrack('log', 'log'), masm.refresh('log');
SELECT is(events_of('log'), 'a{open,read,close} b{read} c{open,write} d{open,close} detached{open}', 'retrack goes on with a new table');

DROP TRIGGER masm_log$queue ON log;
ALTER TABLE log ALTER step TYPE varchar(9);
UPDATE log SET step = 'shut' WHERE id = 8;
SELECT masm.retrack('log', 'log'), masm.refresh('log');
SELECT alike(events_of('log'), '% d{open,shut} %', 'and with a table whose columns changed');

DROP TABLE masm_log$periods;
SELECT is(state_of('log'), 'damaged', 'a missing part shows');
SELECT masm.untrack('log');
SELECT is_empty($$SELECT relname FROM pg_class WHERE relname LIKE 'masm\_log%' UNION ALL
                  SELECT proname FROM pg_proc WHERE proname LIKE 'masm\_log%' UNION ALL
                  SELECT tgname FROM pg_trigger$$, 'untrack leaves nothing behind');

-- Expressions keep the meaning that they had for track.
CREATE SCHEMA "my tools";
CREATE TABLE "my tools".kinds AS SELECT 'GET' AS verb, 'read' AS kind;
CREATE FUNCTION "my tools".kind_of(text) RETURNS text LANGUAGE plpgsql STABLE AS
$$BEGIN RETURN (SELECT kind FROM kinds WHERE verb = $1); END$$;
CREATE FUNCTION elsewhere.kind_of(text) RETURNS text LANGUAGE sql RETURN 'wrong function';
CREATE TABLE elsewhere.kinds AS SELECT 'GET' AS verb, 'wrong table' AS kind;
CREATE TEMP TABLE kinds AS TABLE elsewhere.kinds;
CREATE TABLE "odd ""%s"" 'table" ("the id" int, "Time" text, verb text);

SET search_path = "my tools", public;
SET timezone = 'Asia/Tokyo';
SET datestyle = 'SQL, DMY';
SELECT masm.track('it''s "%I"', '"odd ""%s"" ''table"', id => 'the id', trace => '"Time"::date -- a day',
                  event => $$kind_of(verb) || '%s'$$, at => '"Time"', idle => '1 day', filter => $$"Time" <> 'never'$$);
SET search_path = elsewhere, public;
SET timezone = 'UTC';
RESET datestyle;
INSERT INTO "odd ""%s"" 'table" VALUES (1, '02/03/2020 09:00', 'GET'), (2, 'never', 'GET');
SELECT FROM masm.refresh('it''s "%I"');
SELECT FROM masm.rebuild('it''s "%I"', since => '2020-03-01');
SELECT results_eq($$SELECT trace, lower(span), events FROM masm.traces_of('it''s "%I"')$$,
                  $$VALUES ('02/03/2020', timestamptz '2020-03-02 00:00+00', '{read%s}'::text[])$$,
                  'the search path, the time zone and the date style are those of track');
SELECT is(current_setting('timezone') || current_setting('search_path'), 'UTCelsewhere, public', 'the caller keeps its own');
RESET search_path;

CREATE TABLE raw (id serial, host text, line text);
SELECT masm.track('whole', 'raw', 'id', trace => $$to_jsonb(raw)->>'host'$$, event => 'left(raw.line, 4)',
                  at => $$'2020-01-01'$$, idle => '1 hour');
SELECT masm.track('parsed', 'raw', 'id', trace => $$host, (masm.parse(syntax, line)).fields->>'pid'$$, event => 'line',
                  at => 'masm.log_time(line)', idle => '1 hour', filter => $$host <> 'test'$$,
                  syntax => (SELECT masm.syntax_agg('login', '\[(?<pid>\d+)\] accepted')));
INSERT INTO raw (host, line) VALUES ('web', '2020-01-01 10:00:00 [7] accepted'), ('web', '2020-01-01 10:00:01 [7] closed'),
                                    ('test', '2020-01-01 10:00:02 [7] accepted');
SELECT masm.refresh('whole'), masm.refresh('parsed');
SELECT is(events_of('whole'), 'test{2020} web{2020,2020}', 'an expression may use the whole row');
SELECT is(events_of('parsed'), '(web,7){login}', 'a syntax gives events and fields, and a filter leaves rows out');
SELECT is(unmatched_share, 0.5::float8, 'status shows the unmatched share') FROM masm.status WHERE name = 'parsed';
SELECT FROM masm.rebuild('parsed', syntax => (SELECT masm.syntax_agg(verb, '\[(?<pid>\d+)\] ' || verb)
                                              FROM unnest('{accepted,closed}'::text[]) verb));
INSERT INTO raw (host, line) VALUES ('web', '2020-01-01 10:00:03 [8] closed');
SELECT FROM masm.refresh('parsed');
SELECT is(events_of('parsed'), '(web,7){accepted,closed} (web,8){closed}', 'a rebuild replaces the syntax');

-- A row that an expression fails on costs its writer nothing, and the refresh loses nothing.
CREATE TABLE texts (id int, at text);
SELECT masm.track('texts', 'texts', 'id', trace => '1', event => 'id', at => 'at', idle => '1 hour'),
       masm.refresh('texts');
INSERT INTO texts VALUES (1, '2020-01-01'), (2, 'soon');
SELECT throws_ok($$SELECT masm.refresh('texts')$$, '22007');
UPDATE texts SET at = '2020-01-01' WHERE id = 2;
SELECT FROM masm.refresh('texts');
SELECT is(events_of('texts'), '1{1,2}', 'correcting the row lets the refresh go on');

CREATE TABLE child () INHERITS (texts);
SELECT throws_ok($$SELECT masm.refresh('texts')$$, '42809', NULL, 'the rows of an inheritance child are not missed in silence');

SELECT * FROM finish();
