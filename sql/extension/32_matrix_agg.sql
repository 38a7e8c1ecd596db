-- Counting transitions.

CREATE FUNCTION masm.collected_matrix(internal) RETURNS masm.matrix
    AS 'MODULE_PATHNAME', 'masm_collected_matrix' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION masm.collected_matrix IS 'aggregate support';

CREATE AGGREGATE masm.matrix_agg(trace "any", "position" "any", event text) (
    SFUNC = masm.collect, STYPE = internal, SSPACE = 1024, FINALFUNC = masm.collected_matrix,
    COMBINEFUNC = masm.collect_combine,
    SERIALFUNC = masm.collect_serialize, DESERIALFUNC = masm.collect_deserialize,
    PARALLEL = SAFE
);
CREATE AGGREGATE masm.matrix_agg(trace "any", "position" "any", tiebreak "any", event text) (
    SFUNC = masm.collect, STYPE = internal, SSPACE = 1024, FINALFUNC = masm.collected_matrix,
    COMBINEFUNC = masm.collect_combine,
    SERIALFUNC = masm.collect_serialize, DESERIALFUNC = masm.collect_deserialize,
    PARALLEL = SAFE
);
COMMENT ON AGGREGATE masm.matrix_agg("any", "any", text) IS 'the matrix of rows in any order';
COMMENT ON AGGREGATE masm.matrix_agg("any", "any", "any", text) IS 'the matrix of rows whose positions may tie';

CREATE FUNCTION masm.sum_trace(masm.matrix, text[]) RETURNS masm.matrix
    AS 'MODULE_PATHNAME', 'masm_sum_trace' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION masm.sum_trace IS 'aggregate support';

CREATE AGGREGATE masm.matrix_agg(events text[]) (
    SFUNC = masm.sum_trace, STYPE = masm.matrix, SSPACE = 4096, COMBINEFUNC = masm.sum_matrix,
    PARALLEL = SAFE
);
COMMENT ON AGGREGATE masm.matrix_agg(text[]) IS 'the matrix of traces given one a row';

