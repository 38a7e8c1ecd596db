-- From conversations to the components that take part in them.

CREATE FUNCTION masm.component_traces(
    query text, keys text[] DEFAULT NULL, labels text[] DEFAULT NULL,
    max_pause interval DEFAULT NULL, max_duration interval DEFAULT NULL)
RETURNS TABLE (component text, conversation bigint, events text[])
AS 'MODULE_PATHNAME', 'masm_component_traces' LANGUAGE c VOLATILE COST 100000 ROWS 10000;
COMMENT ON FUNCTION masm.component_traces IS 'the inputs and outputs of each component in each conversation';

CREATE FUNCTION masm.component_models(
    query text, keys text[] DEFAULT NULL, k int DEFAULT 2, labels text[] DEFAULT NULL,
    max_pause interval DEFAULT NULL, max_duration interval DEFAULT NULL)
RETURNS TABLE (component text, model masm.model)
LANGUAGE sql VOLATILE COST 100000 ROWS 10
BEGIN ATOMIC
    SELECT t.component, masm.ktails(masm.traces_agg(t.events), k)
    FROM masm.component_traces(query, keys, labels, max_pause, max_duration) t
    GROUP BY t.component
    ORDER BY t.component COLLATE "C";
END;
COMMENT ON FUNCTION masm.component_models IS 'an IOLTS for each component, generalised by k-Tail';

CREATE FUNCTION masm.clock_offsets(query text, keys text[] DEFAULT NULL, reference text DEFAULT NULL)
RETURNS TABLE (host text, ahead interval, uncertainty interval)
AS 'MODULE_PATHNAME', 'masm_clock_offsets' LANGUAGE c VOLATILE COST 100000 ROWS 10;
COMMENT ON FUNCTION masm.clock_offsets IS 'how far the clock of each host is ahead, judged by requests and responses';
