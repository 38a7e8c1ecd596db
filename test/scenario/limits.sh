#!/usr/bin/env bash
# Input past a limit of docs/limits.md gets that limit's error, on a server with capped memory and time.
set -euo pipefail

# ASan reserves far more address space than any cap allows, and makes these inputs slow.
# shellcheck source=test/tap.sh
source test/tap.sh
[[ ${SERVER_ENV:-} != *libasan* ]] || skip_all "not under ASan"
if (($# == 0)); then
	SERVER_ENV="${SERVER_ENV:-} prlimit --data=$((2000 << 20))" exec scripts/cluster -c statement_timeout=120s bash "$0" capped
fi

# refused PART_OF_THE_MESSAGE STATEMENT...
refused() {
	local message=$1 output
	shift
	output=$(sql $'\\set VERBOSITY verbose\n' "$@" 2>&1 | grep -A1 ERROR | cut -c1-300) || true
	if [[ $output =~ ERROR:\ \ (54...|53400):.*$message ]]; then check "$message" true; else is "$output" "$message" "$message"; fi
}

refused "longer than the limit" "SELECT count(*) FROM masm.records(repeat('x', 135000000)::bytea)"
refused "more than 1000 levels" \
	"SELECT (repeat('{\"name\":\"n\",\"syntax\":\"a\",\"isRegex\":false,\"children\":[', 1002) || repeat(']}', 1002))::masm.syntax"
refused "more than 100000 children" "SELECT masm.syntax_agg('e', 'p' || i) FROM generate_series(1, 100001) i"
refused "could not finish" "SELECT masm.event(masm.syntax_agg('e', '^(a|b)*!'), repeat('ab', 20000000) || 'c!')"
refused "templates" "SELECT masm.learn_syntax(translate(format('%s %s %s', i, i * 7, i * 13), '0123456789', 'ghijklmnop'))
	FROM generate_series(1, 11000) i"
refused "more than 1000000 event types" "SELECT masm.matrix_agg(1, i, i::text) FROM generate_series(0, 1000000) i"
refused "more than 10000000 distinct transitions" \
	"SELECT masm.matrix_agg(ARRAY(SELECT unnest(ARRAY[a, b])::text FROM generate_series(1, 2000) b)) FROM generate_series(2001, 4600) a"
refused "a parallel worker has more than 900 MB" "CREATE TABLE numbers AS SELECT generate_series(1, 1000) AS i" \
	"SET parallel_setup_cost = 0; SET min_parallel_table_scan_size = 0; SET parallel_leader_participation = off; SET work_mem = '64MB'" \
	"SET max_parallel_workers = 1; SELECT masm.matrix_agg(repeat(md5(i::text), 30000), 1, 'e') FROM numbers"
refused "would exceed 900 MB as text" "SELECT masm.matrix_agg(ARRAY[repeat(E'\\\\001', 140000000)])"
refused "cannot compress a matrix of 100001" "SELECT masm.fit(masm.matrix_agg(1, i, i::text)) FROM generate_series(0, 100000) i"
refused "more than 5000000 states" "SELECT masm.prefix_tree(masm.traces_agg(array_fill('a'::text, ARRAY[5000001])))"
refused "mutants of these traces" "SELECT masm.negatives(masm.traces_agg(1, i, (i % 7)::text), 1000000) FROM generate_series(1, 1000) i"
refused "more than 100000 edges" "SELECT masm.to_dot(masm.matrix_agg(1, i, i::text), prune => false) FROM generate_series(0, 100001) i"
refused "needs more than 16 MB" "SET masm.max_log_memory = '16MB'" \
	"SELECT masm.conversations('SELECT i AS id, ''e'' AS event, jsonb_build_object(''k'', i) AS fields FROM generate_series(1, 1000000) i')"
refused "more than 20000000 steps" \
	"SELECT masm.conversation_sets('SELECT i AS id, ''e'' AS event, jsonb_build_object(''a'', i / 2, ''b'', (i + 1) / 2, ''c'', i) AS fields
	 FROM generate_series(1, 300) i')"
finish
