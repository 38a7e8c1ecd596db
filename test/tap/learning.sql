-- learn_syntax on generated logs whose events are known.
SELECT no_plan();

CREATE FUNCTION pick(seed bigint, i bigint, choices text[]) RETURNS text LANGUAGE sql IMMUTABLE
RETURN choices[1 + draw(seed, i, cardinality(choices))];

CREATE TABLE kinds (kind serial, form text, event text);
INSERT INTO kinds (form, event) VALUES
    ('Accepted key for %2$s from 10.0.0.%1$s port %1$s', 'Accepted key for <*> from <*> port <*>'),
    ('session opened for user %2$s', 'session opened for user <*>'),
    ('order ord-%1$s was paid', 'order <*> was paid'),
    ('order ord-%1$s was shipped', 'order <*> was shipped'),
    ('cannot find ord-%1$s, retrying in %1$s ms', 'cannot find <*>, retrying in <*>'),
    ('cache flushed', 'cache flushed'),
    ('read /srv/%2$s/data owner=%2$s size=%1$s', 'read <*> owner=<*> size=<*>'),
    ('10.0.0.%1$s:80 closed the connection', '<*> closed the connection');

CREATE TABLE parts AS
SELECT i, event, format(form, draw(1, i, 200), pick(2, i, '{ann,bob,carol,dave,erin,frank}')) AS message,
       timestamp '2026-03-01' + i * interval '1234567 ms' AS at, pick(3, i, '{INFO,WARN,ERROR}') AS level,
       pick(4, i, '{alpha,beta,gamma,db-1,mail.example.org}') AS host, pick(5, i, '{main,pool-1,"IPC handler 3",worker}') AS thread,
       pick(6, i, '{auth,store,kernel}') AS component, 1 + draw(7, i, 30000) AS pid
FROM generate_series(1, 1500) i JOIN kinds ON kind = 1 + draw(8, i, 8);

CREATE TABLE logs AS
SELECT i, event, style, line
FROM parts, to_char(at, 'YYYY-MM-DD HH24:MI:SS.MS') stamp, to_char(at, 'YYYY-MM-DD"T"HH24:MI:SS"Z"') iso,
     format('%s %s %s[%s]: %s', to_char(at, 'Mon DD HH24:MI:SS'), host, component, pid, message) syslog,
     format('%s [%s] %-5s org.shop.%s - %s', stamp, thread, level, component, message) log4j,
LATERAL (VALUES
    ('no header', message), ('syslog', syslog), ('log4j', log4j),
    ('two formats', CASE WHEN i % 3 = 0 THEN syslog ELSE log4j END),
    ('a stack trace', log4j || repeat(E'\n\tat org.shop.' || component, i % 3)),
    ('an optional column', format('%s UTC [%s] %s%s:  %s', stamp, pid, repeat(host || '@shop ', i % 2), level, message)),
    ('bare names', format('%s %s %s %s', iso, host, component, message)),
    ('names before an epoch', format('%s %s %s %s', host, component, extract(epoch FROM at)::bigint, message)),
    ('a packed time', format('%s %s %s %s', to_char(at, 'YYMMDD HH24MISS'), pid, level, message)),
    ('no time', format('%s (%s) %s: %s', level, thread, component, message)),
    ('a padded level', format('%5s %s %s', level, stamp, message)),
    ('brackets', format('[%s][%s] [req-%s %s] %s', stamp, level, pid, host, message)),
    ('keys', format('%s host=%s pid=%s %s', iso, host, pid, message)),
    ('bars', concat_ws(' | ', stamp, level, thread, host, message)),
    ('tabs', concat_ws(E'\t', iso, level, host, message)),
    ('commas', concat_ws(',', stamp, host, level, message)),
    ('colons', concat_ws(':', level, component, message)),
    ('JSON', json_build_object('time', iso, 'error', json_build_object('msg', host), 'msg', message, 'pid', pid)::text),
    ('JSON with an unusual key', json_build_object('time', iso, 'level', level, 'host', host, 'what', message)::text),
    ('logfmt', format('ts=%s host=%s msg="%s" pid=%s', iso, host, message, pid))
) v (style, line);

CREATE TABLE learned AS SELECT style, masm.learn_syntax(line) AS s FROM logs WHERE i <= 1000 GROUP BY style;

SELECT is(array_agg(DISTINCT line || ' => ' || coalesce(masm.event(s, line), 'NULL')) FILTER (WHERE masm.event(s, line) IS DISTINCT FROM event),
          NULL, 'lines seen and unseen get their events: ' || style)
FROM logs JOIN learned USING (style) GROUP BY style;
SELECT is_empty($$SELECT style FROM learned JOIN logs USING (style)
                  WHERE event = 'cache flushed' AND masm.event(s, replace(line, 'flushed', 'flushed twice')) IS NOT NULL$$,
                'a line of a new kind gives NULL');
