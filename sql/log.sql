SELECT * FROM masm.records(E'started\nfailed\n  at main\nstopped');

-- Refusals
SELECT * FROM masm.records('\xfffe6100');
SELECT * FROM masm.records('\x61000a00', 'LATIN1');
SELECT * FROM masm.records('\x0061000a');
SELECT * FROM masm.records('\xfffe000061000000');
SELECT * FROM masm.records('a', 'Klingon');
SELECT * FROM masm.records('a', 'LATIN1//IGNORE');
SELECT * FROM masm.records('a', NULL);
SELECT * FROM masm.records('a', record_start => '(');
SELECT * FROM masm.records('\x1f8b0800000000000003');
SELECT * FROM masm.records('\x28b52ffd0000');
SELECT * FROM masm.read_log('no such file');
SELECT * FROM masm.read_log('base');
SELECT masm.log_time('a', near => 'infinity');
SELECT masm.log_time('a', date_order => 'DYM');

BEGIN;
CREATE ROLE regress_masm_guest;
SET ROLE regress_masm_guest;
SELECT * FROM masm.read_log('PG_VERSION');
ROLLBACK;
