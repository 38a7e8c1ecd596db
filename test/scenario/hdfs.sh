#!/usr/bin/env bash
# The SQL of docs/hdfs.md, on a made-up log in the same form. One block in 40 is never written.
source test/tap.sh

folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

echo BlockId,Label >"$folder/anomaly_label.csv"
sql "SELECT 'blk_' || n || CASE WHEN n % 40 = 0 THEN ',Anomaly' ELSE ',Normal' END FROM generate_series(1, 600) n" \
	>>"$folder/anomaly_label.csv"
sql "SELECT to_char(timestamp '2008-11-11' + n * interval '1 min', 'YYMMDD HH24MISS') || ' 7 INFO dfs.Node: ' || format(message, n)
     FROM generate_series(1, 600) n,
          unnest(ARRAY['allocateBlock blk_%s', 'Receiving block blk_%s', 'Deleting block blk_%s']) WITH ORDINALITY m (message, step)
     WHERE step = 1 OR n % 40 <> 0 ORDER BY n, step" >"$folder/HDFS.log"

output=$(scripts/hdfs "$folder" 2>&1)
is "$(grep -c '1.000 |  1.000 | 1.000' <<<"$output")" 4 "each way of training finds exactly the failed blocks"
contains "$(scripts/hdfs "$folder/missing" 2>&1)" "usage:" "a folder without the files is refused"
finish
