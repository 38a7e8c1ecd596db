#!/usr/bin/env bash
# Who may do what to a tracked model, whose rights its expressions get, and dump and restore.
source test/tap.sh

owner=owner_$$ reader=reader_$$ first=${PGDATABASE}_first second=${PGDATABASE}_second
sql "CREATE ROLE $owner LOGIN" "CREATE ROLE $reader LOGIN" "CREATE DATABASE $first OWNER $owner" "CREATE DATABASE $second OWNER $owner"
home=$PGDATABASE
trap 'PGDATABASE=$home sql "DROP DATABASE $first" "DROP DATABASE $second" "DROP ROLE $owner, $reader"' EXIT
export PGDATABASE=$first

as() {
	PGUSER=$1 sql "${@:2}" 2>&1
}

# add ID STEP
add() {
	echo "INSERT INTO log VALUES ($1, 'a', '2020-01-01', '$2')"
}

is "$(as $owner 'CREATE EXTENSION masm' '\i test/tracking.sql' \
	'CREATE TABLE log (id int, job text, at timestamptz, step text) PARTITION BY RANGE (id)' \
	'CREATE TABLE log_1 PARTITION OF log FOR VALUES FROM (0) TO (100)' "$(add 1 open)" "CALL track('log')" \
	"SELECT agrees('log')")" t "an ordinary role installs masm and tracks its table"
as $owner "SELECT masm.track('who', 'log', 'id', 'job', 'current_user', 'at', '1 hour')" "GRANT INSERT ON log TO $reader" >/dev/null

is "$(as $reader "$(add 2 write)")" "" "a writer needs no rights on the model"
is "$(as $reader 'SELECT count(*) FROM masm.status')" 0 "another role sees no model"
for call in "matrix_of('log')" "traces_of('log')" "snapshots('log')" "status_of('log')"; do
	contains "$(as $reader "SELECT masm.$call")" "permission denied for tracked model" "and cannot call $call"
done
contains "$(as $reader "TABLE masm_log\$traces")" "permission denied" "nor read its tables"

as $owner "GRANT SELECT ON masm_log TO $reader"
is "$(as $reader "SELECT name, events FROM masm.status, masm.traces_of(name)")" 'log|{open}' "one grant lets it read"
for call in "refresh('log')" "rebuild('log')" "untrack('log')" "forget('log', now())" "snapshot('log', 'x')" \
	"drop_snapshot('log', 'x')" "retrack('log', 'log')"; do
	contains "$(as $reader "SELECT masm.$call")" "must be owner" "but not call $call"
done

is "$(sql "SELECT FROM masm.refresh('who')" "SELECT events, current_user FROM masm.traces_of('who')")" \
	"{$owner,$owner}|postgres" "a superuser's refresh runs the expressions as their owner"
contains "$(sql "SELECT masm._tracked_refresh('masm_who')" 2>&1)" "not a tracked model of this role" "and only so"
contains "$(as $owner "SELECT masm.track('role', 'log', 'id', 'job', 'set_config(''role'', ''none'', false)', 'at', '1 hour')" \
	"SELECT masm.refresh('role')")" "cannot set parameter" "an expression cannot take the caller's role"
as $owner "SELECT masm.untrack('role')" >/dev/null

# Dump and restore, with a row still in the queue.
as $owner "SELECT masm.snapshot('log', 'first')" "SELECT masm.refresh('log')" "$(add 3 queued)" >/dev/null
everything="SELECT name, source, state, queued_rows, rows, masm.matrix_of(name), ARRAY(SELECT s FROM masm.snapshots(name) s)
            FROM masm.status ORDER BY name"
restore() {
	pg_dump -U "$owner" -Fc "$first" | pg_restore -U "$owner" --exit-on-error -d "$second"
}
check "the database's owner dumps and restores it" restore
is "$(PGDATABASE=$second as $owner "$everything")" "$(as $owner "$everything")" "the models are as they were"
is "$(PGDATABASE=$second as $owner 'CREATE TABLE log_2 PARTITION OF log DEFAULT' "$(add 100 new)" "SELECT agrees('log')")" \
	t "and go on refreshing"
is "$(PGDATABASE=$second as $reader 'SELECT name FROM masm.status')" log "with their grants"

# A model over another role's table
sql "CREATE SCHEMA AUTHORIZATION $reader"
contains "$(as $reader "CALL track('log')")" "SELECT and TRIGGER" "tracking needs rights on the table"
as $owner "GRANT SELECT, TRIGGER ON log, log_1 TO $reader"
is "$(as $reader "CALL track('log')" "SELECT agrees('log')" "SELECT count(*) FROM masm.status WHERE name = 'log'")" \
	$'t\n2' "with them a role has its own model, under any name"
contains "$(sql "SELECT masm.refresh('log')" 2>&1)" "$reader.log" "a third role must say whose it means"
is "$(as $owner 'CREATE TABLE log_2 PARTITION OF log DEFAULT' "$(add 100 new)")" "" "the table's owner can still add partitions"
is "$(sql "SELECT agrees('$reader.log', 'log')")" t "and their rows arrive"

is "$(as $reader 'CREATE TABLE other (LIKE log)' "CREATE TRIGGER other AFTER INSERT OR UPDATE OF id, job, at, step ON other
	FOR EACH ROW WHEN ('public.masm_log\$queue'::regclass IS NOT NULL) EXECUTE FUNCTION masm._enqueue()" \
	'INSERT INTO other TABLE log' "SELECT source, queued_rows FROM masm.status_of('public.log')")" \
	'log|2' "no other table can feed a model"
sql "ALTER TABLE $reader.masm_log\$traces OWNER TO postgres"
contains "$(as $reader "SELECT masm.refresh('log')")" "has another owner" "a part that another role owns is never used"
is "$(as $reader "SELECT masm.untrack('log')" "SELECT schema FROM masm.status")" $'\npublic' "such a model can be removed"

as $owner "GRANT TRIGGER ON log_2 TO $reader"
as $reader "SELECT masm.track('earlier', 'log', 'id', 'job', 'step', 'at', '1 hour')" "SELECT masm.refresh('earlier')" >/dev/null
as $owner 'ALTER TABLE log ENABLE ROW LEVEL SECURITY' "$(add 4 hidden)"
contains "$(as $reader "SELECT masm.refresh('earlier')")" "row security" "new row security stops a refresh"
contains "$(as $reader "CALL track('log')")" "row security" "tracking gives no way around row security"
as $owner 'ALTER TABLE log DISABLE ROW LEVEL SECURITY' "REVOKE SELECT ON log FROM $reader"
contains "$(as $reader "SELECT masm.refresh('earlier')")" "permission denied" "a revoked right stops it too"
as $owner "GRANT SELECT ON log TO $reader"
is "$(as $reader "SELECT agrees('earlier', 'log')")" t "and no row is lost meanwhile"
finish
