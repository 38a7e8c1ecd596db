CREATE EXTENSION masm;
CREATE TABLE log (id bigint, job int, at timestamptz, line text);
SELECT masm.track('jobs', 'log', id => 'id', trace => 'job', event => 'line', at => 'at', idle => '1 hour',
                  syntax => (SELECT masm.syntax_agg(word, word) FROM unnest('{open,read,close}'::text[]) word));
INSERT INTO log VALUES (1, 1, '2026-01-01 00:00+00', 'open a'), (2, 1, '2026-01-01 00:02+00', 'close a');
SELECT masm.refresh('jobs'), masm.snapshot('jobs', 'first');
INSERT INTO log VALUES (3, 1, '2026-01-01 00:01+00', 'read a');
