#!/usr/bin/env bash
# The demo on a log with a key and on one without, and the notices of a long statement.
set -euo pipefail
# shellcheck source=test/tap.sh
source test/tap.sh

demo=$PWD/scripts/demo
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

run_demo() {
	sql 'DROP TABLE IF EXISTS log, tree, events, traces, fitted' 2>/dev/null
	"$demo" "$1" 2>&1
}

# 100 sessions of three lines, five of them going at once.
sql "SELECT format('Mar  3 10:%s:%s web app[%s]: %s', to_char(i / 60, 'FM00'), to_char(i % 60, 'FM00'), 4000 + (i / 15 * 5 + i % 5) * 37 % 101,
                   (ARRAY['session opened for visitor', 'basket priced at ' || i, 'session closed cleanly'])[i % 15 / 5 + 1])
     FROM generate_series(0, 299) i" | gzip >'a key.log.gz'
contains "$(run_demo 'a key.log.gz')" 'It links 300 of the 300 lines' "it finds the key"
is "$(sql 'SELECT traces, transitions FROM fitted, masm.summary(matrix)')" '100|4' "and with it the sessions"
contains "$(<demo/model.svg)" 'session closed cleanly' "it draws the model"

sql "SELECT (ARRAY['disk is spinning up', 'cache was flushed'])[i % 2 + 1] FROM generate_series(1, 200) i" >keyless.log
contains "$(run_demo keyless.log)" 'the file is one trace' "it says when there is no key"

: >empty.log
contains "$(run_demo empty.log || true)" 'no lines to model' "it says when there are no lines"

slow='SELECT masm.matrix_agg(1, i, '\''e'\'') IS NULL FROM pg_sleep(0.01), generate_series(1, 20000) i'
contains "$(sql 'SET masm.progress_interval = 1' "$slow" 2>&1)" 'masm: collecting rows: 16384' "a long statement shows its progress"
is "$(sql 'SET masm.progress_interval = 0' "$slow" 2>&1)" f "unless that is turned off"
finish
