-- The model type, and its tables.

CREATE TYPE masm.model;

CREATE FUNCTION masm.model_in(cstring) RETURNS masm.model
    AS 'MODULE_PATHNAME', 'masm_model_in' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION masm.model_out(masm.model) RETURNS cstring
    AS 'MODULE_PATHNAME', 'masm_model_out' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION masm.model_recv(internal) RETURNS masm.model
    AS 'MODULE_PATHNAME', 'masm_model_recv' LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION masm.model_send(masm.model) RETURNS bytea
    AS 'MODULE_PATHNAME', 'masm_model_send' LANGUAGE C STABLE STRICT PARALLEL SAFE;

-- Preferred, so that a bare literal is a model where a function also has a twin for matrices.
CREATE TYPE masm.model (
    INPUT = masm.model_in, OUTPUT = masm.model_out,
    RECEIVE = masm.model_recv, SEND = masm.model_send,
    INTERNALLENGTH = VARIABLE, STORAGE = external, PREFERRED = true
);

COMMENT ON TYPE masm.model IS 'a state model: a Markov model, a prefix tree or an IOLTS';
COMMENT ON FUNCTION masm.model_in IS 'text input';
COMMENT ON FUNCTION masm.model_out IS 'text output';
COMMENT ON FUNCTION masm.model_recv IS 'binary input';
COMMENT ON FUNCTION masm.model_send IS 'binary output';

CREATE FUNCTION masm.to_model(matrix masm.matrix) RETURNS masm.model
    AS 'MODULE_PATHNAME', 'masm_matrix_to_model' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION masm.to_model IS 'the Markov model with a state for each event';

CREATE CAST (masm.matrix AS masm.model) WITH FUNCTION masm.to_model AS IMPLICIT;
COMMENT ON CAST (masm.matrix AS masm.model) IS 'the Markov model with a state for each event';

CREATE FUNCTION masm.prefix_tree(traces masm.traces) RETURNS masm.model
    AS 'MODULE_PATHNAME', 'masm_prefix_tree' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION masm.prefix_tree IS 'the model that accepts exactly these traces';

CREATE FUNCTION masm.ktails(traces masm.traces, k integer DEFAULT 2) RETURNS masm.model
    AS 'MODULE_PATHNAME', 'masm_ktails' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION masm.ktails IS 'the IOLTS in which states with the same next k events are one';

CREATE FUNCTION masm.states(model masm.model)
    RETURNS TABLE (state integer, name text, events text[], initial boolean, accepting boolean,
                   visits bigint, ends bigint)
    AS 'MODULE_PATHNAME', 'masm_states' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 ROWS 100;
COMMENT ON FUNCTION masm.states IS 'a row per state, with the events that enter it';

CREATE FUNCTION masm.edges(model masm.model)
    RETURNS TABLE (source integer, target integer, events text[], count bigint, probability float8,
                   mean interval, p50 interval, p95 interval)
    AS 'MODULE_PATHNAME', 'masm_edges' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 ROWS 500;
COMMENT ON FUNCTION masm.edges IS 'a row per edge, with the events that take it';
