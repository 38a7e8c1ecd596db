-- Exact arithmetic on matrices, matched by event name.

CREATE FUNCTION masm.add(a masm.matrix, b masm.matrix) RETURNS masm.matrix
    AS 'MODULE_PATHNAME', 'masm_add' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
CREATE FUNCTION masm.subtract(a masm.matrix, b masm.matrix) RETURNS masm.matrix
    AS 'MODULE_PATHNAME', 'masm_subtract' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
CREATE FUNCTION masm.matrix_equal(a masm.matrix, b masm.matrix) RETURNS boolean
    AS 'MODULE_PATHNAME', 'masm_matrix_equal' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION masm.matrix_not_equal(a masm.matrix, b masm.matrix) RETURNS boolean
    AS 'MODULE_PATHNAME', 'masm_matrix_not_equal' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

COMMENT ON FUNCTION masm.add IS 'the matrix of the traces of both';
COMMENT ON FUNCTION masm.subtract IS 'the matrix of a without the traces of b';
COMMENT ON FUNCTION masm.matrix_equal IS 'implementation of the = operator';
COMMENT ON FUNCTION masm.matrix_not_equal IS 'implementation of the <> operator';

CREATE OPERATOR masm.+ (LEFTARG = masm.matrix, RIGHTARG = masm.matrix, FUNCTION = masm.add);
CREATE OPERATOR masm.- (LEFTARG = masm.matrix, RIGHTARG = masm.matrix, FUNCTION = masm.subtract);
CREATE OPERATOR masm.= (
    LEFTARG = masm.matrix, RIGHTARG = masm.matrix, FUNCTION = masm.matrix_equal,
    COMMUTATOR = OPERATOR(masm.=), RESTRICT = eqsel, JOIN = eqjoinsel
);
CREATE OPERATOR masm.<> (
    LEFTARG = masm.matrix, RIGHTARG = masm.matrix, FUNCTION = masm.matrix_not_equal,
    COMMUTATOR = OPERATOR(masm.<>), NEGATOR = OPERATOR(masm.=), RESTRICT = neqsel, JOIN = neqjoinsel
);

COMMENT ON OPERATOR masm.+ (masm.matrix, masm.matrix) IS 'add';
COMMENT ON OPERATOR masm.- (masm.matrix, masm.matrix) IS 'subtract';
COMMENT ON OPERATOR masm.= (masm.matrix, masm.matrix) IS 'equal';
COMMENT ON OPERATOR masm.<> (masm.matrix, masm.matrix) IS 'not equal';

CREATE FUNCTION masm.sum_matrix(masm.matrix, masm.matrix) RETURNS masm.matrix
    AS 'MODULE_PATHNAME', 'masm_sum_matrix' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION masm.sum_matrix IS 'aggregate support';

CREATE AGGREGATE masm.sum(matrix masm.matrix) (
    SFUNC = masm.sum_matrix, STYPE = masm.matrix, SSPACE = 4096, COMBINEFUNC = masm.sum_matrix,
    PARALLEL = SAFE
);
COMMENT ON AGGREGATE masm.sum(masm.matrix) IS 'the matrix of the traces of all';

