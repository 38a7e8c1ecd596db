-- Compression: from a matrix to a model of the size that the user wants.

CREATE FUNCTION masm.compress(
    matrix masm.matrix, method text DEFAULT 'phases', max_states int DEFAULT NULL,
    min_accuracy float8 DEFAULT NULL, traces masm.traces DEFAULT NULL, seed bigint DEFAULT 0,
    models text DEFAULT 'auto', conciseness_weight float8 DEFAULT 0.5, accuracy_weight float8 DEFAULT 0.5)
RETURNS TABLE (step int, states int, compression float8, recall float8, specificity float8,
               "precision" float8, f_measure float8, knee bool, model masm.model,
               change text, reason text, stopped_by text)
AS 'MODULE_PATHNAME', 'masm_compress' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100000 ROWS 100;
COMMENT ON FUNCTION masm.compress IS 'merges states step by step, and measures each model''s accuracy';

CREATE FUNCTION masm.fit(
    matrix masm.matrix, method text DEFAULT 'phases', max_states int DEFAULT NULL,
    min_accuracy float8 DEFAULT NULL, traces masm.traces DEFAULT NULL, seed bigint DEFAULT 0,
    models text DEFAULT 'auto', conciseness_weight float8 DEFAULT 0.5, accuracy_weight float8 DEFAULT 0.5)
RETURNS masm.model
AS 'MODULE_PATHNAME', 'masm_fit' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION masm.fit IS 'the model at which compress would stop; with no limit, one state a phase or the best knee';
