#!/usr/bin/env bash
# The picture of a system through Graphviz, and the text of the Mermaid ones.
source test/tap.sh
psql -Xq -f test/helpers.sql -f test/conversations.sql

svg=$(sql "SELECT masm.system_to_dot('TABLE figure')" | dot -Tsvg)
is "$(grep -c 'class="node"' <<<"$svg") $(grep -c 'class="edge"' <<<"$svg")" '7 12' "a box for each component, and arrows both ways"
contains "$svg" '/login (2)<' "an arrow names its events"
is "$(sql "SELECT masm.system_to_dot('SELECT * FROM figure ORDER BY id DESC') = masm.system_to_dot('TABLE figure')")" t \
	"the order of rows plays no part"
contains "$(sql "SELECT masm.system_to_mermaid('TABLE figure')")" 'Unavailable' "Mermaid"

odd="SELECT 1 AS id, '<b>\"x\";#1 \\N' AS event, 'end' AS source, 'a->>b: c' AS target, 1 AS conversation"
contains "$(sql "SELECT masm.system_to_dot(\$\$$odd\$\$)" | dot -Tsvg)" '&lt;b&gt;&quot;x&quot;;#1 \N (1)' "names stay text"
diagram=$(sql "SELECT masm.sequence_diagram(\$\$$odd\$\$, 1)")
is "$(grep -c -e '<b>' -e 'a->>b' -e '";' <<<"$diagram")" 0 "in a sequence diagram too"

many="SELECT i AS id, 'e' || i % 7 AS event, 'c' || i % 100 AS source, 'hub' AS target FROM generate_series(1, 2000) i"
svg=$(sql "SELECT masm.system_to_dot(\$\$$many\$\$, max_components => 10)" | dot -Tsvg)
contains "$svg" '10 of 101 components and 9 of 100 arrows' "a large system is pruned, and says so"
contains "$svg" 'and 4 more' "so is a long list of events"
check "an empty log" dot -Tsvg <(sql "SELECT masm.system_to_dot('SELECT * FROM figure WHERE false')")

is "$(sql "SET client_min_messages = warning" "SELECT masm.sequence_diagram('TABLE figure', 15, labels => '{item}')")" 'sequenceDiagram
    participant p0 as cl
    participant p1 as ShopS
    p0->>p1: /login
    p1-->>p0: ok
    p0->>p1: /order#40;item=b#41;
    p1-->>p0: ok' "a conversation"
is "$(sql "SELECT masm.sequence_diagram('SELECT id, event, nullif(source, ''cl'') AS source, 0 AS conversation FROM figure', 0, max_events => 2)")" 'sequenceDiagram
    participant p0 as unknown
    participant p1 as ShopS
    Note over p0: /login
    Note over p1: ok
    Note over p0: and 16 more' "internal events, cut short"
finish
