-- Pictures of a system of components.

CREATE FUNCTION masm.system_to_dot(query text, max_components int DEFAULT 40, max_arrows int DEFAULT 100) RETURNS text
AS 'MODULE_PATHNAME', 'masm_system_to_dot' LANGUAGE c VOLATILE COST 100000;
COMMENT ON FUNCTION masm.system_to_dot IS 'which component talks to which, for Graphviz';

CREATE FUNCTION masm.system_to_mermaid(query text, max_components int DEFAULT 40, max_arrows int DEFAULT 100) RETURNS text
AS 'MODULE_PATHNAME', 'masm_system_to_mermaid' LANGUAGE c VOLATILE COST 100000;
COMMENT ON FUNCTION masm.system_to_mermaid IS 'which component talks to which, as a Mermaid flowchart';

CREATE FUNCTION masm.sequence_diagram(
    query text, conversation bigint, keys text[] DEFAULT NULL, labels text[] DEFAULT NULL,
    max_pause interval DEFAULT NULL, max_duration interval DEFAULT NULL, max_events int DEFAULT 200)
RETURNS text
AS 'MODULE_PATHNAME', 'masm_sequence_diagram' LANGUAGE c VOLATILE COST 100000;
COMMENT ON FUNCTION masm.sequence_diagram IS 'one conversation as a Mermaid sequence diagram';
