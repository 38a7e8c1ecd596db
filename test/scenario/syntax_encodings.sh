#!/usr/bin/env bash
# Matching and learning in databases that are not UTF-8, and cancelling a runaway pattern.
set -euo pipefail
source test/tap.sh
export PGCLIENTENCODING=UTF8

in_encoding() {
	local encoding=$1 word=$2 database=${PGDATABASE}_encoded
	createdb -T template0 -E "$encoding" "$database"
	local -x PGDATABASE=$database
	sql 'CREATE EXTENSION masm'
	is "$(sql "SELECT (masm.parse(masm.syntax_agg('e', '$word (?<rest>\S+)$'), '$word $word')).fields")" \
		"{\"rest\": \"$word\"}" "a field in $encoding"
	is "$(sql "SELECT masm.event(masm.learn_syntax('$word 1'), '$word 2')")" "$word <*>" "learning in $encoding"
	[[ $encoding == SQL_ASCII ]] ||
		is "$(sql "SELECT masm.event(masm.syntax_agg('e', '^.{2}$'), '$word')")" e "a dot is a character in $encoding"
	contains "$(sql "SELECT masm.syntax_agg('e', 'a$word(')" 2>&1)" 'missing closing parenthesis' "a bad pattern in $encoding"
	dropdb "$database"
}

in_encoding LATIN1 éñ
in_encoding SQL_ASCII éñ
in_encoding EUC_JP 接続

for runaway in "'(a|aa)+$'), repeat('a', 5000) || '!'" "'(?:a|b)*+\d'), repeat('ab', 200000)"; do
	contains "$(sql "SET statement_timeout = '100ms'" "SELECT masm.event(masm.syntax_agg('e', $runaway)" 2>&1)" \
		'statement timeout' "$runaway is cancelled"
done
finish
