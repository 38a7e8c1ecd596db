#!/usr/bin/env bash
# The recipe of docs/shards.md, with a coordinator and three shards.
set -euo pipefail

# Starts the shards one inside another, collecting their sockets.
coordinator=${coordinator:-"host=$PGHOST dbname=$PGDATABASE"}
export coordinator
if (($# < 3)); then
	# shellcheck disable=SC2016
	exec scripts/cluster bash -c 'exec bash "$0" "$@" "$PGHOST"' "$0" "$@"
fi
shards=("$@")

# shellcheck source=test/tap.sh
source test/tap.sh

example() {
	awk -v wanted="$1" '/^```/ { inside = /sql/ && ++block == wanted; next } inside' docs/shards.md
}

on_coordinator() {
	psql -XqAt -v ON_ERROR_STOP=1 -d "$coordinator"
}

example 2 | sed -n '1,2p' | on_coordinator
for n in 0 1 2; do
	example 1 | psql -Xq -v ON_ERROR_STOP=1 -h "${shards[n]}"
	example 2 | sed -e '1,2d' -e "s|'shard0'|'${shards[n]}'|; s/shard0/shard$n/g; s/log0/log$n/; s/IN (0)/IN ($n)/" | on_coordinator
done

on_coordinator <<-'SQL'
	CREATE TABLE one_server AS
	SELECT i % 301 - 50 AS trace, i AS seq, 'step ' || abs(hashint4(i) % 5) || ' of job' AS line FROM generate_series(1, 3000) i;
	INSERT INTO log TABLE one_server;
	CREATE TABLE tree AS SELECT masm.syntax_agg('e' || i, 'step ' || i) AS syntax FROM generate_series(0, 3) i;
	ANALYZE log;
SQL

plan=$(example 3 | sed 's/^SELECT masm.sum/EXPLAIN (VERBOSE, ANALYZE, COSTS OFF, TIMING OFF) &/' | on_coordinator)
is "$(grep -c 'Remote SQL: SELECT.*masm.matrix_agg(.*masm.event(' <<<"$plan")" 3 "each shard parses and counts"
is "$(grep -cE 'Async Foreign Scan.*rows=1(\.00)? ' <<<"$plan")" 3 "the shards work at once, and each sends one row"

count='SELECT masm.matrix_agg(trace, seq, masm.event((SELECT syntax FROM tree), line)) FROM'
expected=$(on_coordinator <<<"$count one_server")
contains "$expected" '"source":4' "one server has a matrix to compare with"
is "$(example 3 | on_coordinator)" "$expected" "the sum of the shards equals one server's matrix"
is "$(on_coordinator <<<"$count log")" "$expected" "so does a count that fetches the rows"

psql -Xq -h "${shards[1]}" -c "INSERT INTO log VALUES (0, 9999, 'step 1')"
is "$(example 3 | sed 's/masm.sum(part)/(masm.summary(&)).traces/' | on_coordinator)" 302 "a split trace counts twice"
finish
