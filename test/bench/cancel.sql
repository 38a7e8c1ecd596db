-- Inputs for cancel.sh, and the long calls that it interrupts.

SELECT scaled(4000000) AS n \gset
CREATE UNLOGGED TABLE events AS
SELECT i AS id, draw(1, i, :n / 50) AS trace, 'e' || (i * 7 + draw(2, i, 20)) % 3000 AS event FROM generate_series(1, :n) i;
CREATE UNLOGGED TABLE sessions AS
SELECT i AS id, 'e' || i % 1000 / 100 AS event, jsonb_build_object('sid', md5((i / 1000 * 100 + i % 100)::text), 'user', draw(3, i, 999)) AS fields
FROM generate_series(1, :n / 2) i;
CREATE TABLE stored AS SELECT masm.traces_agg(trace, id, event) AS t, masm.matrix_agg(trace, id, event) AS m FROM events WHERE id < :n / 8;
CREATE TABLE file AS SELECT convert_to(string_agg(format('job %s of %s is done', id, event), E'\n'), 'UTF8') AS content FROM events;
VACUUM ANALYZE;

CREATE TABLE calls (id serial, what text, query text);
INSERT INTO calls (what, query) VALUES
    ('records', 'SELECT count(*) FROM file, masm.records(content)'),
    ('a runaway pattern', $$SELECT masm.event(masm.syntax_agg('e', '(?:a|b)*+\d'), repeat('ab', 40000))$$),
    ('learn_syntax', $$SELECT masm.learn_syntax(format('job of %s is %s', translate(id::text, '0123456789', 'ghijklmnop'), event)) IS NULL
                       FROM events WHERE id < 400000$$),
    ('matrix_agg of one shuffled trace', 'SELECT masm.matrix_agg(1, draw(4, id, 999999)::numeric, id, event) IS NULL FROM events'),
    ('traces to text and back', 'SELECT masm.traces_agg(trace, id, event)::text::masm.traces IS NULL FROM events'),
    ('ktails', 'SELECT masm.ktails(t, 5) IS NULL FROM stored'),
    ('compress', 'SELECT count(*) FROM stored, masm.compress(m, models => ''none'')'),
    ('fit by markov', 'SELECT masm.fit(m, ''markov'', max_states => 2950) IS NULL FROM stored'),
    ('steps_to_end', 'SELECT count(*) FROM stored, masm.steps_to_end(m)'),
    ('to_dot', 'SELECT masm.to_dot(m) IS NULL FROM stored'),
    ('profile', 'SELECT masm.profile(t, 0.02) IS NULL FROM stored'),
    ('diff', 'SELECT count(*) FROM stored, masm.diff(m, masm.add(m, m), 1)'),
    ('conversations', $$SELECT count(*) FROM masm.conversations('TABLE sessions')$$);
