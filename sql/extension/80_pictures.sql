-- A model as a picture, and as JSON.

CREATE FUNCTION masm.to_dot(model masm.model, max_states integer DEFAULT NULL, max_edges integer DEFAULT NULL,
                            inside integer DEFAULT NULL, durations boolean DEFAULT false,
                            prune boolean DEFAULT true) RETURNS text
    AS 'MODULE_PATHNAME', 'masm_to_dot' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION masm.to_dot IS 'a picture of a model, for Graphviz';

CREATE FUNCTION masm.to_mermaid(model masm.model, max_states integer DEFAULT NULL, max_edges integer DEFAULT NULL,
                                inside integer DEFAULT NULL, durations boolean DEFAULT false,
                                prune boolean DEFAULT true) RETURNS text
    AS 'MODULE_PATHNAME', 'masm_to_mermaid' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION masm.to_mermaid IS 'a picture of a model, as a Mermaid flowchart';

CREATE FUNCTION masm.to_json(model masm.model) RETURNS jsonb
    AS 'MODULE_PATHNAME', 'masm_to_json' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION masm.to_json IS 'a model''s states and edges, as one document';
