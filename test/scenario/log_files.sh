#!/usr/bin/env bash
# Reading real files: gzip, limits, other database encodings, and the route from psql.
source test/tap.sh

folder=$CLUSTER/log_files
mkdir -m 755 "$folder"
trap 'rm -r "$folder"' EXIT
umask 022

lines_of() {
	sql "SELECT line FROM masm.read_log('$folder/$1') ORDER BY id" 2>&1
}

seq -f 'line %g' 50000 >"$folder/plain"
{ head -c 100001 "$folder/plain" | gzip && tail -c +100002 "$folder/plain" | gzip; } >"$folder/joined"
head -c 70000 "$folder/joined" >"$folder/cut"
check "a plain file" cmp "$folder/plain" <(lines_of plain)
check "gzip files joined in mid-line" cmp "$folder/plain" <(lines_of joined)
contains "$(lines_of cut)" "ends too soon" "gzip that is cut short is an error"

mkfifo "$folder/pipe"
contains "$(lines_of pipe)" "not a regular file" "a pipe is refused, not waited for"

head -c 1M /dev/zero | tr '\0' x | gzip >"$folder/megabyte"
for _ in {1..129}; do cat "$folder/megabyte"; done >"$folder/long_line"
for _ in {1..129}; do printf '\n ' | gzip | cat "$folder/megabyte" -; done >"$folder/long_record"
contains "$(lines_of long_line)" "line 1 is longer than the limit" "a line has a limit"
contains "$(lines_of long_record)" "record at line 1 is longer than the limit" "a record has a limit"

is "$(sql \
	"SELECT count((SELECT masm.read_log('$folder/plain' || left('', i)) LIMIT 1)) FROM generate_series(1, 3000) i")" \
	3000 "a file that is left half read is closed"

is "$(psql -XqAt -c "\\lo_import $folder/joined" -f - <<<'SELECT count(*) FROM masm.records(lo_get(:LASTOID))')" \
	50000 "a client's file arrives as a large object"

is "$(sql "SELECT count(*) > 0 AND every(masm.log_time(line) BETWEEN now() - interval '1 day' AND now())
           FROM masm.read_log('$CLUSTER/server.log') WHERE line ~ 'LOG:  database system is ready'")" \
	t "the server's own log has times"

printf 'caf\xc3\xa9 \xe2\x82\xac \xff\n' >"$folder/accents"
for pair in 'LATIN1 café \xe2\x82\xac \xff' 'SQL_ASCII café € \xff'; do
	database=${PGDATABASE}_encoded
	createdb -T template0 -E "${pair%% *}" "$database"
	PGDATABASE=$database sql 'CREATE EXTENSION masm'
	is "$(PGDATABASE=$database PGCLIENTENCODING=UTF8 lines_of accents)" "${pair#* }" "a database in ${pair%% *}"
	dropdb "$database"
done
finish
