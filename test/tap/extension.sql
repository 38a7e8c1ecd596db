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

SELECT * FROM finish();
