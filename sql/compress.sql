-- What compression says: its notices and errors.
CREATE TABLE orders AS
SELECT masm.traces_agg(events) AS t, masm.matrix_agg(events) AS m
FROM (VALUES ('{open,add,add,pay,ship}'::text[]), ('{open,add,pay,ship}'), ('{open,add,cancel}')) v (events);

-- The limits conflict.
SELECT states, change, stopped_by FROM orders, masm.compress(m, max_states => 3, min_accuracy => 0.9, traces => t);

-- Nothing meets the floor.
SELECT states, recall, stopped_by
FROM orders, masm.compress(m, min_accuracy => 0.9, traces => (SELECT masm.traces_agg('{open,refund}'::text[])));

SELECT masm.fit(m, 'best') FROM orders;
SELECT masm.fit(m, NULL) FROM orders;
SELECT masm.fit(m, max_states => 2) FROM orders;
SELECT masm.fit(m, min_accuracy => 90) FROM orders;
SELECT masm.fit(m, min_accuracy => 'NaN') FROM orders;
SELECT masm.fit(m, 'markov', accuracy_weight => -1) FROM orders;
SELECT masm.compress(m, models => 'some') FROM orders;
SELECT masm.compress(m, traces => masm.negatives(t, 0)) FROM orders;
SELECT masm.cross_validate(t) FROM orders;
SELECT masm.accuracy_chart(t, folds => 1) FROM orders;
SELECT masm.negatives(t, -1) FROM orders;
SELECT masm.negatives(masm.traces_agg('{a,a}'::text[]), 1);
SELECT masm.negatives(masm.traces_agg(1, i, (i % 2)::text), 1000000) FROM generate_series(1, 1000) i;
DROP TABLE orders;
