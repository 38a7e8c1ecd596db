#!/usr/bin/env bash
# The main job beside a bare scan, plain SQL and DuckDB, each on one thread and with its rows in memory.
# It uses the log in $DATA (lines.csv.xz and syntax.json, as for `make study`), or a generated one.
set -euo pipefail

run() {
	psql -XqAt -v ON_ERROR_STOP=1 "$@"
}

run -c 'CREATE TABLE log (trace int, seq int, line text)' -c 'CREATE TABLE tree (syntax masm.syntax)'
if [[ -n ${DATA:-} ]]; then
	xzcat "$DATA/lines.csv.xz" | run -c 'COPY log FROM STDIN (FORMAT csv)'
	run -v tree="$(cat "$DATA/syntax.json")" <<<"INSERT INTO tree VALUES (:'tree')"
else
	run -f test/bench/peers/generate.sql
fi
run -o /dev/null -f test/bench/peers/postgresql.sql

if ! command -v duckdb >/dev/null; then
	echo "duckdb is not on PATH (conda-forge: duckdb-cli), so its rows are left out."
	exit
fi

duck() {
	duckdb -bail -list -noheader "$CLUSTER/peers.duckdb"
}

for table in log grouped interleaved; do
	run -c "COPY $table TO STDOUT (FORMAT csv, HEADER)" >"$CLUSTER/$table.csv"
	duck <<<"CREATE OR REPLACE TABLE $table AS FROM read_csv('$CLUSTER/$table.csv', sample_size = -1)"
done

# versus WHAT TABLE SOURCE: the best of three runs, whose answer must be masm's.
versus() {
	local query output
	query=$(run -v source="$3" <<<"SELECT window_query(:'source')")
	output=$(duck <<<"ATTACH ':memory:' AS fast; CREATE TABLE fast.$2 AS FROM $2; USE fast; SET threads = 1;
.timer on
$query;
$query;
$query;")
	[[ $(head -1 <<<"$output") == $(run -c "SELECT answer FROM answers WHERE source = '$2'") ]] ||
		{ echo "DuckDB's answer for $2 differs: $output" >&2 && exit 1; }
	run -c "INSERT INTO timings (what, seconds, items, versus) SELECT 'DuckDB: $1',
		$(sed -n 's/.*real \([0-9.]*\).*/\1/p' <<<"$output" | sort -n | head -1), items, what FROM timings WHERE what = '$1'"
}

versus 'parse and count' log "($(run -f test/bench/peers/duckdb_parser.sql))"
versus 'count grouped' grouped grouped
versus 'count interleaved' interleaved interleaved
echo "DuckDB $(duckdb --version)"
echo
