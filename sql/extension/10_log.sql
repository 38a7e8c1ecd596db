-- Reading logs

CREATE FUNCTION masm.read_log(path text, encoding text DEFAULT 'UTF-8', record_start text DEFAULT NULL)
RETURNS TABLE (id bigint, line text)
AS 'MODULE_PATHNAME', 'masm_read_log' LANGUAGE c VOLATILE PARALLEL SAFE ROWS 100000;
COMMENT ON FUNCTION masm.read_log IS 'the records of a log file on the server, plain or gzip';

CREATE FUNCTION masm.records(content bytea, encoding text DEFAULT 'UTF-8', record_start text DEFAULT NULL)
RETURNS TABLE (id bigint, line text)
AS 'MODULE_PATHNAME', 'masm_records' LANGUAGE c STABLE PARALLEL SAFE ROWS 10000;
COMMENT ON FUNCTION masm.records IS 'the records of a log given as bytes, plain or gzip';

CREATE FUNCTION masm.log_time(line text, near timestamptz DEFAULT now(), date_order text DEFAULT NULL)
RETURNS timestamptz
AS 'MODULE_PATHNAME', 'masm_log_time' LANGUAGE c STABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION masm.log_time IS 'the time at which a line was written, or NULL';

