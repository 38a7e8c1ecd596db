-- event, parse, explain, templates, syntax_agg and learn_syntax, on many shapes of line and syntax.

SELECT scaled(1000000) AS n \gset

-- A thousand kinds of message, named by words that hold no digit.
CREATE TABLE kinds AS SELECT k, 'task' || translate(k::text, '0123456789', 'ghijklmnop') AS word FROM generate_series(0, 999) k;

CREATE UNLOGGED TABLE parts AS
SELECT to_char(timestamp '2026-01-01' + i * interval '1 ms', 'YYYY-MM-DD HH24:MI:SS.US') AS stamp, i,
       format('%s of %s took %s rows', (SELECT array_agg(word ORDER BY k) FROM kinds)[1 + draw(1, i / 8, 50)], md5(i::text), i % 977) AS message
FROM generate_series(1, :n) i;

CREATE UNLOGGED TABLE log AS SELECT (i % 4)::int AS source, stamp || ' INFO ' || message AS line FROM parts;
CREATE UNLOGGED TABLE small AS SELECT * FROM log LIMIT :n / 10;
CREATE UNLOGGED TABLE unknown AS SELECT replace(line, 'task', 'job') AS line FROM log;
CREATE UNLOGGED TABLE json_lines AS SELECT json_build_object('time', stamp, 'level', 'info', 'msg', message, 'id', i)::text AS line FROM parts;
CREATE UNLOGGED TABLE long_lines (line text);
ALTER TABLE long_lines ALTER line SET STORAGE external;
INSERT INTO long_lines SELECT line || repeat(' ' || md5(line), 300) FROM log LIMIT :n / 100;

CREATE TABLE tree AS
SELECT jsonb_build_object('name', 'header', 'syntax', '\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{6} [A-Z]+ ', 'isRegex', true, 'children',
           jsonb_agg(jsonb_build_object('name', word, 'syntax', word || ' of (?<id>[0-9a-f]{32}) took (?<rows>\d+)', 'isRegex', true)
                     ORDER BY k))::text::masm.syntax AS s
FROM kinds WHERE k < 50;
CREATE VIEW rules AS SELECT k, word, word || ' of \w+ took %{INT:rows}' AS pattern FROM kinds;
CREATE TABLE flat AS SELECT masm.syntax_agg(word, pattern ORDER BY k DESC) AS s FROM rules;
CREATE TABLE per_source AS SELECT source, masm.syntax_agg(word || source, pattern ORDER BY k) AS s FROM rules, generate_series(0, 3) source GROUP BY source;
CREATE TABLE learned AS SELECT masm.learn_syntax(line) AS s FROM log;
CREATE TABLE learned_json AS SELECT masm.learn_syntax(line) AS s FROM json_lines;
VACUUM ANALYZE;

CALL bench('scan', 'SELECT sum(octet_length(line)) FROM log', :n);
CALL bench('event, a tree', 'SELECT count(masm.event((SELECT s FROM tree), line)) FROM log', :n, 'scan');
CALL bench('a tenth of the rows', 'SELECT count(masm.event((SELECT s FROM tree), line)) FROM small', :n / 10, 'event, a tree');
CALL bench('1,000 flat rules', 'SELECT count(masm.event((SELECT s FROM flat), line)) FROM log', :n, 'event, a tree');
CALL bench('unmatched lines, a tree', 'SELECT count(masm.event((SELECT s FROM tree), line)) FROM unknown', :n, 'event, a tree');
CALL bench('unmatched lines, flat rules', 'SELECT count(masm.event((SELECT s FROM flat), line)) FROM unknown', :n, '1,000 flat rules');
CALL bench('toasted rules from a join', 'SELECT count(masm.event(s, line)) FROM log JOIN per_source USING (source)', :n, '1,000 flat rules');
CALL bench('a learned syntax', 'SELECT count(masm.event((SELECT s FROM learned), line)) FROM log', :n, 'event, a tree');
CALL bench('a learned syntax, JSON', 'SELECT count(masm.event((SELECT s FROM learned_json), line)) FROM json_lines', :n, 'a learned syntax');

CALL bench('reading 10 kB lines', $$SELECT sum(strpos(line, '!')) FROM long_lines$$, :n / 100);
CALL bench('10 kB lines, a tree', 'SELECT count(masm.event((SELECT s FROM tree), line)) FROM long_lines', :n / 100, 'reading 10 kB lines');
CALL bench('10 kB lines, flat rules', 'SELECT count(masm.event((SELECT s FROM flat), line)) FROM long_lines', :n / 100, 'reading 10 kB lines');
CALL bench('10 kB lines, learning', 'SELECT masm.learn_syntax(line) FROM long_lines', :n / 100, 'reading 10 kB lines');

CALL bench('building jsonb in SQL', $$SELECT count(f) FROM log, jsonb_build_object('id', substr(line, 40, 32), 'rows', source) f$$, :n);
CALL bench('parse', 'SELECT count(fields) FROM log, masm.parse((SELECT s FROM tree), line)', :n, 'building jsonb in SQL');
CALL bench('parse, a learned syntax', 'SELECT count(fields) FROM log, masm.parse((SELECT s FROM learned), line)', :n, 'parse');
CALL bench('parse, JSON', 'SELECT count(fields) FROM json_lines, masm.parse((SELECT s FROM learned_json), line)', :n, 'parse');
CALL bench('explain', 'SELECT count(*) FROM (SELECT line FROM log LIMIT 1000) l, masm.explain((SELECT s FROM tree), line)', 1000);

CALL bench('learn_syntax', 'SELECT masm.learn_syntax(line) FROM log', :n, 'event, a tree');
CALL bench('learn_syntax, JSON', 'SELECT masm.learn_syntax(line) FROM json_lines', :n, 'learn_syntax');
CALL bench('learn_syntax on a base', 'SELECT masm.learn_syntax(line, (SELECT s FROM learned)) FROM unknown', :n, 'learn_syntax');
CALL bench('learn_syntax, each line a shape',
           $$SELECT masm.learn_syntax(line || ' for ' || translate(md5(line), '0123456789', 'ghijklmnop')) FROM small$$, :n / 10);

CALL bench('syntax_agg', 'SELECT masm.syntax_agg(word, pattern) FROM rules', 1000);
CALL bench('templates', 'SELECT count(*) FROM flat, masm.templates(s)', 1000);
CALL bench('one line, a tree', 'SELECT masm.event(s, line) FROM tree, (SELECT line FROM log LIMIT 1) l');
CALL bench('one line, 1,000 flat rules', 'SELECT masm.event(s, line) FROM flat, (SELECT line FROM log LIMIT 1) l');
