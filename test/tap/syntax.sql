-- Matching lines against written syntaxes, on hand-worked cases.
SELECT no_plan();

CREATE TABLE tree AS SELECT $$
{"name": "line", "syntax": "(?<at>\\d\\d:\\d\\d) ", "isRegex": true, "children": [
  {"name": "get", "syntax": "GET ", "isRegex": false, "children": [
    {"name": "user", "syntax": "/users/(?<user>\\d+)", "isRegex": true, "children": [
      {"name": "profile", "syntax": "/profile", "isRegex": false}]},
    {"name": "home", "syntax": "/$", "isRegex": true}]},
  {"name": "other get", "syntax": "GET (?<path>\\S+)", "isRegex": true, "children": []},
  {"name": "failure", "syntax": "a.b", "isRegex": false, "anywhere": true},
  {"name": "either", "syntax": "up|down", "isRegex": true, "anywhere": true}]}
$$::masm.syntax AS s;

CREATE TABLE cases (line, event, fields) AS VALUES
    ('10:00 GET /users/7/profile?x', 'profile', '{"at": "10:00", "user": "7"}'::jsonb),
    ('10:00 GET /users/7/cart', 'other get', '{"at": "10:00", "path": "/users/7/cart"}'),
    ('10:00 GET /', 'home', '{"at": "10:00"}'),
    ('10:00 see a.b', 'failure', '{"at": "10:00"}'),
    ('10:00 link down', 'either', '{"at": "10:00"}'),
    ('10:00 see axb', NULL, NULL), ('10:00 GET ', NULL, NULL), ('x 10:00 GET /', NULL, NULL), ('', NULL, NULL);

SELECT results_eq('SELECT line, masm.event(s, line) FROM cases, tree', 'SELECT line, event FROM cases',
                  'children are tried in order, with backtracking, and only a leaf names an event');
SELECT results_eq('SELECT line, p.* FROM cases, tree, masm.parse(s, line) p', 'TABLE cases',
                  'fields come from the path that matched, and from no other');
SELECT results_eq($$SELECT line, masm.event((SELECT masm.syntax_agg(event, pattern ORDER BY priority) FROM tree, masm.templates(s)), line)
                    FROM cases$$, 'SELECT line, event FROM cases', 'templates gives rules that do as the tree does');
SELECT is(s::text::masm.syntax::text, s::text, 'the text form round-trips') FROM tree;
SELECT results_eq($$SELECT node, depth, "position", matched, text FROM tree, masm.explain(s, '10:00 GET /é')$$,
                  $$VALUES ('line', 0, 1, true, '10:00 '), ('get', 1, 7, true, 'GET '), ('user', 2, 11, false, '/é'),
                           ('home', 2, 11, false, '/é'), ('other get', 1, 7, true, 'GET /é')$$, 'explain lists each attempt');

CREATE FUNCTION rule(pattern text) RETURNS masm.syntax LANGUAGE sql AS $$SELECT masm.syntax_agg('e', pattern)$$;
CREATE FUNCTION fields(pattern text, line text) RETURNS jsonb LANGUAGE sql RETURN (masm.parse(rule(pattern), line)).fields;

SELECT is(masm.event(masm.syntax_agg(e, 'x' ORDER BY e DESC), 'axb'), 'b', 'ORDER BY sets the priority') FROM unnest('{a,b}'::text[]) e;
SELECT ok((SELECT masm.syntax_agg('a', 'b') WHERE false) IS NULL, 'no rules give NULL');
SELECT results_eq($$SELECT masm.event(masm.syntax_agg(e, e) OVER (ORDER BY e), 'b') FROM unnest('{a,b,c}'::text[]) e$$,
                  $$VALUES (NULL), ('b'), ('b')$$, 'syntax_agg works in a window');
SELECT is(masm.event(rule('a.b$'), line), CASE WHEN line ~ 'a.b$' THEN 'e' END, 'newlines count as they do for ~')
FROM unnest(ARRAY[E'a\nb', E'a\nb\n']) line;
SELECT is(fields('(a+)(?<b>b)\1$', 'aabaa'), '{"b": "b"}', 'plain groups keep their numbers');
SELECT is(fields('(?<n>\d+)x|y(?<n>\d+)(?<rest>!)?', 'y12'), '{"n": "12"}', 'groups may share a name, and unused ones are left out');
SELECT is(fields('^(?<c>.)é+(?<d>.)', 'ñéé€'), '{"c": "ñ", "d": "€"}', 'a dot is a character');
SELECT is(fields('\%{2}\Q%{IP}\E%{2}', '%%%{IP}%%'), '{}', 'only %{NAME} is a grok name');

SELECT is(masm.event(rule('^(a|b)*!'), repeat('ab', 100000) || '!'), 'e', 'a line too long for the first stack matches');
SELECT is(masm.event(rule('x.*?y$'), repeat('a', 100000) || 'x' || repeat('y', 100000)), 'e', 'so does one past the first step limit');
SELECT throws_ok($$SELECT masm.event(rule('(*LIMIT_MATCH=10)(a|aa)+$'), repeat('a', 5000) || '!')$$, '54000', NULL,
                 'a match that cannot finish is an error');

