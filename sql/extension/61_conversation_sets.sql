-- Algorithm 1 of "Reverse Engineering Models of Concurrent Communicating Systems From Event Logs".

CREATE FUNCTION masm.conversation_sets(
    query text, weights float8[] DEFAULT NULL, min_quality float8 DEFAULT 0, stop_quality float8 DEFAULT NULL,
    keys text[] DEFAULT NULL, max_pause interval DEFAULT NULL, max_duration interval DEFAULT NULL,
    pattern text DEFAULT 'chained', request_first boolean DEFAULT NULL,
    metrics regproc[] DEFAULT NULL, invariants regproc[] DEFAULT NULL, max_steps bigint DEFAULT 20000000)
RETURNS TABLE (rank int, quality float8, id bigint, conversation bigint, correlation_set jsonb)
AS 'MODULE_PATHNAME', 'masm_conversation_sets' LANGUAGE c VOLATILE COST 100000 ROWS 1000;
COMMENT ON FUNCTION masm.conversation_sets IS 'every set of conversations that meets the invariants, ranked by quality';
