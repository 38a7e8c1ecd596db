-- Holding a trace against a model. The twins for a matrix spare each row a cast.

CREATE FUNCTION masm.accepts(model masm.model, events text[]) RETURNS boolean
    AS 'MODULE_PATHNAME', 'masm_accepts' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
CREATE FUNCTION masm.accepts(model masm.matrix, events text[]) RETURNS boolean
    AS 'MODULE_PATHNAME', 'masm_matrix_accepts' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION masm.accepts(masm.model, text[]) IS 'whether the whole trace, its end included, is a path';
COMMENT ON FUNCTION masm.accepts(masm.matrix, text[]) IS 'whether the whole trace, its end included, is a path';

CREATE FUNCTION masm.surprisal(model masm.model, events text[]) RETURNS float8
    AS 'MODULE_PATHNAME', 'masm_surprisal' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
CREATE FUNCTION masm.surprisal(model masm.matrix, events text[]) RETURNS float8
    AS 'MODULE_PATHNAME', 'masm_matrix_surprisal' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION masm.surprisal(masm.model, text[]) IS 'how unlikely a trace is, in mean bits an event';
COMMENT ON FUNCTION masm.surprisal(masm.matrix, text[]) IS 'how unlikely a trace is, in mean bits an event';

CREATE FUNCTION masm.replay(model masm.model, events text[])
    RETURNS TABLE ("position" integer, event text, state integer, name text, probability float8,
                   allowed boolean, expected text[])
    AS 'MODULE_PATHNAME', 'masm_replay' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 ROWS 20;
CREATE FUNCTION masm.replay(model masm.matrix, events text[])
    RETURNS TABLE ("position" integer, event text, state integer, name text, probability float8,
                   allowed boolean, expected text[])
    AS 'MODULE_PATHNAME', 'masm_matrix_replay' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100 ROWS 20;
COMMENT ON FUNCTION masm.replay(masm.model, text[]) IS 'a row per event of a trace: where it led, or what was expected';
COMMENT ON FUNCTION masm.replay(masm.matrix, text[]) IS 'a row per event of a trace: where it led, or what was expected';
