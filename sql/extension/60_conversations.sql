-- Finding the conversations of an interleaved log.
-- These functions run the caller's query, so they are VOLATILE and keep the caller's search_path.

CREATE FUNCTION masm.correlations(
    query text, keys text[] DEFAULT NULL, max_pause interval DEFAULT NULL, max_duration interval DEFAULT NULL,
    OUT rank int, OUT keys text[], OUT quality float8, OUT conversations bigint, OUT coverage float8,
    OUT median_size bigint, OUT largest_size bigint, OUT m1 float8, OUT m2 float8, OUT m3 float8, OUT m4 float8)
RETURNS SETOF record
AS 'MODULE_PATHNAME', 'masm_correlations' LANGUAGE c VOLATILE COST 100000 ROWS 5;
COMMENT ON FUNCTION masm.correlations IS 'ranked ways to group the events of a query into conversations';

CREATE FUNCTION masm.conversations(
    query text, keys text[] DEFAULT NULL, max_pause interval DEFAULT NULL, max_duration interval DEFAULT NULL)
RETURNS TABLE (id bigint, conversation bigint)
AS 'MODULE_PATHNAME', 'masm_conversations' LANGUAGE c VOLATILE COST 100000 ROWS 100000;
COMMENT ON FUNCTION masm.conversations IS 'the conversation of each event of a query';
