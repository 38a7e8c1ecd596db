#!/usr/bin/env bash
# What each release wrote still opens, in every form, and means what it meant.
set -euo pipefail
# shellcheck source=test/tap.sh
source test/tap.sh

psql -Xq -v ON_ERROR_STOP=1 -f test/forms.sql
sql 'CREATE TABLE golden (name text, type text, value text)' \
	'CREATE TABLE opened (form text, name text, type text, text text)' \
	"CREATE FUNCTION opened(wanted text) RETURNS text RETURN (SELECT text FROM opened WHERE name = wanted AND form = 'stored')"

declare -A readers=([text]='to_text(value, type)' [binary]='from_binary(value::bytea, type)' [stored]='from_stored(value::bytea, type)')

# The answers follow from test/samples.sql: 60 traces, a quarter of each of four kinds.
meaning() {
	is "$(sql "SELECT $1")" "$2" "$release: $3"
}

for folder in test/golden/*/; do
	release=$(basename "$folder")
	sql 'TRUNCATE opened'
	for form in "${!readers[@]}"; do
		psql -Xq -v ON_ERROR_STOP=1 -c 'TRUNCATE golden' -c 'COPY golden FROM STDIN' \
			-c "INSERT INTO opened SELECT '$form', name, type, ${readers[$form]} FROM golden" <"$folder/$form.tsv"
	done
	meaning "count(DISTINCT type), count(*) = 3 * count(DISTINCT (name, text)) FROM opened" "6|t" "the three forms agree"
	meaning "* FROM masm.summary(opened('matrix')::masm.matrix)" "60|240|6|11|15" "a matrix"
	meaning "count, mean FROM masm.transitions(opened('timed_matrix')::masm.matrix) WHERE source = 'read' AND target = 'read'" \
		"15|00:00:02.643333" "durations"
	meaning "count FROM masm.variants(opened('traces')::masm.traces) WHERE events = '{open,write,sync,close}'" 15 "traces"
	meaning "count(*) FROM opened WHERE form = 'stored' AND CASE WHEN type = 'model' THEN
		masm.accepts(text::masm.model, '{open,write,sync,close}') AND NOT masm.accepts(text::masm.model, '{close,open}') END" 4 "models"
	meaning "masm.is_anomalous(p, '{open,read,read,close}'), masm.is_anomalous(p, '{open,read,read}')
		FROM CAST(opened('profile') AS masm.profile) p" "f|t" "a profile"
	meaning "masm.parse(opened('tree_syntax')::masm.syntax, '7 READ 12')" '(read,"{""time"": ""7"", ""bytes"": ""12""}")' "a tree"
	meaning "masm.event(opened('rules_syntax')::masm.syntax, 'please open it')" open "rules"
	meaning "masm.event(opened('learned_syntax')::masm.syntax, '99 close fd=1') LIKE '%close fd=<*>'" t "a learned syntax"
	meaning "masm._steps_events(opened('steps')::masm.steps)" "{open,close}" "a stored trace"

	createdb "tracked_$release"
	psql -Xq -v ON_ERROR_STOP=1 -o /dev/null -d "tracked_$release" -f "$folder/tracked.sql"
	PGDATABASE=tracked_$release meaning "events, (masm.summary(masm.snapshot_of('jobs', 'first'))).events
		FROM masm.traces_of('jobs')" "{open,close}|2" "a tracked model"
	PGDATABASE=tracked_$release meaning "rows FROM masm.refresh('jobs'); SELECT events FROM masm.traces_of('jobs')" \
		$'1\n{open,read,close}' "it goes on refreshing"
	dropdb "tracked_$release"
done
finish
