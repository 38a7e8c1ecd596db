-- Questions about a model as a Markov chain.

CREATE FUNCTION masm.reach(model masm.model, VARIADIC events text[])
    RETURNS TABLE (state integer, name text, probability float8)
    AS 'MODULE_PATHNAME', 'masm_reach' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000 ROWS 100;
COMMENT ON FUNCTION masm.reach IS 'from each state, the chance of meeting any of the events before the end';

CREATE FUNCTION masm.steps_to_end(model masm.model)
    RETURNS TABLE (state integer, name text, steps float8)
    AS 'MODULE_PATHNAME', 'masm_steps_to_end' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000 ROWS 100;
COMMENT ON FUNCTION masm.steps_to_end IS 'from each state, the expected number of edges to the end';

CREATE FUNCTION masm.likeliest_paths(model masm.model, count integer DEFAULT 10)
    RETURNS TABLE (rank integer, probability float8, bits float8, path text[], states integer[])
    AS 'MODULE_PATHNAME', 'masm_likeliest_paths' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000 ROWS 10;
COMMENT ON FUNCTION masm.likeliest_paths IS 'the likeliest paths from the start to an end';
