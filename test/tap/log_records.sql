-- Bytes to records: line ends, encodings, gzip, and lines that belong together.
SELECT no_plan();

CREATE FUNCTION lines(content bytea, encoding text DEFAULT 'UTF-8', record_start text DEFAULT NULL)
RETURNS text[] LANGUAGE sql
RETURN ARRAY(SELECT line FROM masm.records(content, encoding, record_start) ORDER BY id);

-- Lets a test spell bytes as E'' strings do.
CREATE FUNCTION utf8(text) RETURNS bytea LANGUAGE sql RETURN convert_to($1, 'UTF8');

SELECT is(lines(content), expected, what) FROM (VALUES
    (''::bytea, '{}'::text[], 'no bytes, no rows'),
    (NULL, '{}', 'NULL gives no rows'),
    ('\xefbbbf', '{}', 'a byte order mark alone is no line'),
    (utf8(E'D:\\new\\table\n\\.\nx\ty\\\n\\N'), ARRAY['D:\new\table', '\.', E'x\ty\\', '\N'], 'what COPY would alter'),
    (utf8(E'a\r\nb\nc\rd\r\n'), '{a,b,c,d}', 'every kind of line end'),
    (utf8(E'a\n\n\r\nb\n'), '{a,"","",b}', 'empty lines arrive'),
    (utf8(E'\uFEFFa\n\uFEFFb'), '{a,b}', 'joined files lose each byte order mark'),
    ('\x61e90a00620ac3', ARRAY['a\xe9', '\x00b', '\xc3'], 'NUL and invalid bytes are escaped'),
    ('\xeda080c0af', ARRAY['\xed\xa0\x80\xc0\xaf'], 'so are surrogates and overlong forms'),
    (utf8('né €𝄞'), '{né €𝄞}', 'valid characters stay'),
    (utf8(E' a\nb\n\tc\n  d\ne'), ARRAY[' a', E'b\n\tc\n  d', 'e'], 'indented lines continue a record'),
    ('\x1f8b08000000000002034be44ae20200972a571804000000', '{a,b}', 'gzip')
) cases (content, expected, what);

SELECT results_eq($$SELECT id FROM masm.records(utf8(E'a\n b\n c\nd\n\ne'))$$, '{1,4,5,6}'::bigint[],
                  'an id is the number of the first line');
SELECT is(lines(utf8(E'junk\n1 a\nCaused by\n 2\n3 b'), record_start => '^\d'),
          ARRAY['junk', E'1 a\nCaused by\n 2', '3 b'], 'record_start replaces the rule of indentation');
SELECT is(lines(utf8(E'a\n b\n'), record_start => '^'), '{a," b"}', 'a record per line');

SELECT is(lines(content, encoding), expected, encoding || ': ' || what) FROM (VALUES
    ('\x63e90a64'::bytea, 'LATIN1', '{cé,d}'::text[], 'converted'),
    ('\x8081', 'WIN1252', ARRAY['€\x81'], 'PostgreSQL''s name for it, and an undefined byte'),
    ('\x93fa967b', 'Shift_JIS', '{日本}', 'two bytes a character'),
    ('\x61', 'CP1258', '{a}', 'a last letter that could take an accent'),
    ('\xfffe61000d000a000a01', 'UTF-16', '{a,Ċ}', 'little-endian'),
    ('\xfeff0061000a0062', 'UTF-16', '{a,b}', 'big-endian'),
    ('\xfffe6100', 'UTF-16LE', '{a}', 'with a byte order mark'),
    ('\x610000d86200000063', 'UTF-16LE', ARRAY['a\x00\xd8b\x00\x63'], 'damage does not shift what follows'),
    ('\xfffe000061000000', 'UTF-32', '{a}', 'converted')
) cases (content, encoding, expected, what);

-- Lines of every length put line ends and characters astride the reader's chunks.
CREATE TABLE long_log AS SELECT i, i || repeat('日', draw(1, i, 700)) AS line FROM generate_series(1, 3000) i;
SELECT is(lines(convert_to(string_agg(line, E'\r\n' ORDER BY i), encoding), encoding), array_agg(line ORDER BY i),
          'many chunks in ' || encoding)
FROM long_log, unnest('{UTF8,EUC_JP}'::text[]) encoding GROUP BY encoding;
SELECT is(lines(utf8('x' || repeat(E'\r\n', 70000))), 'x'::text || array_fill(''::text, '{69999}'),
          'CRLF astride two chunks is one line end');

SELECT ok(lines(utf8(repeat('日', 99)) || decode(repeat('00', 1000000), 'hex')) = ARRAY[repeat('日', 99) || repeat('\x00', 1000000)],
          'the run of NULs that a crash leaves in a file');

SELECT results_eq($$SELECT (masm.records(c)).line FROM (VALUES (utf8(E'a\nb')), (utf8('c'))) v (c)$$,
                  '{a,b,c}'::text[], 'in a select list, over several logs');

SELECT * FROM finish();
