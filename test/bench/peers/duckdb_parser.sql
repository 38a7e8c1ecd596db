-- The tree as a DuckDB query. The header is matched once and cut off by its fixed length, literal
-- rules avoid regexes, and the rules are tried from the most common down.

WITH RECURSIVE nodes (node, pattern, literal) AS (
    SELECT syntax::text::jsonb, '', '' FROM tree
    UNION ALL
    SELECT child,
           pattern || CASE WHEN is_regex THEN format('(?:%s)', text) ELSE regexp_replace(text, '[^\w ]', '\\\&', 'g') END,
           literal || CASE WHEN NOT is_regex THEN text END
    FROM nodes, jsonb_array_elements(node -> 'children') child,
         LATERAL (VALUES (child ->> 'syntax', coalesce((child -> 'isRegex')::bool, false))) v (text, is_regex)
), header AS (
    SELECT syntax::text::jsonb ->> 'syntax' AS pattern, line FROM tree, log LIMIT 1
)
SELECT format($$SELECT trace, seq, CASE %s END AS event
                FROM (SELECT trace, seq, line[%s:] AS message FROM log WHERE regexp_matches(line, '^%s'))$$,
              string_agg(format($$WHEN %s THEN '%s'$$,
                                CASE WHEN literal IS NULL THEN format($$regexp_matches(message, '^%s')$$, replace(nodes.pattern, '''', ''''''))
                                     ELSE format($$starts_with(message, '%s')$$, replace(literal, '''', '''''')) END,
                                replace(node ->> 'name', '''', '''''')), ' ' ORDER BY uses DESC NULLS LAST),
              regexp_instr(line, header.pattern, 1, 1, 1), header.pattern)
FROM header, nodes LEFT JOIN (SELECT event, count(*) AS uses FROM events GROUP BY event) counts ON event = node ->> 'name'
WHERE coalesce(jsonb_array_length(node -> 'children'), 0) = 0
GROUP BY header.pattern, line;
