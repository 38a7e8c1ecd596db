-- Logs with known conversations, for tests and benchmarks.

-- A courier's log. Each parcel is booked under a ticket, tracked under a parcel id and perhaps
-- billed under an invoice id, while about `at_once` parcels are under way. `truth` is the parcel.
-- The other fields are decoys.
CREATE FUNCTION courier(parcels int, at_once int, seed int)
RETURNS TABLE (id bigint, event text, source text, target text, kind text, fields jsonb, truth int) LANGUAGE sql AS $$
    SELECT row_number() OVER (ORDER BY moment, parcel, step), event, source, target, kind,
           jsonb_strip_nulls(jsonb_build_object(
               'ticket', CASE WHEN step <= 2 THEN left(md5('t' || parcel), 12) END,
               'parcel', CASE WHEN step BETWEEN 2 AND 8 THEN left(md5('p' || parcel), 12) END,
               'invoice', CASE WHEN step >= 7 THEN left(md5('i' || parcel), 12) END,
               'hop', left(md5(parcel || '/' || (step + 1) / 2), 12),
               'customer', CASE WHEN step IN (1, 7) THEN 'c' || draw(seed, parcel, parcels / 3 + 1) END,
               'node', 'n' || draw(seed + 1, parcel * 16 + step, 12),
               'bytes', draw(seed + 2, parcel * 16 + step, 900))), parcel
    FROM (SELECT parcel, steps.*,
                 parcel * 800.0 / at_once + sum(draw(seed + 3, parcel * 16 + step, 200)) OVER (PARTITION BY parcel ORDER BY step) AS moment
          FROM generate_series(1, parcels) parcel,
               (VALUES (1, 'book', 'app', 'desk', 'request'), (2, 'booked', 'desk', 'app', 'response'),
                       (3, 'route', 'desk', 'depot', 'request'), (4, 'routed', 'depot', 'desk', 'response'),
                       (5, 'weigh', 'depot', 'scale', 'request'), (6, 'weight', 'scale', 'depot', 'response'),
                       (7, 'bill', 'desk', 'books', 'request'), (8, 'billed', 'books', 'desk', 'response'),
                       (9, 'charge', 'books', 'bank', 'request'), (10, 'charged', 'bank', 'books', 'response')
               ) steps (step, event, source, target, kind)
          WHERE (step NOT IN (5, 6) OR draw(seed + 4, parcel, 2) = 0) AND (step < 7 OR draw(seed + 5, parcel, 3) > 0)) timed
$$;

-- Figure 1 of "Reverse Engineering Models of Concurrent Communicating Systems From Event Logs" (Salva, 2021).
CREATE VIEW figure AS
SELECT id, event, source, target, CASE WHEN event LIKE '/%' THEN 'request' ELSE 'response' END AS kind,
       jsonb_object(string_to_array(pairs, ' ')) AS fields
FROM (VALUES (1, '/login', 'cl', 'ShopS', 'id token account l'),
             (2, 'ok', 'ShopS', 'cl', 'id token trans t1'),
             (3, '/order', 'cl', 'ShopS', 'trans t1 item a'),
             (4, '/stock', 'ShopS', 'StockS', 'trans t1 item a'),
             (5, 'ok', 'StockS', 'ShopS', 'trans t1 item a'),
             (6, 'ok', 'ShopS', 'cl', 'trans t1 content stock'),
             (7, '/supply', 'ShopS', 'WS', 'trans t1 key k1 item a'),
             (8, 'ok', 'WS', 'ShopS', 'trans t1 key k1'),
             (9, '/supplyWS', 'WS', 'WS1', 'key k1 key2 k2 item a'),
             (10, '/supplyWS', 'WS', 'WS2', 'key k1 key2 k3 item a'),
             (11, '/supplyWS', 'WS', 'WS3', 'key k1 key2 k4 item a'),
             (12, 'ok', 'WS1', 'WS', 'key k1 key2 k2'),
             (13, 'ok', 'WS2', 'WS', 'key k1 key2 k3'),
             (14, 'Unavailable', 'WS3', 'WS', 'key k1 key2 k4'),
             (15, '/login', 'cl', 'ShopS', 'id token2 account l2'),
             (16, 'ok', 'ShopS', 'cl', 'id token2 trans t2'),
             (17, '/order', 'cl', 'ShopS', 'trans t2 item b'),
             (18, 'ok', 'ShopS', 'cl', 'trans t2 content none')) v (id, event, source, target, pairs);

-- A query with an event for each of the JSON objects. A field "t" also gives its time in seconds.
CREATE FUNCTION events(VARIADIC objects jsonb[]) RETURNS text LANGUAGE sql
RETURN format($$SELECT id, 'e' AS event, fields - 't' AS fields, to_timestamp((fields->>'t')::float8) AS at
                FROM unnest(%L::jsonb[]) WITH ORDINALITY e (fields, id)$$, objects);