SELECT is_empty($$SELECT style FROM learned, masm.templates(s) GROUP BY style
                  HAVING sum(count) <> 1000 OR bool_or(masm.event(s, sample) <> event)$$, 'counts add up, and samples match');
SELECT is_empty($$SELECT style, line FROM logs JOIN (SELECT style, masm.syntax_agg(event, pattern ORDER BY priority) AS s
                  FROM learned, masm.templates(s) GROUP BY style) rules USING (style)
                  WHERE i % 10 = 0 AND masm.event(s, line) IS DISTINCT FROM event$$, 'the templates work as rules');

CREATE FUNCTION fields(style text, line text) RETURNS jsonb LANGUAGE sql
RETURN (SELECT (masm.parse(s, line)).fields FROM learned WHERE learned.style = fields.style);

SELECT is(fields('syslog', 'Jan  2 03:04:05 new sshd[24200]: Accepted key for zoe from ::1 port 22'),
          '{"time": "Jan  2 03:04:05", "column4": "new", "component": "sshd", "pid": "24200", "for": "zoe", "from": "::1", "port": "22"}',
          'fields are named by their column or the word before them');
SELECT is(fields('no header', 'cannot find ord-7, retrying in 5 s') ->> 'order', 'ord-7', 'an id has one name in all templates');
SELECT is(fields('JSON', '{"new": {"a": 1}, "msg": "order ord-7 was paid"}'), '{"new": {"a": "1"}, "msg": "order ord-7 was paid", "order": "ord-7"}',
          'a record gives all its keys, in any order');

-- Order and plan.
SELECT is((SELECT masm.learn_syntax(line ORDER BY md5(line))::text FROM logs), (SELECT masm.learn_syntax(line)::text FROM logs), 'any row order');
CREATE TABLE base AS SELECT masm.syntax_agg('paid', 'was paid') AS s;
CREATE VIEW both_forms AS SELECT masm.learn_syntax(line)::text AS alone, masm.learn_syntax(line, (SELECT s FROM base))::text AS on_top FROM logs;
CALL use_workers(0);
CREATE TABLE serial AS TABLE both_forms;
CALL use_workers(2);
CREATE TABLE parallel AS TABLE both_forms;
SELECT matches(plan_of('TABLE both_forms'), 'Partial Aggregate', 'the plan is parallel');
SELECT results_eq('TABLE parallel', 'TABLE serial', 'and gives the same bytes');
CALL use_workers(0);

-- Small logs.
CREATE FUNCTION events(VARIADIC lines text[]) RETURNS text[] LANGUAGE sql
RETURN (SELECT array_agg(event ORDER BY event COLLATE "C") FROM masm.templates((SELECT masm.learn_syntax(line) FROM unnest(lines) line)));

SELECT is(events(VARIADIC lines), expected, what) FROM (VALUES
    ('one line', ARRAY['2026-01-01 10:00:00 INFO server started on port 80'], ARRAY['server started on port <*>']),
    ('a verb is no header', ARRAY['10:00:01 started job 1', '10:00:02 finished job 1', '10:00:03 failed job 2'],
     ARRAY['failed job <*>', 'finished job <*>', 'started job <*>']),
    ('nor is a label that is all the difference', ARRAY['10:00:01 INFO login: user 1', '10:00:02 INFO logout: user 1'],
     ARRAY['login: user <*>', 'logout: user <*>']),
    ('many verbs are no value', ARRAY(SELECT 'job 1 ' || unnest('{queued,started,paused,resumed,stopped}'::text[])),
     ARRAY['job <*> paused', 'job <*> queued', 'job <*> resumed', 'job <*> started', 'job <*> stopped']),
    ('lists of any length', ARRAY['drop b1 now', 'drop b1, b2, b3 now'], ARRAY['drop <*> now']),
    ('an aside', ARRAY['5 bytes sent', '7 bytes sent', '2048 bytes (2 KB) sent'], ARRAY['<*> bytes sent']),
    ('empty values', ARRAY['auth user= host=a ok', 'auth user=b host=c ok'], ARRAY['auth user=<*> host=<*> ok']),
    ('hardware addresses', ARRAY['link 00:FF:EE:01:AB:CD up', 'link FF:01:02:03:04:05 up'], ARRAY['link <*> up']),
    ('quoted text', ARRAY['no table "a b"', 'no table "c"', 'no role ''x y'''], ARRAY['no role ''<*>''', 'no table "<*>"']),
    ('an access log', ARRAY['10.0.0.1 - - [10/Oct/2026:13:55:36 +0000] "GET /a HTTP/1.1" 200 5 "-" "curl/8"',
                            '10.0.0.2 - ann [10/Oct/2026:13:55:37 +0000] "GET /b HTTP/1.1" 404 0 "/a" "Some Browser (X11)"'],
     ARRAY['"GET <*>" <*> "<*>" "<*>"']),
    ('dotted events', ARRAY['{"event": "user.login", "id": 1}', 'event=user.logout id=2'], ARRAY['user.login', 'user.logout']),
    ('a key that tells the others', ARRAY['u=ann do=buy item=1', 'u=bob do=buy item=2', 'u=ann do=quit'], ARRAY['buy', 'quit']),
    ('pairs after a header', ARRAY(SELECT '10:00:01 INFO event=' || unnest('{add,buy,pay,quit,view}'::text[]) || ' user=ann'),
     ARRAY(SELECT 'event=' || unnest('{add,buy,pay,quit,view}'::text[]) || ' user=<*>')),
    ('many names in front', ARRAY(SELECT unnest('{ann,bob,cy,di,eve,flo,gus,hal}'::text[]) || ' logged in'), ARRAY['<*> logged in']),
    ('a unit is a word where a message begins', ARRAY['10:00:01 s stopped', '10:00:02 b stopped'], ARRAY['b stopped', 's stopped']),
    ('a message ends at its quote', ARRAY['msg="failed host=a" user="x"', 'msg="failed host=b user=c"'],
     ARRAY['failed host=<*>', 'failed host=<*> user=<*>']),
    ('nothing to read', ARRAY['', '   ', NULL], NULL),
    ('blank lines', ARRAY['disk 1 is full', '', E' \t'], ARRAY['disk <*> is full']),
    ('a header alone', ARRAY['10:00:01 ', '10:00:02 disk is full'], ARRAY['<empty>', 'disk is full']),
    ('no lines', ARRAY[NULL::text], NULL)
) v (what, lines, expected);

