\echo Use "CREATE EXTENSION masm" to load this file. \quit

CREATE SCHEMA masm;
COMMENT ON SCHEMA masm IS 'state models from stored logs';
GRANT USAGE ON SCHEMA masm TO PUBLIC;

