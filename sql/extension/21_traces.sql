-- The traces type.

CREATE TYPE masm.traces;

CREATE FUNCTION masm.traces_in(cstring) RETURNS masm.traces
    AS 'MODULE_PATHNAME', 'masm_traces_in' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION masm.traces_out(masm.traces) RETURNS cstring
    AS 'MODULE_PATHNAME', 'masm_traces_out' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION masm.traces_recv(internal) RETURNS masm.traces
    AS 'MODULE_PATHNAME', 'masm_traces_recv' LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION masm.traces_send(masm.traces) RETURNS bytea
    AS 'MODULE_PATHNAME', 'masm_traces_send' LANGUAGE C STABLE STRICT PARALLEL SAFE;

CREATE TYPE masm.traces (
    INPUT = masm.traces_in, OUTPUT = masm.traces_out,
    RECEIVE = masm.traces_recv, SEND = masm.traces_send,
    INTERNALLENGTH = VARIABLE, STORAGE = external
);

COMMENT ON TYPE masm.traces IS 'the distinct traces of a log, with how often each occurs';
COMMENT ON FUNCTION masm.traces_in IS 'text input';
COMMENT ON FUNCTION masm.traces_out IS 'text output';
COMMENT ON FUNCTION masm.traces_recv IS 'binary input';
COMMENT ON FUNCTION masm.traces_send IS 'binary output';

CREATE FUNCTION masm.variants(traces masm.traces) RETURNS TABLE (events text[], count bigint)
    AS 'MODULE_PATHNAME', 'masm_variants' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION masm.variants IS 'each distinct trace, and how often it occurs';

-- From rows.

CREATE FUNCTION masm.collected_traces(internal) RETURNS masm.traces
    AS 'MODULE_PATHNAME', 'masm_collected_traces' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION masm.collected_traces IS 'aggregate support';

CREATE AGGREGATE masm.traces_agg(trace "any", "position" "any", event text) (
    SFUNC = masm.collect, STYPE = internal, SSPACE = 1024, FINALFUNC = masm.collected_traces,
    COMBINEFUNC = masm.collect_combine,
    SERIALFUNC = masm.collect_serialize, DESERIALFUNC = masm.collect_deserialize,
    PARALLEL = SAFE
);
CREATE AGGREGATE masm.traces_agg(trace "any", "position" "any", tiebreak "any", event text) (
    SFUNC = masm.collect, STYPE = internal, SSPACE = 1024, FINALFUNC = masm.collected_traces,
    COMBINEFUNC = masm.collect_combine,
    SERIALFUNC = masm.collect_serialize, DESERIALFUNC = masm.collect_deserialize,
    PARALLEL = SAFE
);
COMMENT ON AGGREGATE masm.traces_agg("any", "any", text) IS 'the traces in rows of any order';
COMMENT ON AGGREGATE masm.traces_agg("any", "any", "any", text) IS 'the traces in rows whose positions may tie';

-- From whole traces.

CREATE FUNCTION masm.gather_trace(internal, text[]) RETURNS internal
    AS 'MODULE_PATHNAME', 'masm_gather_trace' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20;
CREATE FUNCTION masm.gather_combine(internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'masm_gather_combine' LANGUAGE C IMMUTABLE PARALLEL SAFE;
CREATE FUNCTION masm.gather_serialize(internal) RETURNS bytea
    AS 'MODULE_PATHNAME', 'masm_gathered_traces' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION masm.gather_deserialize(bytea, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'masm_gather_deserialize' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION masm.gathered_traces(internal) RETURNS masm.traces
    AS 'MODULE_PATHNAME', 'masm_gathered_traces' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

COMMENT ON FUNCTION masm.gather_trace IS 'aggregate support';
COMMENT ON FUNCTION masm.gather_combine IS 'aggregate support';
COMMENT ON FUNCTION masm.gather_serialize IS 'aggregate support';
COMMENT ON FUNCTION masm.gather_deserialize IS 'aggregate support';
COMMENT ON FUNCTION masm.gathered_traces IS 'aggregate support';

CREATE AGGREGATE masm.traces_agg(events text[]) (
    SFUNC = masm.gather_trace, STYPE = internal, SSPACE = 2048, FINALFUNC = masm.gathered_traces,
    COMBINEFUNC = masm.gather_combine,
    SERIALFUNC = masm.gather_serialize, DESERIALFUNC = masm.gather_deserialize,
    PARALLEL = SAFE
);
COMMENT ON AGGREGATE masm.traces_agg(text[]) IS 'the traces given one a row';

