-- Learning a syntax from the lines themselves.

CREATE FUNCTION masm.learn_syntax_step(internal, text) RETURNS internal
AS 'MODULE_PATHNAME', 'masm_learn_syntax_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION masm.learn_syntax_step(internal, text) IS 'aggregate support';

CREATE FUNCTION masm.learn_syntax_step(internal, text, masm.syntax) RETURNS internal
AS 'MODULE_PATHNAME', 'masm_learn_syntax_step' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 20;
COMMENT ON FUNCTION masm.learn_syntax_step(internal, text, masm.syntax) IS 'aggregate support';

CREATE FUNCTION masm.learn_syntax_combine(internal, internal) RETURNS internal
AS 'MODULE_PATHNAME', 'masm_learn_syntax_combine' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION masm.learn_syntax_combine(internal, internal) IS 'aggregate support';

CREATE FUNCTION masm.learn_syntax_serialize(internal) RETURNS bytea
AS 'MODULE_PATHNAME', 'masm_learn_syntax_serialize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION masm.learn_syntax_serialize(internal) IS 'aggregate support';

CREATE FUNCTION masm.learn_syntax_deserialize(bytea, internal) RETURNS internal
AS 'MODULE_PATHNAME', 'masm_learn_syntax_deserialize' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION masm.learn_syntax_deserialize(bytea, internal) IS 'aggregate support';

CREATE FUNCTION masm.learn_syntax_final(internal) RETURNS masm.syntax
AS 'MODULE_PATHNAME', 'masm_learn_syntax_final' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION masm.learn_syntax_final(internal) IS 'aggregate support';

CREATE AGGREGATE masm.learn_syntax(line text) (
    STYPE = internal, SFUNC = masm.learn_syntax_step, FINALFUNC = masm.learn_syntax_final,
    COMBINEFUNC = masm.learn_syntax_combine, SERIALFUNC = masm.learn_syntax_serialize,
    DESERIALFUNC = masm.learn_syntax_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE masm.learn_syntax(text) IS
    'a syntax mined from the lines';

CREATE AGGREGATE masm.learn_syntax(line text, base masm.syntax) (
    STYPE = internal, SFUNC = masm.learn_syntax_step, FINALFUNC = masm.learn_syntax_final,
    COMBINEFUNC = masm.learn_syntax_combine, SERIALFUNC = masm.learn_syntax_serialize,
    DESERIALFUNC = masm.learn_syntax_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE masm.learn_syntax(text, masm.syntax) IS
    'the base, followed by a syntax mined from the lines that it does not match';
