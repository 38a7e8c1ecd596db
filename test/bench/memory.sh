#!/usr/bin/env bash
# Shuffled rows past memory: the time for each, and the backend's peak private memory (Linux).
set -euo pipefail

large=$(psql -XAtc 'SELECT scaled(100000000)')
for rows in $((large / 10)) "$large"; do
	# Multiplying by a large prime visits every row once, in no order. Traces have 20 events.
	psql -Xq -c "CREATE UNLOGGED TABLE shuffled_$rows AS
		SELECT (i / 20)::int AS trace, (i % 20)::int2 AS seq, 'e' || (i % 20 + draw(1, i, 3)) AS event
		FROM (SELECT generate_series(0, $rows - 1::bigint) * 2654435761 % $rows) s (i)" -c "VACUUM ANALYZE shuffled_$rows"
done

# measure WHAT ROWS VERSUS SETTINGS: also notes the peak of the backend that the client talks to.
measure() {
	local peak=0 used backend client
	psql -Xq -v ON_ERROR_STOP=1 -c "$4" -c "CALL bench('$1', 'SELECT masm.matrix_agg(trace, seq, event) FROM shuffled_$2', $2, $3, runs => 1)" &
	client=$!
	until backend=$(psql -XAtc "SELECT pid FROM pg_stat_activity WHERE query LIKE 'CALL%' AND leader_pid IS NULL") &&
		[[ -n $backend || ! -e /proc/$client ]]; do :; done
	while used=$(awk '/^RssAnon/ { print $2 }' "/proc/$backend/status" 2>/dev/null) && [[ -n $used ]]; do
		((used <= peak)) || peak=$used
		sleep 0.1
	done
	wait $client
	printf '%s: at most %d MB of private memory\n\n' "$1" $((peak / 1024))
}

measure 'a tenth, work_mem 64MB' $((large / 10)) NULL "SET work_mem = '64MB'"
measure 'all, work_mem 64MB' "$large" "'a tenth, work_mem 64MB'" "SET work_mem = '64MB'"
measure 'all, default settings' "$large" "'all, work_mem 64MB'" "SET work_mem = '4MB'; SET max_parallel_workers_per_gather = 2"
