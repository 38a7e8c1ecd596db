-- What tracking needs from C: stored traces, and the trigger that queues rows.

CREATE TYPE masm.steps;

CREATE FUNCTION masm.steps_in(cstring) RETURNS masm.steps
    AS 'MODULE_PATHNAME', 'masm_steps_in' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION masm.steps_out(masm.steps) RETURNS cstring
    AS 'MODULE_PATHNAME', 'masm_steps_out' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION masm.steps_recv(internal) RETURNS masm.steps
    AS 'MODULE_PATHNAME', 'masm_steps_recv' LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION masm.steps_send(masm.steps) RETURNS bytea
    AS 'MODULE_PATHNAME', 'masm_steps_send' LANGUAGE C STABLE STRICT PARALLEL SAFE;

CREATE TYPE masm.steps (
    INPUT = masm.steps_in, OUTPUT = masm.steps_out,
    RECEIVE = masm.steps_recv, SEND = masm.steps_send,
    INTERNALLENGTH = VARIABLE, STORAGE = external
);

COMMENT ON TYPE masm.steps IS 'internal: the events of one trace, with their times and ids';
COMMENT ON FUNCTION masm.steps_in IS 'text input';
COMMENT ON FUNCTION masm.steps_out IS 'text output';
COMMENT ON FUNCTION masm.steps_recv IS 'binary input';
COMMENT ON FUNCTION masm.steps_send IS 'binary output';

CREATE FUNCTION masm._steps_rows(masm.steps) RETURNS TABLE (at timestamptz, id bigint, text_id text, event text)
    AS 'MODULE_PATHNAME', 'masm_steps_rows' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE ROWS 100;
COMMENT ON FUNCTION masm._steps_rows IS 'internal: a row per step';

CREATE FUNCTION masm._steps_events(masm.steps) RETURNS text[]
    AS 'MODULE_PATHNAME', 'masm_steps_events' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION masm._steps_events IS 'internal: the events of a stored trace';

CREATE FUNCTION masm.count_steps(internal, masm.steps) RETURNS internal
    AS 'MODULE_PATHNAME', 'masm_count_steps' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 100;
CREATE FUNCTION masm.counted_steps(internal) RETURNS masm.matrix
    AS 'MODULE_PATHNAME', 'masm_counted_steps' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE AGGREGATE masm._steps_matrix(masm.steps) (
    SFUNC = masm.count_steps, STYPE = internal, SSPACE = 4096, FINALFUNC = masm.counted_steps, PARALLEL = SAFE
);
COMMENT ON FUNCTION masm.count_steps IS 'aggregate support';
COMMENT ON FUNCTION masm.counted_steps IS 'aggregate support';
COMMENT ON AGGREGATE masm._steps_matrix(masm.steps) IS 'internal: the matrix of stored traces';

-- Each batch has one more row, with a NULL key, that counts the skipped rows. No rows: the end.
CREATE FUNCTION masm._read_batch(changes refcursor)
    RETURNS TABLE (key text, added masm.steps, removed masm.steps, first_at timestamptz, last_at timestamptz,
                   skipped bigint)
    AS 'MODULE_PATHNAME', 'masm_read_batch' LANGUAGE C VOLATILE STRICT;
COMMENT ON FUNCTION masm._read_batch IS 'internal: the next changed rows, by key';

-- A row is a new trace, or else has `gone`: a position in `stored`. `growth` is in events.
CREATE FUNCTION masm._recut(stored masm.steps[], added masm.steps, removed masm.steps, idle_microseconds bigint,
                           starts text, closed_before timestamptz)
    RETURNS TABLE (gone integer, growth bigint, late bigint, first_at timestamptz, last_at timestamptz,
                   steps masm.steps)
    AS 'MODULE_PATHNAME', 'masm_recut' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 100 ROWS 2;
COMMENT ON FUNCTION masm._recut IS 'internal: how changed rows change the traces of a key';

CREATE FUNCTION masm._enqueue() RETURNS trigger AS 'MODULE_PATHNAME', 'masm_enqueue' LANGUAGE C;
COMMENT ON FUNCTION masm._enqueue IS 'internal: the trigger that queues new rows';

