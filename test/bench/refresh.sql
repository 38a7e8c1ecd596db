-- Tracking: the first build, refreshes on small and large tables, reading, and what writers pay.

SELECT scaled(10000000) AS n \gset

-- Rows `first` to `last` of a log that has `per_year` rows a year: 50 traces of `length` events at a time.
CREATE FUNCTION log_rows(first bigint, last bigint, length int DEFAULT 200, per_year bigint DEFAULT :n)
RETURNS TABLE (id bigint, job bigint, at timestamptz, step text) LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT i, i / (50 * length) * 50 + i % 50,
           timestamptz '2020-01-01' + (i + draw(2, i, 40)) * (interval '8760 hours' / per_year),
           'event number ' || (i / 50 % length / 8 + draw(1, i, 3))
    FROM generate_series(first, last) i;
END;

CREATE PROCEDURE track(source regclass, trace text DEFAULT 'job') LANGUAGE sql AS $$
    SELECT masm.untrack(name) FROM masm.status WHERE name = track.source::text;
    SELECT masm.track(source::text, source, id => 'id', trace => trace, event => 'step', at => 'at', idle => '2 days');
$$;

CREATE PROCEDURE append(source regclass, count int) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('INSERT INTO %1$s SELECT r.* FROM (SELECT max(id) FROM %1$s) m, log_rows(max + 1, max + $1) r', source)
    USING count;
END $$;

CREATE TABLE large AS SELECT * FROM log_rows(0, :n - 1);
CREATE TABLE small AS SELECT * FROM log_rows(0, :n / 100 - 1);
CREATE TABLE short AS SELECT * FROM log_rows(0, :n / 10 - 1, length => 10);
CREATE TABLE one_key AS SELECT * FROM log_rows(0, :n / 10 - 1);
ALTER TABLE large ADD PRIMARY KEY (id);
ALTER TABLE small ADD PRIMARY KEY (id);
VACUUM ANALYZE;
CHECKPOINT;

CALL bench('matrix_agg', 'SELECT masm.matrix_agg(job, at, id, step) FROM large', :n, runs => 2);
CALL bench('first build', $$SELECT masm.refresh('large')$$, :n, 'matrix_agg', runs => 2, before => $$CALL track('large')$$);
CALL bench('first build, a hundredth of the rows', $$SELECT masm.refresh('small')$$, :n / 100, 'first build',
           before => $$CALL track('small')$$);
CALL bench('first build, traces of 10 events', $$SELECT masm.refresh('short')$$, :n / 10, 'first build', runs => 1,
           before => $$CALL track('short')$$);
CALL bench('first build, one trace', $$SELECT masm.refresh('one_key')$$, :n / 10, 'first build', runs => 1,
           before => $$CALL track('one_key', trace => '1')$$);
VACUUM ANALYZE;

CALL bench('matrix_of the year', $$SELECT masm.matrix_of('large')$$, versus => 'matrix_agg');
CALL bench('matrix_of most of the year, odd bounds', $$SELECT masm.matrix_of('large', '(2020-01-09 10:11, 2020-12-20 17:45]')$$,
           versus => 'matrix_agg');
CALL bench('matrix_of an hour', $$SELECT masm.matrix_of('large', '[2020-06-01 10:30, 2020-06-01 11:30)')$$);
CALL bench('traces_of a month', $$SELECT count(*) FROM masm.traces_of('large', '[2020-06-01, 2020-07-01)')$$, :n / 12);
CALL bench('status', 'TABLE masm.status');

CALL bench('refresh, nothing new', $$SELECT masm.refresh('large')$$);
CALL bench('refresh, small table', $$SELECT masm.refresh('small')$$, 10000, runs => 5, before => $$CALL append('small', 10000)$$);
CALL bench('refresh, table 100 times as large', $$SELECT masm.refresh('large')$$, 10000, 'refresh, small table', runs => 5,
           before => $$CALL append('large', 10000)$$);
CALL bench('refresh, 100 late rows all over the year', $$SELECT masm.refresh('large')$$, 100,
           before => $$UPDATE large SET step = step || '!' WHERE id IN (SELECT i * (SELECT max(id) / 100 FROM large)
                                                                        FROM generate_series(0, 99) i)$$);
CALL bench('refresh, 100 keys with a long history', $$SELECT masm.refresh('few_keys')$$, 100, runs => 1,
           before => $$SELECT masm.track('few_keys', 'short', 'id', 'job % 100', 'step', 'at', '1 s'), masm.refresh('few_keys');
                       INSERT INTO short SELECT * FROM log_rows(-100, -1)$$);
CALL bench('rebuild of the last month', $$SELECT masm.rebuild('large', since => '2020-12-01')$$, :n / 12, runs => 1);
CALL bench('snapshot', $$SELECT masm.snapshot('large', 'all')$$, runs => 1);
CALL bench('forget a month', $$SELECT masm.forget('large', before => '2020-02-01')$$, :n / 12, runs => 1);

-- Writers, on a table with a primary key.
CREATE TABLE untracked (LIKE small INCLUDING ALL);
CREATE TABLE tracked (LIKE small INCLUDING ALL);
CALL track('tracked');
CREATE TABLE arrivals AS SELECT * FROM log_rows(1, 200000);

CREATE FUNCTION insert_each(target regclass) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    FOR i IN 1..20000 LOOP
        EXECUTE format('INSERT INTO %s VALUES (%s, 7, now(), ''event number 1'')', target, i);
    END LOOP;
END $$;

CALL bench('bulk insert', 'INSERT INTO untracked TABLE arrivals', 200000, before => 'TRUNCATE untracked');
CALL bench('bulk insert, tracked', 'INSERT INTO tracked TABLE arrivals', 200000, 'bulk insert', before => 'TRUNCATE tracked');
CALL bench('refresh of a backlog', $$SELECT masm.refresh('tracked')$$, 200000, 'first build', runs => 1,
           before => $$TRUNCATE tracked; CALL track('tracked'); SELECT masm.refresh('tracked');
                       INSERT INTO tracked TABLE arrivals$$);
CALL bench('a statement a row', $$SELECT insert_each('untracked')$$, 20000, before => 'TRUNCATE untracked');
CALL bench('a statement a row, tracked', $$SELECT insert_each('tracked')$$, 20000, 'a statement a row',
           before => 'TRUNCATE tracked');
