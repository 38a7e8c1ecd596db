-- A diff as a picture.

CREATE FUNCTION masm.diff_to_dot(before masm.matrix, after masm.matrix, max_q float8 DEFAULT 0.05,
                                 max_states integer DEFAULT 24, max_edges integer DEFAULT 48) RETURNS text
    AS 'MODULE_PATHNAME', 'masm_diff_to_dot' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION masm.diff_to_dot IS 'a picture of the changes between two matrices, for Graphviz';
