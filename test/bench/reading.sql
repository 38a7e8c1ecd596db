-- read_log, records and log_time.

SELECT scaled(1000000) AS n, current_setting('data_directory') || '/bench.log' AS path \gset

CREATE UNLOGGED TABLE lines AS
SELECT at, ' INFO worker ' || draw(1, i, 64) || ' served request ' || md5(i::text) || ' in ' || draw(2, i, 900) || ' ms' AS message
FROM generate_series(1, :n) i, LATERAL (SELECT timestamptz '2026-01-01' + i * interval '7001 ms') t (at);
CREATE UNLOGGED TABLE iso AS SELECT to_char(at, 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') || message AS line FROM lines;
CREATE UNLOGGED TABLE syslog AS SELECT to_char(at, 'Mon DD HH24:MI:SS') || message AS line FROM lines;
CREATE UNLOGGED TABLE access AS SELECT '10.0.0.1 - - [' || to_char(at, 'DD/Mon/YYYY:HH24:MI:SS +0000]') || message AS line FROM lines;
CREATE UNLOGGED TABLE stamps AS SELECT at::text AS line FROM lines;
CREATE UNLOGGED TABLE copied (line text);
CREATE UNLOGGED TABLE bytes (content bytea);
ALTER TABLE bytes ALTER content SET STORAGE external;
INSERT INTO bytes SELECT convert_to(string_agg(line, E'\n'), 'UTF8') FROM iso;
COPY iso TO :'path';
\set gzip 'gzip >' :path '.gz'
COPY iso TO PROGRAM :'gzip';
VACUUM ANALYZE;

CALL bench('COPY into a table', format('COPY copied FROM %L', :'path'), :n, before => 'TRUNCATE copied');
CALL bench('read_log into a table', format('INSERT INTO copied SELECT line FROM masm.read_log(%L)', :'path'), :n,
           'COPY into a table', before => 'TRUNCATE copied');
CALL bench('read_log', format('SELECT count(*) FROM masm.read_log(%L)', :'path'), :n);
CALL bench('read_log, gzip', format('SELECT count(*) FROM masm.read_log(%L)', :'path' || '.gz'), :n, 'read_log');
CALL bench('read_log, LATIN1', format('SELECT count(*) FROM masm.read_log(%L, ''LATIN1'')', :'path'), :n, 'read_log');
CALL bench('read_log, record_start', format('SELECT count(*) FROM masm.read_log(%L, record_start => ''^\d'')', :'path'),
           :n, 'read_log');
CALL bench('records', 'SELECT count(*) FROM bytes, masm.records(content)', :n, 'read_log');

SET timezone = 'Europe/Paris';
CALL bench('a cast to timestamptz', 'SELECT max(line::timestamptz) FROM stamps', :n);
CALL bench('log_time, ISO 8601', 'SELECT max(masm.log_time(line)) FROM iso', :n, 'a cast to timestamptz');
CALL bench('log_time, syslog', 'SELECT max(masm.log_time(line)) FROM syslog', :n, 'log_time, ISO 8601');
CALL bench('log_time, access log', 'SELECT max(masm.log_time(line)) FROM access', :n, 'log_time, ISO 8601');
CALL bench('log_time, no time', 'SELECT max(masm.log_time(message)) FROM lines', :n, 'log_time, ISO 8601');
