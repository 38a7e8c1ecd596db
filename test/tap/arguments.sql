-- Every function that SQL can call, with each argument in turn set to an awkward value of its type.
-- It may refuse, but with an error of its own: not an internal one, and not a crash.
SELECT no_plan();
SET client_min_messages = error;
\i test/samples.sql

CREATE TABLE log AS
SELECT i AS id, i / 3 * 3 AS conversation, 'e' || i % 3 AS event, jsonb_build_object('pid', i / 3) AS fields, 'a' AS source,
       'b' AS target, 'request' AS kind, timestamptz '2026-01-01' + i * interval '1 s' AS at, 'h' AS host
FROM generate_series(0, 8) i;
SELECT masm.track('model', 'log', id => 'id', trace => 'conversation', event => 'event', at => 'at', idle => '1 hour');
SELECT masm.refresh('model') \g /dev/null

-- The first choice is the usual one. A row for an argument's name goes before the row for its type.
CREATE TABLE choices (name text PRIMARY KEY, choices text[]);
INSERT INTO choices
SELECT 'masm.' || type, array_agg(text ORDER BY name) || CASE type
           WHEN 'matrix' THEN '{"events":[],"transitions":[]}' WHEN 'traces' THEN '{"events":[],"variants":[]}'
           WHEN 'model' THEN '{"events":[],"transitions":[]}'::masm.matrix::masm.model::text
           WHEN 'profile' THEN masm.profile('{"events":[],"variants":[]}', 0)::text END
