#!/usr/bin/env bash
# A short query as the first of a new connection, which loads the library and compiles the patterns.
set -euo pipefail

psql -Xq -c "CREATE TABLE log AS SELECT i / 10 AS trace, i AS seq, format('step %s took %s ms', i % 10, i) AS line FROM generate_series(1, 100) i" \
	-c "CREATE TABLE tree AS SELECT masm.syntax_agg('e' || i, 'step ' || i || ' took \d+') AS syntax FROM generate_series(0, 99) i"

# best POSITION QUERY: the least time of the query, as the first or the second of its connection.
best() {
	for _ in {1..20}; do
		psql -XqAt -c '\timing on' -c "$2" -c "$2" | sed -n 's/^Time: \([0-9.]*\).*/\1/p' | sed -n "$1p"
	done | sort -n | sed -n 1p
}

plain='SELECT max(line) FROM log, tree'
job='SELECT masm.to_dot(masm.fit(masm.matrix_agg(trace, seq, masm.event(syntax, line)))) FROM log, tree'
psql -Xq -c "INSERT INTO timings (what, seconds, versus) VALUES
	('a plain query, first', $(best 1 "$plain") / 1000, NULL),
	('100 lines to a picture, first', $(best 1 "$job") / 1000, 'a plain query, first'),
	('100 lines to a picture, second', $(best 2 "$job") / 1000, '100 lines to a picture, first')"
