-- A picture of what compression costs in accuracy.

CREATE FUNCTION masm.accuracy_chart(
    traces masm.traces, folds int DEFAULT 5, method text DEFAULT 'phases', seed bigint DEFAULT 0,
    conciseness_weight float8 DEFAULT 0.5, accuracy_weight float8 DEFAULT 0.5)
RETURNS text
AS 'MODULE_PATHNAME', 'masm_accuracy_chart' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100000;
COMMENT ON FUNCTION masm.accuracy_chart IS 'an SVG chart of held-out accuracy against compression, with its knees';
