-- The matcher's shortcuts and indexes never change an answer, on seeded random patterns and lines.
SELECT no_plan();

CREATE FUNCTION pick(seed bigint, i bigint, choices text[]) RETURNS text LANGUAGE sql IMMUTABLE
RETURN choices[1 + draw(seed, i, cardinality(choices))];

CREATE FUNCTION random_pattern(seed bigint, atoms text[], repeats text[], openings text[], depth int DEFAULT 2) RETURNS text
LANGUAGE sql IMMUTABLE AS $$
    SELECT string_agg(CASE WHEN depth > 0 AND draw(seed, 10 + i, 4) = 0
                           THEN pick(seed, 20 + i, openings) || random_pattern(seed * 31 + i, atoms, repeats, openings, depth - 1) || ')'
                           ELSE pick(seed, 30 + i, atoms) END
                      || pick(seed, 40 + i, repeats) || CASE WHEN i < n AND draw(seed, 50 + i, 7) = 0 THEN '|' ELSE '' END, '' ORDER BY i)
    FROM draw(seed, 0, 4) n, generate_series(0, n) i
$$;

CREATE TABLE lines AS
SELECT k, coalesce(string_agg(pick(k, i, '{a,a,b,ab,1,1," ",é,A,-,abab,ba1b,aaaaaaaaaaaaaaaaaa}'), '' ORDER BY i) FILTER (WHERE i > 0), '') AS line
FROM generate_series(1, 120) k, generate_series(0, draw(k, 0, 7)) i GROUP BY k;

CREATE TABLE patterns AS
SELECT k, pick(k, 1, '{"","","","","",^,(?i)}')
          || random_pattern(k, $${a,a,b,1," ",é,A,abab,ba1b,.,\\d,\\w,\\S,\\s,\\-,\\x61,[ab],[^a],[^\\d\\s],[]a-],[1Aa\\ ],[é1],[[:alpha:]],\\pL,"\\x{e9}",\\Qa\\E}$$,
                            '{"","","","","","","",*,+,?,*?,+?,??,*+,++,?+,"{2}","{1,2}","{2,}","{0}","{17}"}',
                            '{(,(,(?:,(?:,(?>,(?<n>,(?=,(?!,(?i:}')
          || pick(k, 2, '{"","","",$,\\b}') AS pattern
FROM generate_series(1, 1500) k;

-- explain asks PCRE2 about every node. The child that may follow shows where the match ended.
CREATE TABLE syntaxes AS
SELECT pattern AS what, jsonb_build_object('name', 'p', 'syntax', pattern, 'isRegex', true, 'children',
           '[{"name": "a", "syntax": "a", "isRegex": false}, {"name": "end", "syntax": "$", "isRegex": true},
             {"name": "more", "syntax": "", "isRegex": false}]'::jsonb)::text::masm.syntax AS s
FROM patterns
UNION ALL
SELECT 'list ' || k % 60, jsonb_build_object('name', 'list', 'syntax', '', 'isRegex', false, 'children',
           jsonb_agg(jsonb_build_object('name', k::text, 'syntax', pattern, 'isRegex', true, 'anywhere', k % 60 < 30) ORDER BY k))::text::masm.syntax
FROM patterns WHERE masm.event((SELECT masm.syntax_agg('e', p) FROM (VALUES (pattern)) v (p)), 'ab1 é') IS NULL GROUP BY k % 60;

CREATE TABLE answers AS
SELECT what, line, masm.event(s, line) AS event,
       (SELECT CASE WHEN matched THEN node END FROM masm.explain(s, line) ORDER BY step DESC LIMIT 1) AS explained
FROM syntaxes, lines
WHERE length(line) <= 8 OR what !~ '\)[*+{]|^list'; -- Repeated groups can take for ever on long lines.

SELECT is_empty('SELECT * FROM answers WHERE event IS DISTINCT FROM explained LIMIT 5', 'event agrees with PCRE2 alone');
SELECT cmp_ok(avg((event IS NULL)::int), '<', 0.9, 'many of those lines match') FROM answers;

-- Many rules, against the server's own regular expressions.
CREATE TABLE rules AS
SELECT k, format(pick(k, 1, '{"job%1$s \\d+ done","(?i)DISK%1$s full","^op%1$s:","fail%1$s$|abort%1$s ","x%1$s","é%1$s+ ok"}'), k) AS pattern
FROM generate_series(1, 200) k;
CREATE TABLE log AS
SELECT format(pick(i, 1, '{"at job%1$s 17 done","Disk%1$s Full","op%1$s: go","an op%1$s: fail%1$s","abort%1$s x%1$s","é%1$s ok"}'), draw(i, 2, 220)) AS line
FROM generate_series(1, 500) i;
CREATE TABLE hits AS SELECT k, unnest(ARRAY(SELECT line FROM log WHERE line ~ pattern)) AS line FROM rules;

SELECT results_eq('SELECT line, masm.event((SELECT masm.syntax_agg(k::text, pattern ORDER BY k) FROM rules), line) FROM log ORDER BY 1',
                  'SELECT line, min(k)::text FROM log LEFT JOIN hits USING (line) GROUP BY log.ctid, line ORDER BY 1', 'a list of rules agrees with ~');

SELECT * FROM finish();
