\pset format unaligned
SELECT masm.syntax_agg('login', 'user %{WORD:user}');
SELECT masm.learn_syntax(line) FROM unnest(ARRAY['10:00:01 INFO took 5 rows', '10:00:02 WARN took 12 rows']) line;

-- Refusals
SELECT '{"name": "a", "syntax": "", "isRegex": false, "children": [{"name": "b", "syntax": "é(a", "isRegex": true}]}'::text::masm.syntax;
SELECT '{"name": "a", "syntax": "", "isRegex": false, "children": [{"name": "b", "syntax": "x"}]}'::text::masm.syntax;
SELECT '{"name": "a", "syntax": "", "isRegex": false, "childs": []}'::text::masm.syntax;
SELECT '{"name": "", "syntax": "x", "isRegex": false}'::text::masm.syntax;
SELECT masm.syntax_agg('a', '%{IP:client} (');
SELECT masm.syntax_agg('a', 'from %{ADDRESS}');
SELECT masm.syntax_agg('a', '%{IP:client.ip}');
SELECT masm.syntax_agg('a', '%{IP:}');
SELECT masm.syntax_agg('a', NULL);
SELECT masm.syntax_agg(NULL, 'a');
SELECT masm.learn_syntax('said ' || word || ' ' || word) FROM generate_series(1, 500001) i, translate(i::text, '0123456789', 'ghijklmnop') word;
