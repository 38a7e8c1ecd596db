-- Lines to events.

CREATE TYPE masm.syntax;

CREATE FUNCTION masm.syntax_in(cstring) RETURNS masm.syntax
AS 'MODULE_PATHNAME', 'masm_syntax_in' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION masm.syntax_in IS 'text input';

CREATE FUNCTION masm.syntax_out(masm.syntax) RETURNS cstring
AS 'MODULE_PATHNAME', 'masm_syntax_out' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION masm.syntax_out IS 'text output';

CREATE FUNCTION masm.syntax_recv(internal) RETURNS masm.syntax
AS 'MODULE_PATHNAME', 'masm_syntax_recv' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION masm.syntax_recv IS 'binary input';

CREATE FUNCTION masm.syntax_send(masm.syntax) RETURNS bytea
AS 'MODULE_PATHNAME', 'masm_syntax_send' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION masm.syntax_send IS 'binary output';

CREATE TYPE masm.syntax (
    INPUT = masm.syntax_in, OUTPUT = masm.syntax_out,
    RECEIVE = masm.syntax_recv, SEND = masm.syntax_send,
    INTERNALLENGTH = VARIABLE, STORAGE = external
);
COMMENT ON TYPE masm.syntax IS 'a tree of literals and patterns that names the event of a log line';

CREATE FUNCTION masm.syntax_agg_step(internal, text, text) RETURNS internal
AS 'MODULE_PATHNAME', 'masm_syntax_agg_step' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION masm.syntax_agg_step IS 'aggregate support';

CREATE FUNCTION masm.syntax_agg_final(internal) RETURNS masm.syntax
AS 'MODULE_PATHNAME', 'masm_syntax_agg_final' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION masm.syntax_agg_final IS 'aggregate support';

CREATE AGGREGATE masm.syntax_agg(event text, pattern text) (
    STYPE = internal, SFUNC = masm.syntax_agg_step, FINALFUNC = masm.syntax_agg_final,
    PARALLEL = SAFE
);
COMMENT ON AGGREGATE masm.syntax_agg(text, text) IS
    'a syntax from rules; ORDER BY in the call sets their priority';

CREATE FUNCTION masm.event(syntax masm.syntax, line text) RETURNS text
AS 'MODULE_PATHNAME', 'masm_event' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION masm.event IS 'the event of a line, or NULL if nothing matches';

CREATE FUNCTION masm.parse(syntax masm.syntax, line text, OUT event text, OUT fields jsonb)
AS 'MODULE_PATHNAME', 'masm_parse' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION masm.parse IS 'the event and the fields of a line';

CREATE FUNCTION masm.explain(syntax masm.syntax, line text)
RETURNS TABLE (step int, depth int, node text, pattern text, "position" int, matched bool, text text)
AS 'MODULE_PATHNAME', 'masm_explain' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100 ROWS 20;
COMMENT ON FUNCTION masm.explain IS 'each node that is tried on a line, and whether it matches';

CREATE FUNCTION masm.templates(syntax masm.syntax)
RETURNS TABLE (priority int, event text, pattern text, count bigint, sample text)
AS 'MODULE_PATHNAME', 'masm_templates' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100 ROWS 100;
COMMENT ON FUNCTION masm.templates IS 'the events of a syntax, as rules in order of priority';
