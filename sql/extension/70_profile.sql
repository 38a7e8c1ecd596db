-- The profile type: what normal traces obey, and how a trace breaks it.

CREATE TYPE masm.profile;

CREATE FUNCTION masm.profile_in(cstring) RETURNS masm.profile
    AS 'MODULE_PATHNAME', 'masm_profile_in' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION masm.profile_out(masm.profile) RETURNS cstring
    AS 'MODULE_PATHNAME', 'masm_profile_out' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION masm.profile_recv(internal) RETURNS masm.profile
    AS 'MODULE_PATHNAME', 'masm_profile_recv' LANGUAGE C STABLE STRICT PARALLEL SAFE;
CREATE FUNCTION masm.profile_send(masm.profile) RETURNS bytea
    AS 'MODULE_PATHNAME', 'masm_profile_send' LANGUAGE C STABLE STRICT PARALLEL SAFE;

CREATE TYPE masm.profile (
    INPUT = masm.profile_in, OUTPUT = masm.profile_out,
    RECEIVE = masm.profile_recv, SEND = masm.profile_send,
    INTERNALLENGTH = VARIABLE, STORAGE = external
);

COMMENT ON TYPE masm.profile IS 'rules that normal traces obey';
COMMENT ON FUNCTION masm.profile_in IS 'text input';
COMMENT ON FUNCTION masm.profile_out IS 'text output';
COMMENT ON FUNCTION masm.profile_recv IS 'binary input';
COMMENT ON FUNCTION masm.profile_send IS 'binary output';

CREATE FUNCTION masm.profile(traces masm.traces, anomalous_share float8) RETURNS masm.profile
    AS 'MODULE_PATHNAME', 'masm_profile' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION masm.profile IS 'learns what is normal from traces of which a given share is not';

CREATE FUNCTION masm.invariants(profile masm.profile)
    RETURNS TABLE (rule text, event text, bound integer, others text[], support bigint,
                   exceptions bigint, description text)
    AS 'MODULE_PATHNAME', 'masm_invariants' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE ROWS 100;
COMMENT ON FUNCTION masm.invariants IS 'a row per rule of a profile';

CREATE FUNCTION masm.is_anomalous(profile masm.profile, events text[]) RETURNS boolean
    AS 'MODULE_PATHNAME', 'masm_is_anomalous' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION masm.is_anomalous IS 'whether a trace breaks any rule of a profile';

CREATE FUNCTION masm.anomalies(profile masm.profile, events text[])
    RETURNS TABLE (rule text, "position" integer, event text, explanation text)
    AS 'MODULE_PATHNAME', 'masm_anomalies' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20 ROWS 1;
COMMENT ON FUNCTION masm.anomalies IS 'a row per rule that a trace breaks';
