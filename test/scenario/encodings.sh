#!/usr/bin/env bash
# The main job gives the same answers in databases of other encodings, and values move between them.
set -euo pipefail
# shellcheck source=test/tap.sh
source test/tap.sh
export PGCLIENTENCODING=UTF8

# WIN1252 puts the euro sign before é, and UTF-8 puts it after.
job() {
	sql "CREATE TABLE log AS SELECT i AS id, format('job %s: %s', i / 3 + 100, (ARRAY['café ouvert', 'payé en $1', 'été fini'])[i % 3 + 1]) AS line
	     FROM generate_series(0, 59) i" \
		"CREATE TABLE tree AS SELECT masm.syntax_agg(e, p) AS syntax
		 FROM (VALUES ('café', '(?<job>\d+): café'), ('$1', '(?<job>\d+): pay.+ en $1'), ('été', '(?<job>\d+): été')) rules (e, p)" \
		"CREATE TABLE counted AS SELECT masm.matrix_agg(conversation, id, masm.event(syntax, line)) AS matrix,
		                                masm.traces_agg(conversation, id, masm.event(syntax, line)) AS traces
		 FROM tree, log JOIN masm.conversations('SELECT id, p.* FROM log, tree, masm.parse(syntax, line) p', '{job}') USING (id)" \
		"SELECT events, count FROM counted, masm.variants(traces)" \
		"SELECT masm.accepts(masm.fit(matrix, max_states => 4), '{café,$1,été}'), masm.is_anomalous(masm.profile(traces, 0), '{café,été}')
		 FROM counted" \
		"SELECT count(*) FROM log WHERE masm.event((SELECT masm.learn_syntax(line) FROM log), line) LIKE '%été fini'"
}

for pair in 'UTF8 €' 'LATIN1 £' 'WIN1252 €' 'SQL_ASCII €' 'EUC_JP 円'; do
	read -r encoding money <<<"$pair"
	database=masm_${encoding,,}
	createdb -T template0 -E "$encoding" "$database"
	psql -Xq -d "$database" -c 'CREATE EXTENSION masm'
	is "$(PGDATABASE=$database job "$money")" "{café,$money,été}|20"$'\nt|t\n20' "the main job in $encoding"
done

for format in text binary; do
	psql -Xq -d masm_win1252 -c "COPY counted TO STDOUT (FORMAT $format)" |
		psql -Xq -d masm_utf8 -c "COPY counted FROM STDIN (FORMAT $format)"
done
is "$(PGDATABASE=masm_utf8 sql 'SELECT count(*), count(DISTINCT (matrix::text, traces::text)) FROM counted')" "3|1" \
	"values from a database with another order of names equal those made here"

for database in utf8 latin1 win1252 sql_ascii euc_jp; do
	dropdb "masm_$database"
done
finish
