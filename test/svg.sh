# shellcheck shell=bash
# Reading the SVG that a renderer has drawn.

# xpath EXPRESSION...: the value of each, in the SVG on standard input.
xpath() {
	local document expression
	document=$(sed 's/ xmlns="[^"]*"//g')
	for expression in "$@"; do xmllint --nonet --huge --xpath "$expression" - <<<"$document"; done
}

# each_text ELEMENTS: the text of each of them, sorted.
each_text() {
	local document expressions=() count i
	document=$(cat)
	count=$(xpath "count($1)" <<<"$document")
	for ((i = 1; i <= count; i++)); do expressions+=("($1)[$i]" "'"$'\n'"'"); done
	xpath "concat($(IFS=, && echo "${expressions[*]}"), '')" <<<"$document" | sed '/^$/d' | LC_ALL=C sort
}
