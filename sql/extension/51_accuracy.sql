-- Measuring how well a model tells valid traces from invalid ones.

CREATE FUNCTION masm.negatives(traces masm.traces, count int, seed bigint DEFAULT 0) RETURNS masm.traces
AS 'MODULE_PATHNAME', 'masm_negatives' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION masm.negatives IS 'mutants of the traces, none of them one of the traces';

CREATE FUNCTION masm.evaluate(
    model masm.model, valid masm.traces, invalid masm.traces,
    OUT recall float8, OUT specificity float8, OUT "precision" float8, OUT f_measure float8)
AS 'MODULE_PATHNAME', 'masm_evaluate' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION masm.evaluate IS 'how well a model accepts the valid traces and rejects the invalid ones';

CREATE FUNCTION masm.cross_validate(
    traces masm.traces, folds int DEFAULT 5, method text DEFAULT 'phases', seed bigint DEFAULT 0,
    conciseness_weight float8 DEFAULT 0.5, accuracy_weight float8 DEFAULT 0.5)
RETURNS TABLE (fold int, step int, states int, compression float8, recall float8, specificity float8,
               "precision" float8, f_measure float8, knee bool)
AS 'MODULE_PATHNAME', 'masm_cross_validate' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100000 ROWS 500;
COMMENT ON FUNCTION masm.cross_validate IS 'held-out accuracy, for each fold and model size';

CREATE FUNCTION masm.accuracy_curve(
    traces masm.traces, folds int DEFAULT 5, method text DEFAULT 'phases', seed bigint DEFAULT 0,
    conciseness_weight float8 DEFAULT 0.5, accuracy_weight float8 DEFAULT 0.5)
RETURNS TABLE (states int, compression float8, recall float8, specificity float8,
               "precision" float8, f_measure float8, knee bool)
AS 'MODULE_PATHNAME', 'masm_accuracy_curve' LANGUAGE c IMMUTABLE PARALLEL SAFE COST 100000 ROWS 100;
COMMENT ON FUNCTION masm.accuracy_curve IS 'held-out accuracy for each model size, as the mean of the folds';
