-- Grouping changes into findings.

CREATE TYPE masm.finding AS (
    rank integer, source text, target text, change text, q_value float8, effect float8,
    traces bigint, examples text[], explanation text, related text[]
);
COMMENT ON TYPE masm.finding IS 'changes that occur together, with example traces';

CREATE FUNCTION masm.findings_step(internal, masm.matrix, masm.matrix, float8, integer,
                                   boolean, text, interval, text[]) RETURNS internal
    AS 'MODULE_PATHNAME', 'masm_findings_step' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20;
CREATE FUNCTION masm.findings_final(internal) RETURNS masm.finding[]
    AS 'MODULE_PATHNAME', 'masm_findings_final' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION masm.findings_step IS 'aggregate support';
COMMENT ON FUNCTION masm.findings_final IS 'aggregate support';

CREATE AGGREGATE masm.findings_agg(before masm.matrix, after masm.matrix, max_q float8, examples integer,
                                   is_after boolean, trace text, duration interval, events text[]) (
    SFUNC = masm.findings_step, STYPE = internal, FINALFUNC = masm.findings_final, PARALLEL = SAFE
);
COMMENT ON AGGREGATE masm.findings_agg(masm.matrix, masm.matrix, float8, integer, boolean, text, interval, text[])
    IS 'groups the changes between two matrices by the traces that show them';
