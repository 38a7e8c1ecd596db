-- The matrix type.

CREATE TYPE masm.matrix;

CREATE FUNCTION masm.matrix_in(cstring) RETURNS masm.matrix
    AS 'MODULE_PATHNAME', 'masm_matrix_in' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION masm.matrix_out(masm.matrix) RETURNS cstring
    AS 'MODULE_PATHNAME', 'masm_matrix_out' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION masm.matrix_recv(internal) RETURNS masm.matrix
    AS 'MODULE_PATHNAME', 'masm_matrix_recv' LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION masm.matrix_send(masm.matrix) RETURNS bytea
    AS 'MODULE_PATHNAME', 'masm_matrix_send' LANGUAGE C STABLE STRICT PARALLEL SAFE;

CREATE TYPE masm.matrix (
    INPUT = masm.matrix_in, OUTPUT = masm.matrix_out,
    RECEIVE = masm.matrix_recv, SEND = masm.matrix_send,
    INTERNALLENGTH = VARIABLE, STORAGE = external
);

COMMENT ON TYPE masm.matrix IS 'how often each event follows each other one';
COMMENT ON FUNCTION masm.matrix_in IS 'text input';
COMMENT ON FUNCTION masm.matrix_out IS 'text output';
COMMENT ON FUNCTION masm.matrix_recv IS 'binary input';
COMMENT ON FUNCTION masm.matrix_send IS 'binary output';

CREATE FUNCTION masm.transitions(matrix masm.matrix)
    RETURNS TABLE (source text, target text, count bigint, probability float8, traces bigint,
                   mean interval, p50 interval, p95 interval, squares bigint)
    AS 'MODULE_PATHNAME', 'masm_transitions' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION masm.transitions IS 'a row per transition; NULL is the start or the end of a trace';

CREATE FUNCTION masm.summary(matrix masm.matrix, OUT traces bigint, OUT events bigint,
                             OUT event_types integer, OUT transitions integer, OUT skipped bigint)
    AS 'MODULE_PATHNAME', 'masm_summary' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION masm.summary IS 'the size of what a matrix has counted';

CREATE FUNCTION masm.to_matrix(traces masm.traces) RETURNS masm.matrix
    AS 'MODULE_PATHNAME', 'masm_traces_to_matrix' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION masm.to_matrix IS 'counts the transitions of traces';

CREATE CAST (masm.traces AS masm.matrix) WITH FUNCTION masm.to_matrix AS ASSIGNMENT;
COMMENT ON CAST (masm.traces AS masm.matrix) IS 'counts the transitions of traces';

