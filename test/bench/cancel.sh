#!/usr/bin/env bash
# Cancels long calls at several points of their run, and keeps the longest wait for each.
set -euo pipefail

# milliseconds QUERY TIMEOUT: how long the statement took to end, one way or the other.
milliseconds() {
	psql -XqAt -c "SET statement_timeout = $2" -c '\timing on' -c "$1" 2>/dev/null | sed -n 's/^Time: \([0-9]*\).*/\1/p' || true
}

for id in $(psql -XAtc 'SELECT id FROM calls ORDER BY id'); do
	query=$(psql -XAtc "SELECT query FROM calls WHERE id = $id")
	whole=$(milliseconds "$query" 5000)
	longest=0
	for percent in 20 45 70 90; do
		timeout=$((whole * percent / 100 + 1))
		wait=$(($(milliseconds "$query" $timeout) - timeout))
		((wait <= longest)) || longest=$wait
	done
	psql -Xq -c "INSERT INTO timings (what, seconds) SELECT 'wait for a cancel: ' || what || ', which ran for $whole ms', $longest / 1000.0 FROM calls WHERE id = $id"
done