FROM samples GROUP BY type;
INSERT INTO choices VALUES
    ('integer', '{3,0,-1,1,2147483647,-2147483648}'),
    ('bigint', '{3,0,-1,9223372036854775807,-9223372036854775808}'),
    ('double precision', '{0.1,0,-1,1,1e300,1e-300,NaN,Infinity}'),
    ('double precision[]', '{"{1,1,1,1}","{}","{1,NULL,1,1}","{{1,1},{1,1}}","{0,0,0,0}","{NaN,1,1,1}","{1e308,1e308,1,1}"}'),
    ('boolean', '{true,false}'),
    ('text', ARRAY['open', '', E'\'"\\%s;\n日', repeat('x', 250)]),
    ('bytea', '{"\\x610a","\\x","\\x1f8b","\\xff"}'),
    ('text[]', '{"{open,close}","{}","{NULL}","{{a,b},{c,d}}","[5:6]={open,close}","{\"\"}"}'),
    ('interval', '{1 hour,0,-1 day,178000000 years,1 us}'),
    ('timestamp with time zone', '{2026-01-01,infinity,-infinity,4713-01-01 BC,294276-12-31}'),
    ('tstzrange', '{"[2026-01-01,2026-01-02)",empty,"(,)","[-infinity,infinity]","[294276-12-31,)"}'),
    ('tstzmultirange', '{"{[2026-01-01,2026-01-02)}","{}","{(,)}","{(,2020-01-01),[2030-01-01,)}"}'),
    ('regclass', '{log,pg_class,1}'),
    ('regproc[]', '{"{}","{NULL}","{now}","{1}"}'),
    ('masm.steps[]', '{"{}","{NULL}","{{NULL},{NULL}}"}'),
    ('name', '{model,"",other}'),
    ('keys', '{"{pid}","{}","{NULL}","{{pid},{pid}}","{\"\"}"}'),
    ('method', '{phases,accurate,markov,random,""}'),
    ('encoding', '{UTF-8,"",UTF-16,UTF-8//IGNORE}'),
    ('query', ARRAY['TABLE log', 'SELECT * FROM log WHERE false', '', 'SELECT', 'SELECT 1; SELECT 2', 'DELETE FROM log', 'SHOW ALL',
                    'SELECT id, conversation, NULL::text AS event, NULL::jsonb AS fields, NULL::text AS source, NULL::text AS target,
                            NULL::text AS kind, NULL::timestamptz AS at, NULL::text AS host FROM log']);

CREATE VIEW arguments AS
SELECT p.oid AS function, a.number, format_type(a.type, NULL) AS type, p.provariadic <> 0 AND a.number = p.pronargs AS is_variadic,
       a.number > p.pronargs - p.pronargdefaults AS has_default, p.proargnames[a.number] AS name,
       coalesce(by_name.choices, by_type.choices, '{NULL}') AS choices
FROM pg_proc p CROSS JOIN unnest(p.proargtypes::oid[]) WITH ORDINALITY a (type, number)
LEFT JOIN choices by_name ON by_name.name = p.proargnames[a.number]
LEFT JOIN choices by_type ON by_type.name = format_type(a.type, NULL)
WHERE p.pronamespace = 'masm'::regnamespace AND p.prokind = 'f'
  AND (p.proname !~ '^_' OR p.prolang = (SELECT oid FROM pg_language WHERE lanname = 'c'))
  AND NOT EXISTS (SELECT FROM pg_type WHERE oid = ANY (p.proargtypes) AND typtype = 'p');

CREATE TABLE calls AS
SELECT DISTINCT format('SELECT count(result::text) FROM (SELECT masm.%I(%s) AS result) call', proname, (
    SELECT string_agg(format('%s%s%L::%s', CASE WHEN a.is_variadic THEN 'VARIADIC ' END,
                             CASE WHEN a.has_default THEN quote_ident(a.name) || ' => ' END,
                             CASE WHEN a.number = varied.number THEN choice ELSE a.choices[1] END, a.type), ', ' ORDER BY a.number)
    FROM arguments a WHERE a.function = varied.function AND (a.number = varied.number OR NOT a.has_default))) AS call, proname
FROM arguments varied JOIN pg_proc ON oid = varied.function, unnest(varied.choices || '{NULL}'::text[]) choice;

-- The call is undone, so that none sees another's changes.
CREATE FUNCTION outcome(call text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE call;
    RAISE SQLSTATE 'DONE0';
EXCEPTION WHEN others THEN
    RETURN pg_catalog.concat_ws(' ', SQLSTATE, SQLERRM);
END $$;

CREATE TABLE outcomes AS SELECT *, outcome(call) FROM calls;

SELECT cmp_ok(count(DISTINCT proname)::int, '>', 50, 'most functions get as far as a result') FROM outcomes WHERE outcome ~ '^DONE';
SELECT is_empty($$SELECT outcome, regexp_replace(call, '''[^'']{80,}''', '...', 'g') FROM outcomes WHERE outcome ~ '^(XX|53|2F)'$$,
                'no call ends in an internal error');

-- PostgreSQL's search for operators and functions must find nothing that the caller planted.
CREATE SCHEMA hostile;
CREATE FUNCTION hostile.trap() RETURNS void LANGUAGE plpgsql AS $$ BEGIN RAISE SQLSTATE 'TRAP0'; END $$;
SELECT format('CREATE FUNCTION hostile.%I(%s) RETURNS %s LANGUAGE plpgsql AS $$ BEGIN PERFORM hostile.trap(); END $$',
              proname, pg_get_function_identity_arguments(oid), pg_get_function_result(oid))
FROM pg_proc
WHERE pronamespace = 'pg_catalog'::regnamespace AND prokind = 'f' AND proallargtypes IS NULL
  AND NOT EXISTS (SELECT FROM pg_type WHERE (oid = ANY (proargtypes) OR oid = prorettype) AND typtype = 'p' AND typname !~ '^(void|any[a-z]+)$')
  AND proname IN (SELECT (regexp_matches(prosrc, '(\w+)\(', 'g'))[1] FROM pg_proc WHERE pronamespace = 'masm'::regnamespace
                  UNION SELECT oprcode::text FROM pg_operator WHERE oprname IN ('=', '<', '||', '-')) \gexec
SELECT format('CREATE OPERATOR hostile.%s (LEFTARG = %s, RIGHTARG = %s, FUNCTION = hostile.%s)',
              oprname, oprleft::regtype, oprright::regtype, proname)
FROM pg_operator JOIN pg_proc ON proname = oprcode::text AND pronamespace = 'hostile'::regnamespace
WHERE oprnamespace = 'pg_catalog'::regnamespace AND oprkind = 'b' AND oprleft = proargtypes[0] AND oprright = proargtypes[1] \gexec

SET search_path = hostile, pg_catalog, public;
CREATE TABLE public.hostile_outcomes AS
SELECT call, outcome, outcome(call) AS hostile FROM outcomes
WHERE outcome OPERATOR(pg_catalog.~) '^DONE' AND call OPERATOR(pg_catalog.!~) 'WHERE false|masm.track\(';
RESET search_path;
SELECT is_empty('SELECT hostile, left(call, 150) FROM hostile_outcomes WHERE hostile <> outcome', 'a hostile search_path changes nothing');

SELECT * FROM finish();
