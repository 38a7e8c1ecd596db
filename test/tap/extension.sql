-- Rules that hold for every object of the extension.
SELECT no_plan();

CREATE VIEW members AS
SELECT d.classid, d.objid, o.*
FROM pg_depend d, pg_identify_object(d.classid, d.objid, 0) o
WHERE d.deptype = 'e' AND d.refobjid = (SELECT oid FROM pg_extension WHERE extname = 'masm')
  AND NOT (o.type = 'type' AND (o.identity LIKE '%[]' OR (SELECT typrelid <> 0 FROM pg_type WHERE oid = d.objid)));

SELECT is_empty($$SELECT identity FROM members WHERE schema <> 'masm'$$, 'everything lives in schema masm');

SELECT is_empty($$SELECT identity FROM members m
                  WHERE NOT EXISTS (SELECT FROM pg_description c WHERE (c.classoid, c.objoid) = (m.classid, m.objid))$$,
                'everything has a comment');

\set manual `cat README.md docs/*.md`
SELECT is(array_agg(DISTINCT proname), NULL, 'the manual names every public function')
FROM pg_proc
WHERE pronamespace = 'masm'::regnamespace AND proname !~ '^_' AND :'manual' !~ ('\m' || proname || '\M')
  AND obj_description(oid, 'pg_proc') !~ '^(aggregate support|(text|binary) (in|out)put|implementation of)';

SELECT is_empty($$SELECT proname FROM pg_proc WHERE pronamespace = 'masm'::regnamespace AND prosecdef$$,
                'no function runs with the rights of whoever installed it');

SELECT * FROM finish();