SELECT results_eq($$SELECT masm.event(s, 'x' || i % 3) FROM generate_series(1, 6) i
                    JOIN (SELECT k, masm.syntax_agg('e' || k, 'x' || k) AS s FROM generate_series(0, 2) k GROUP BY k) t ON k = i % 3 ORDER BY i$$,
                  $$VALUES ('e1'), ('e2'), ('e0'), ('e1'), ('e2'), ('e0')$$, 'the syntax may change from row to row');

CREATE FUNCTION chain(depth int) RETURNS masm.syntax LANGUAGE sql
RETURN (repeat('{"name": "n", "syntax": "a", "isRegex": false, "children": [', depth) || repeat(']}', depth))::masm.syntax;
SELECT is(masm.event(chain(1000), repeat('a', 1000)), 'n', 'the deepest tree works');
SELECT throws_ok('SELECT chain(1001)', '54000', NULL, 'a deeper one is refused');
SELECT throws_ok($$SELECT rule(repeat('a', 20000))$$, '2201B', NULL, 'a pattern too large to be watched is refused at once');
SELECT throws_ok($$SELECT rule(repeat('a', 1000001))$$, '54000', NULL, 'so is a node past the limit');
SELECT throws_ok($$SELECT rule(repeat('%{IP}', 10000))$$, '2201B', NULL, 'and one whose names expand past it');

-- Records.
SELECT is((masm.parse('{"name": "e", "syntax": "", "isRegex": false, "pairs": true}', line)).fields, expected::jsonb, what)
FROM (VALUES
    ('JSON', '{"a": "x\"y\n", "n": -1.5, "o": {"p": true, "q": {}}, "l": [1, "]"], "z": null}',
     '{"a": "x\"y\n", "n": "-1.5", "o": {"p": "true", "q": {}}, "l": "[1, \"]\"]"}'),
    ('Unicode escapes', '{"a": "\u00e9\ud83d\ude00", "b": "\u0000\ud83d\uZZ\q"}', '{"a": "é😀", "b": "\\u0000\\ud83d\\uZZ\\q"}'),
    ('JSON that was cut off', '{"a": 1, "b": "x\', '{"a": "1", "b": "x\\"}'),
    ('logfmt', 'a=1 stray msg="x \"y\"" empty= url=/?k=v', '{"a": "1", "msg": "x \"y\"", "empty": "", "url": "/?k=v"}')
) v (what, line, expected);

-- Grok names: each takes all of its good example, and not all of its bad one.
SELECT is(ARRAY[masm.event(s, good), masm.event(s, bad)], '{e,NULL}', name)
FROM (VALUES
    ('WORD', 'a_1', 'a b'), ('NOTSPACE', 'a/b', 'a b'), ('SPACE', ' ', 'a'), ('QS', '"a \" b"', '"a" b"'),
    ('LOGLEVEL', 'Warning', 'loud'), ('INT', '-12', '1.2'), ('POSINT', '10', '0'), ('NONNEGINT', '0', '-1'),
    ('NUMBER', '-1.5', '1.'), ('BASE16NUM', '0xFF', 'FG'), ('BASE16FLOAT', 'a.8', 'g'),
    ('UUID', '123e4567-e89b-12d3-a456-426614174000', '123e4567-e89b'), ('USER', 'a.b-c', 'a b'),
    ('EMAILADDRESS', 'a+b@example.org', 'a@'), ('IPV4', '10.0.255.1', '10.0.256.1'), ('IP', '::1', ':1'),
    ('IPV6', '2001:db8:0:0:0:0:2:1', '1:2:3'), ('IPV6', 'fe80::1%eth0', '1::2::3'), ('IPV6', '::ffff:10.0.0.1', '12:30:45'),
    ('HOSTPORT', 'db-1.example.org:5432', 'db:x'), ('MAC', '00:1a:2B:3c:4d:5e', '00:1a'), ('PATH', '/var/log/a.log', 'var'),
    ('PATH', 'C:\temp\a', 'C'), ('URI', 'https://me@example.org:8/a?b=c#d', 'example.org'), ('URIPATHPARAM', '/a?b', 'a'),
    ('DAY', 'Tuesday', 'Tues'), ('DATESTAMP', '31.12.2026 23:59:60', '32.13.2026 23:59'), ('TZ', 'CEST', 'cest'),
    ('TIMESTAMP_ISO8601', '2026-01-02T03:04:05.678+01:00', '2026-13-02T03:04'), ('JAVACLASS', 'a.b.C$D', 'a..b'),
    ('SYSLOGBASE', 'Jan  2 03:04:05 mail sshd[12]:', 'Jan  2 mail sshd:')
) v (name, good, bad), rule('^%{' || name || '}$') s;

SELECT is(fields('%{IP:client} took %{NUMBER:ms:float}', 'from 10.0.0.1 took 1.5'), '{"client": "10.0.0.1", "ms": "1.5"}', 'grok fields');
SELECT is(fields('%{COMBINEDAPACHELOG}', '::1 - ann [10/Oct/2026:13:55:36 -0700] "GET /a HTTP/1.1" 200 - "-" "curl/8"') - '{ident,timestamp,referrer}'::text[],
          '{"clientip": "::1", "auth": "ann", "verb": "GET", "request": "/a", "httpversion": "1.1", "response": "200", "agent": "curl/8"}',
          'a name for a whole line brings its fields');

SELECT * FROM finish();
