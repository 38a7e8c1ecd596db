-- What is fuzzed: how an input is parsed, the inputs to start from, and what is done with the result.

CREATE TABLE targets (name text PRIMARY KEY, type text, is_text bool, parse text, seeds bytea[]);
CREATE TABLE uses (type text, query text);

INSERT INTO targets
SELECT type || ' as text', type, true, format($$convert_from($1, 'UTF8')::masm.%s::text$$, type),
       array_agg(convert_to(text, 'UTF8') ORDER BY name)
FROM samples GROUP BY type
UNION ALL
SELECT type || ' as binary', type, false, format('from_binary($1, %L)', type), array_agg(to_binary(text, type) ORDER BY name)
FROM samples GROUP BY type;

CREATE FUNCTION texts(VARIADIC inputs text[]) RETURNS bytea[] LANGUAGE sql
RETURN ARRAY(SELECT convert_to(input, 'UTF8') FROM unnest(inputs) input);

INSERT INTO targets VALUES
    ('rules', 'syntax', true,
     $$masm.syntax_agg('e' || n, pattern)::text FROM string_to_table(convert_from($1, 'UTF8'), ' ; ') WITH ORDINALITY r (pattern, n)$$,
     texts('^\d+ open (?<file>\w+) ; (?i)READ\s+%{INT:bytes}$ ; close|shut', 'fd=[0-9]{1,3} ; a(b|c)*d ; \bopen\b ; [^x]é+ ; x ; y ; z ; w ; read',
           '%{IP:client} - %{WORD} \[%{HTTPDATE:at}\] ; (?<a>.)(?<b>.)?\k<a>')),
    ('learn_syntax', 'syntax', true,
     $$masm.learn_syntax(line)::text FROM string_to_table(convert_from($1, 'UTF8'), E'\n') line$$,
     texts(E'Jan 2 03:04:05 host sshd[12]: Failed password for root from 10.0.0.1\nJan 2 03:04:06 host sshd[13]: Failed password for né from 10.0.0.2\n1 open file37',
           E'{"at":"2026-01-01T00:00:00Z","msg":"read 5","n":{"a":[1,2]}}\nlevel=info msg="a b" took=3ms\n[x] (y) <z> a... b|c')),
    ('records', NULL, false,
     $$count(line)::text FROM masm.records($1, any_of('{UTF-8,UTF-8,UTF-16LE,UTF-16,LATIN1,SHIFT_JIS}'::text[]), any_of('{NULL,NULL,"^\\d"}'::text[]))$$,
     ARRAY['\xefbbbf610d0a0961740a310a6e c3a9 0a 00 ff', '\xfffe61000a0009006200 3dd8 00de 0a00',
           '\x1f8b08000000000000034be44ae20200972a571804000000']::bytea[]),
    ('log_time', NULL, true,
     $$masm.log_time(convert_from($1, 'UTF8'), any_of('{2026-01-01,4713-01-01 BC,294276-12-31,infinity}'::timestamptz[]), any_of('{NULL,DMY,MDY,YMD}'::text[]))::text$$,
     texts('2021-03-04T05:06:07.250+02:00 x', '2020-Mar-01 16:24:02.783865000 x', '2015-10-18 18:01:47,978 INFO', 'Dec 31 23:59:58 host',
           '1.2.3.4 - - [10/Oct/2000:13:55:36 -0700] "GET"', '[Sun Dec 04 04:47:44.123 2005] x', '081109 203530 147', '1117838570.25 x',
           '2026-01-01 10:00:00.123 UTC [7] LOG', '17/06/09 20:10:40 x', '03-17 16:13:38.811 x')),
    ('keys', NULL, true,
     $$count(*)::text FROM masm.conversations($q$SELECT i AS id, 'e' || i % 3 AS event,
           jsonb_build_object('pid', i / 3, 'a b', i % 2, 'http', jsonb_build_object('id', i / 4)) AS fields FROM generate_series(1, 12) i$q$,
           string_to_array(convert_from($1, 'UTF8'), ' ; '))$$,
     texts('pid:gap ; http.id', 'pid=http.id:birth', '"a b"+pid:hub'));

-- `v` is the value.
INSERT INTO uses VALUES
    ('syntax', $$SELECT masm.event(v, line), masm.parse(v, line), (SELECT count(*) FROM masm.explain(v, line))
                 FROM unnest('{"1 open file37", "2 read 74", "3 close fd=111", "", "né 日本 abcd"}'::text[]) line$$),
    ('syntax', 'SELECT masm.templates(v)'),
    ('syntax', $$SELECT masm.learn_syntax(line, v) FROM unnest('{"1 open x", "new line 2"}'::text[]) line$$),
    ('traces', 'SELECT masm.variants(v)'),
    ('traces', 'SELECT masm.to_dot(masm.ktails(v)), masm.to_json(masm.prefix_tree(v)), masm.negatives(v, 5)'),
    ('traces', 'SELECT masm.invariants(masm.profile(v, 0.05))'),
    ('traces', 'SELECT masm.cross_validate(v, 2)'),
    ('traces', $$SELECT masm.compress(v::masm.matrix, any_of('{phases,accurate,markov,random}'::text[]), traces => v)$$),
    ('traces', $$SELECT masm.diff(v::masm.matrix, text::masm.matrix) FROM samples WHERE name = 'matrix'$$),
    ('matrix', 'SELECT masm.transitions(v), masm.summary(v), masm.subtract(masm.add(v, v), v)'),
    ('matrix', $$SELECT masm.to_dot(masm.fit(v, any_of('{phases,accurate,markov,random}'::text[]), max_states => 4))$$),
    ('matrix', 'SELECT masm.compress(v)'),
    ('matrix', $$SELECT masm.diff_to_dot(v, m), masm.drift(m, v), masm.diff(m, v)
                 FROM samples, CAST(text AS masm.matrix) m WHERE name = 'timed_matrix'$$),
    ('matrix', $$SELECT masm.subtract(text::masm.matrix, v) FROM samples WHERE name = 'timed_matrix'$$),
    ('model', 'SELECT masm.states(v), masm.edges(v), masm.to_json(v)'),
    ('model', 'SELECT masm.to_dot(v), masm.to_mermaid(v, max_states => 4), masm.to_dot(v, prune => false)'),
    ('model', 'SELECT masm.to_dot(v, inside => 2, durations => true)'),
    ('model', $$SELECT masm.accepts(v, events), masm.surprisal(v, events), masm.replay(v, events)
                FROM (VALUES ('{open,read,read,close}'::text[]), ('{}'), ('{close,x,NULL}')) t (events)$$),
    ('model', $$SELECT masm.reach(v, 'sync'), masm.steps_to_end(v), masm.likeliest_paths(v, 3)$$),
    ('model', $$SELECT masm.evaluate(v, text::masm.traces, text::masm.traces) FROM samples WHERE name = 'traces'$$),
    ('steps', 'SELECT masm._steps_rows(v), masm._steps_events(v)'),
    ('steps', 'SELECT masm._steps_matrix(copy) FROM (VALUES (v), (v)) copies (copy)'),
    ('steps', $$SELECT masm._recut(ARRAY[v], v, any_of(ARRAY[v, NULL]), 1000, 'open', '2026-01-01')$$),
    ('profile', 'SELECT masm.invariants(v)'),
    ('profile', $$SELECT masm.is_anomalous(v, events), masm.anomalies(v, events)
                  FROM (VALUES ('{open,read,read,close}'::text[]), ('{}'), ('{close,sync,sync,x,NULL,open}')) t (events)$$);
