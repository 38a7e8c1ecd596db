#!/usr/bin/env bash
# diff_to_dot through Graphviz, and the incident demo.
source test/tap.sh

picture() {
	sql "SELECT masm.diff_to_dot(masm.matrix_agg(($1)::text[]), masm.matrix_agg(($2)::text[]) $3) FROM generate_series(1, 4000) i" | dot -Tsvg
}

svg=$(picture "'{a,b,c}'" "ARRAY['a', CASE WHEN i % 2 = 0 THEN '<i>\"x\" \\N' END, 'c', 'c']" '')
contains "$svg" '>&lt;i&gt;&quot;x&quot; \N<' "an event's name stays text"
contains "$svg" 'new: 50%' "a new transition"
contains "$svg" 'gone: 100%' "one that is gone"
contains "$(picture "'{a,a}'" "'{a,a,a}'" '')" 'more: 1.0 to 2.0 times' "a loop that grew"
contains "$(picture "'{a}'" "'{a}'" '')" 'Nothing changed' "like periods"

svg=$(picture "ARRAY['in', 'e' || i % 100, 'out']" "ARRAY['in', CASE WHEN i <= 20 THEN 'oops' ELSE 'e' || i % 100 END, 'out']" '')
contains "$svg" '>oops<' "a large picture keeps a change, however light"
check "and is pruned" test "$(grep -c 'class="node"' <<<"$svg")" -le 24
contains "$(picture "ARRAY['a' || i % 50]" "ARRAY['b' || i % 50]" ', max_edges => 10')" 'Showing 10 of 200 changes' \
	"the footer says what is left out"

empty="'{\"events\": [], \"transitions\": []}'"
contains "$(sql "SELECT masm.diff_to_dot(masm.matrix_agg('{a}'::text[]), $empty)" | dot -Tsvg)" 'gone: 100%' "an outage"
contains "$(sql "SELECT masm.diff_to_dot($empty, $empty)" | dot -Tsvg)" '0 before, 0 after' "two empty periods"

demo=$(psql -X -f scripts/demo_incident.sql -v picture="$CLUSTER/incident.dot" 2>&1)
contains "$demo" '"payment sent" to "gateway timeout" is new' "the demo finds its timeouts"
contains "$(dot -Tsvg "$CLUSTER/incident.dot")" 'slower: ' "and draws its slowdown"
finish
