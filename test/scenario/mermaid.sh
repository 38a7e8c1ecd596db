#!/usr/bin/env bash
# Mermaid draws every diagram, and log text stays text.
source test/tap.sh
source test/svg.sh

[[ -d test/mermaid/node_modules ]] || skip_all "Mermaid is missing: run npm install in test/mermaid"

names=$(<test/awkward_names.txt)

# svg QUERY: its picture. In the query, :'names' holds the awkward names, one a line.
svg() {
	psql -XqAt -v ON_ERROR_STOP=1 -v names="$names" <<<"$1" | node test/mermaid/render.js
}

# The awkward names that are not the text of some element. Mermaid may break a line at any space.
missing_names() {
	local drawn
	drawn=$(each_text '//text | //p' | tr -d ' ')
	tr -d ' ' <<<"$names" | grep -vxF -e "$drawn"
}

trace="string_to_array(:'names', chr(10))"
is "$(svg "SELECT masm.to_mermaid(masm.matrix_agg($trace), prune => false)" | missing_names)" "" "names in states"
is "$(svg "SELECT masm.to_mermaid(masm.ktails(masm.traces_agg($trace)), prune => false)" | missing_names)" "" "names on edges"

messages="format('SELECT id, name AS event, jsonb_build_object() AS fields, 1 AS conversation, name AS source, name || 2 AS target
	FROM unnest(%L::text[]) WITH ORDINALITY u (name, id)', $trace)"
is "$(svg "SELECT masm.sequence_diagram($messages, 1)" | missing_names)" "" "names in a sequence diagram"

picture=$(svg "SELECT masm.to_mermaid(masm.matrix_agg(1, now() + i * interval '1 s', i, name), max_states => 6, durations => true)
	FROM unnest(ARRAY['', E' \\x01', E'two\\nlines', 'a', 'b', 'c', 'd', 'e']) WITH ORDINALITY u (name, i)")
contains "$picture" "via 4 more" "a pruned picture with empty names and control characters"
contains "$picture" "100%, 1 s" "durations"

finish
