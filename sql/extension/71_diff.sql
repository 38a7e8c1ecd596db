-- Comparing two periods.

CREATE FUNCTION masm.diff(before masm.matrix, after masm.matrix, max_q float8 DEFAULT 0.05)
    RETURNS TABLE (rank integer, source text, target text, change text, q_value float8, effect float8,
                   count_before bigint, count_after bigint,
                   probability_before float8, probability_after float8,
                   traces_before bigint, traces_after bigint,
                   p50_before interval, p50_after interval, explanation text)
    AS 'MODULE_PATHNAME', 'masm_diff' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000 ROWS 20;
COMMENT ON FUNCTION masm.diff IS 'the transitions that changed by more than chance, the most important first';

CREATE FUNCTION masm.drift(before masm.matrix, after masm.matrix) RETURNS float8
    AS 'MODULE_PATHNAME', 'masm_drift' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION masm.drift IS 'how far two matrices are apart, from 0 to 1';
