#!/usr/bin/env bash
# The study runs on a small log in its format, and draws its charts.
set -euo pipefail
# shellcheck source=test/tap.sh
source test/tap.sh
command -v xz >/dev/null || skip_all "xz is not installed"

data=$(mktemp -d)
trap 'rm -rf "$data"' EXIT
sql "COPY (SELECT i / 10, i % 10, 'step ' || (i % 10 + i / 10 % 3) % 8 FROM generate_series(0, 199) i) TO STDOUT (FORMAT csv)" |
	xz >"$data/lines.csv.xz"
sql "SELECT masm.syntax_agg('event ' || i, 'step ' || i) FROM generate_series(0, 7) i" >"$data/syntax.json"

report=$(scripts/study "$data" "$data/charts")
contains "$report" "20 traces, 200 lines, 8 event types" "it reads the log"
is "$(grep -cE '^\| .(markov|random|phases|accurate). \|' <<<"$report")" 8 "each method has its figures and its knees"
is "$(grep -c '^| 20 | .* s |$' <<<"$report")" 5 "each size has its run times"
contains "$(scripts/study "$data/none" 2>&1 || true)" "usage: make study" "a missing folder gets the usage"

for method in markov random phases accurate; do
	is "$(xmllint --xpath 'count(//*[local-name() = "polyline"])' "$data/charts/study-$method.svg")" 3 \
		"the chart of $method is XML with three lines"
done
finish
