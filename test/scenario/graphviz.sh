#!/usr/bin/env bash
# Graphviz draws every picture without complaint, and log text stays text.
source test/tap.sh
source test/svg.sh

names=$(<test/awkward_names.txt)

# svg QUERY: its picture. In the query, :'names' holds the awkward names, one a line.
svg() {
	psql -XqAt -v ON_ERROR_STOP=1 -v names="$names" <<<"$1" | dot -Tsvg 2>&1
}

trace="string_to_array(:'names', chr(10))"
expected=$(LC_ALL=C sort <<<"$names")
picture=$(svg "SELECT masm.to_dot(masm.matrix_agg($trace), prune => false)")
is "$(each_text '//g[@class="node"][.//path]//text' <<<"$picture")" "$expected" "names in states"
is "$(each_text '//g[@class="node"][.//path]//a/@*[local-name()="title"]' <<<"$picture" | sed -n 's/ (1)$//p' | LC_ALL=C sort)" \
	"$expected" "names in tooltips"
is "$(svg "SELECT masm.to_dot(masm.ktails(masm.traces_agg($trace)), prune => false)" |
	each_text '//g[@class="edge"]//text' | sed 's/\xc2\xa0/ /g; s/^ *//; s/ *$//' | LC_ALL=C sort)" "$expected" "names on edges"

check "control characters and empty names leave the SVG well formed" xmllint --nonet --noout - \
	<<<"$(svg "SELECT masm.to_dot(masm.matrix_agg(ARRAY['', ' ', E'a\\x01\\x1b[0m\\r\\n\\tb', U&'\\FFFF']))")"
is "$(svg "SELECT masm.to_dot(masm.matrix_agg(ARRAY[repeat('x', 40000)]))" |
	xpath 'string-length(//g[@class="node"][.//path]//a/@*[local-name()="title"]) > 40000')" true \
	"a tooltip may be longer than Graphviz's longest token"

longer_side() {
	svg "$1" | sed -n 's/^<svg width="\([0-9]*\)pt" height="\([0-9]*\)pt"/\1\n\2/p' | sort -n | tail -1
}
long_name="'event ' || i || repeat(' with a long name', 8)"
check "a long chain fits a page" test 3000 -gt \
	"$(longer_side "SELECT masm.to_dot(masm.matrix_agg(1, i, $long_name)) FROM generate_series(1, 500) i")"
check "so does a wide fan" test 3000 -gt \
	"$(longer_side "SELECT masm.to_dot(masm.matrix_agg(i, 1, $long_name)) FROM generate_series(1, 500) i")"

# in_encoding ENCODING EVENT: the label of an event, from a database and a client in that encoding.
in_encoding() {
	createdb -T template0 -E "$1" -l C "${PGDATABASE}_other"
	PGDATABASE=${PGDATABASE}_other PGCLIENTENCODING=$1 svg "CREATE EXTENSION masm; SELECT masm.to_dot(masm.matrix_agg(ARRAY[$2]))" |
		each_text '//g[@class="node"][.//path]//text'
	dropdb "${PGDATABASE}_other"
}
is "$(in_encoding LATIN1 "E'caf\\xe9'")" café "LATIN1 text"
is "$(in_encoding SQL_ASCII "E'caf\\xc3\\xa9 \\xe9'")" "café �" "SQL_ASCII text that is UTF-8 in part"

finish