-- On top of a base.
CREATE TABLE extended AS
SELECT s AS before, masm.learn_syntax(line, s) OVER () AS after FROM learned,
     unnest(ARRAY['Jan  2 03:04:05 alpha auth[1]: cache flushed', 'Jan  2 03:04:05 alpha auth[1]: disk 3 is full']) line
WHERE style = 'syslog' LIMIT 1;
SELECT results_eq('SELECT event FROM extended, masm.templates(after)',
                  $$SELECT event FROM extended, masm.templates(before) UNION ALL SELECT 'disk <*> is full'$$, 'the base stays in front');
SELECT is(masm.event(after, 'Feb  3 04:05:06 beta store[2]: disk 4 is full'), 'disk <*> is full', 'its header serves the new lines') FROM extended;
SELECT is(masm.learn_syntax(line, s)::text, min(s::text), 'a base that matches all is returned as it is')
FROM logs JOIN learned USING (style) WHERE style = 'log4j';
SELECT results_eq($$SELECT event FROM masm.templates((SELECT masm.learn_syntax(line, '{"name": "missing", "syntax": "got 404", "isRegex": false}')
                    FROM unnest('{got 200,got 404}'::text[]) line))$$, $$VALUES ('missing'), ('got <*>')$$, 'a written rule keeps a value apart');
SELECT is(masm.learn_syntax('a 1', NULL)::text, masm.learn_syntax('a 1')::text, 'a NULL base is none');
SELECT throws_ok('SELECT masm.learn_syntax(style, s) FROM learned', '22023', NULL, 'there is one base');
SELECT throws_like($$SELECT masm.learn_syntax(translate(i::text, '0123456789', 'ghijklmnop')) FROM generate_series(1, 10001) i$$,
                   'too many templates%10000', 'too many templates are an error');

-- Whatever the lines are, the syntax matches each that is not blank.
CREATE TABLE noise AS
SELECT k % 150 AS log, pick(k % 150, 1, '{"","","10:00:01 ","10:00:01 INFO [a b] c: ","k=v msg=","{\"msg\":\"","1|10:00:01|"}')
       || string_agg(pick(k, i, $${a,b,cd,user,1,23,10:00:02," "," "," ","  ",=,:,.,",",|,-,/,\\,"\"",',(,),[,],"{","}",é,Jan,ms,%}$$::text[] || ARRAY[E'\t', E'\n']), '' ORDER BY i)
       || repeat(' many words 1', (k % 97 = 0)::int * 200) AS line
FROM generate_series(1, 6000) k, generate_series(1, 1 + draw(k, 0, 9)) i GROUP BY k;

SELECT is_empty($$SELECT to_json(line) FROM noise JOIN (SELECT log, masm.learn_syntax(line) AS s FROM noise GROUP BY log) l USING (log)
                  WHERE masm.event(s, line) IS NULL AND line ~ '\S' LIMIT 40$$, 'noise is matched');

SELECT * FROM finish();
