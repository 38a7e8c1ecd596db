-- A million lines of 60 kinds, a few of them common, and the tree that a person would write for them.

CREATE TEMP TABLE kinds AS
SELECT row_number() OVER (ORDER BY md5(noun || verb)) - 1 AS kind, noun, verb
FROM unnest('{Block,Cache,Client,Index,Job,Ledger,Peer,Queue,Session,Worker}'::text[]) noun,
     unnest('{opened,accepted,"timed out",retried,flushed,closed}'::text[]) verb;

INSERT INTO log
SELECT i / 500, i % 500,
       format('%s node%s: %s %s %s after %s ms', to_char(timestamp '2026-01-01' + i * interval '3 ms', 'YYYY-MM-DD HH24:MI:SS.MS'),
              i % 7, noun, md5(i::text), verb, draw(2, i, 900))
FROM generate_series(0, scaled(1000000) - 1) i
JOIN kinds ON kind = floor(60 * (draw(1, i / 3, 1000) / 1000.0) ^ 3)::bigint
ORDER BY i;

INSERT INTO tree
SELECT jsonb_build_object('name', 'header', 'syntax', '\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{3} node\d: ', 'isRegex', true,
                          'children', jsonb_agg(node))::text::masm.syntax
FROM (SELECT jsonb_build_object('name', noun, 'syntax', noun || ' [0-9a-f]{32} ', 'isRegex', true, 'children', jsonb_agg(
                 jsonb_build_object('name', noun || ' ' || verb, 'syntax', verb || ' after \d+ ms', 'isRegex', true, 'children', '[]'::jsonb))) AS node
      FROM kinds GROUP BY noun) nouns;
