-- Putting rows into traces. matrix_agg and traces_agg share these functions, so a query that calls
-- both on the same arguments collects its rows once.

CREATE FUNCTION masm.collect(internal, "any", "any", text) RETURNS internal
    AS 'MODULE_PATHNAME', 'masm_collect' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 3;
CREATE FUNCTION masm.collect(internal, "any", "any", "any", text) RETURNS internal
    AS 'MODULE_PATHNAME', 'masm_collect' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 3;
CREATE FUNCTION masm.collect_combine(internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'masm_collect_combine' LANGUAGE C IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION masm.collect_serialize(internal) RETURNS bytea
    AS 'MODULE_PATHNAME', 'masm_collect_serialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION masm.collect_deserialize(bytea, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'masm_collect_deserialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

COMMENT ON FUNCTION masm.collect(internal, "any", "any", text) IS 'aggregate support';
COMMENT ON FUNCTION masm.collect(internal, "any", "any", "any", text) IS 'aggregate support';
COMMENT ON FUNCTION masm.collect_combine IS 'aggregate support';
COMMENT ON FUNCTION masm.collect_serialize IS 'aggregate support';
COMMENT ON FUNCTION masm.collect_deserialize IS 'aggregate support';

CREATE FUNCTION masm.trace_number(starts boolean) RETURNS bigint
    AS 'MODULE_PATHNAME', 'masm_trace_number' LANGUAGE C WINDOW IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION masm.trace_number IS 'numbers the traces of a log in which a marker starts each one';

