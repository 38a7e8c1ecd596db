-- The rows that a refresh reads. Each query here gives the columns that masm._read_batch takes:
-- trace, at, id, text_id, event, is_removed, weight. $1 is the model's syntax and $2 a time.
--
-- A row that is stored already changes nothing, so rows may be offered twice. Only one of the
-- offers has a weight, so that a skipped row is counted once. Where offers differ, the last counts.
--
-- They run in the owner's search path, where only an exact match in pg_catalog is sure to be chosen.

CREATE FUNCTION masm._evaluated_rows(t masm._tracking, relation text, columns name[], more_outputs text)
RETURNS text LANGUAGE sql STABLE
RETURN format('SELECT r.trace, r.at, r.id, r.text_id, %s AS event, false AS is_removed, %s
               FROM %s s, %s($1, %s) r',
              CASE WHEN t.syntax IS NULL THEN 'r.event' ELSE 'masm.event($1, r.event)' END, more_outputs,
              relation, t.row_function, masm._column_list(columns, 's.'));
COMMENT ON FUNCTION masm._evaluated_rows IS 'internal: SQL that applies a model''s expressions';

-- The trigger knows the source's columns by number, whatever they are called by now. The lock must
-- come before the snapshot, or a table that was rewritten in between would seem empty.
CREATE FUNCTION masm._source_rows(t masm._tracking, weight integer, condition text DEFAULT 'true') RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    source text;
    columns name[];
BEGIN
    SELECT format('%s %s', CASE c.relkind WHEN 'r' THEN 'ONLY' END, g.relation),
           ARRAY(SELECT a.attname FROM unnest(g.columns) WITH ORDINALITY u (number, place)
                 JOIN pg_attribute a ON (a.attrelid, a.attnum) = (g.relation, u.number) ORDER BY u.place)
    INTO source, columns
    FROM masm._tracking_triggers(t) g JOIN pg_class c ON c.oid = g.relation WHERE g.is_source;

    EXECUTE format('LOCK %s IN ACCESS SHARE MODE', source);
    RETURN masm._evaluated_rows(t, format('(SELECT * FROM %s WHERE %s)', source, condition), columns,
                                weight || ' AS weight');
END $$;
COMMENT ON FUNCTION masm._source_rows IS 'internal: SQL for the rows of a model''s source';

-- An update queues the old row's removal, so changes are summed: first by raw row, so that no
-- expression sees a row that was corrected, and then by what they give.
CREATE FUNCTION masm._queued_rows(t masm._tracking, weight integer) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    in_order text := format('(SELECT * FROM %s ORDER BY masm$queued_at)', t.queue);
    summed text := format(
        '(SELECT * FROM (SELECT *, sum(masm$change) OVER same AS masm$sum, row_number() OVER same AS masm$copy,
                                max(masm$queued_at) OVER same AS masm$last
                         FROM %s WINDOW same AS (PARTITION BY ROW(%s)::pg_catalog.text COLLATE "C")) s
          WHERE masm$copy = 1 AND masm$sum <> 0 OFFSET 0)', t.queue, masm._column_list(t.columns));
BEGIN
    RETURN format('SELECT trace, at, id, text_id, event, is_removed, weight * %4$s AS weight FROM (
                       WITH removal AS (SELECT FROM %3$s WHERE masm$change < 0 LIMIT 1)
                       SELECT * FROM (%1$s) inserted WHERE NOT EXISTS (TABLE removal)
                       UNION ALL
                       (SELECT trace, at, id, text_id, event, sum(weight) < 0, sum(weight)::integer
                        FROM (%2$s) changed WHERE EXISTS (TABLE removal)
                        GROUP BY trace, at, id, text_id, event HAVING sum(weight) <> 0 ORDER BY max(masm$last))) queued',
                  masm._evaluated_rows(t, in_order, t.columns, '1 AS weight'),
                  masm._evaluated_rows(t, summed, t.columns, 's.masm$sum::integer AS weight, s.masm$last'),
                  t.queue, weight);
END $$;
COMMENT ON FUNCTION masm._queued_rows IS 'internal: SQL for the rows in a model''s queue';

-- Attaching a table fires no trigger. It is read through the source, on which the owner has rights.
-- The bounds are printed in styles that mean the same under any settings.
CREATE FUNCTION masm._partition_rows(t masm._tracking, partitions regclass[]) RETURNS text
LANGUAGE sql SET datestyle = 'ISO' SET intervalstyle = 'iso_8601' SET extra_float_digits = 3
RETURN (SELECT masm._source_rows(t, 0, string_agg('(' || condition || ')', ' OR '))
        FROM unnest(partitions) p, coalesce(pg_get_partition_constraintdef(p), 'true') condition HAVING count(*) > 0);
COMMENT ON FUNCTION masm._partition_rows IS 'internal: SQL for the rows of some partitions, or NULL';

CREATE FUNCTION masm._rows_since(query text, since timestamptz, with_untimed boolean DEFAULT false) RETURNS text
LANGUAGE sql STABLE STRICT
RETURN CASE since WHEN '-infinity' THEN query
       ELSE format('SELECT * FROM (%s) recent WHERE at >= %L::pg_catalog.timestamptz %s',
                   query, to_jsonb(since) #>> '{}', CASE WHEN with_untimed THEN 'OR at IS NULL' END) END;
COMMENT ON FUNCTION masm._rows_since IS 'internal: SQL for the rows from a time on';

-- Notes the source's partitions, and returns those that are new. A table that was detached and
-- attached again is new too, and has a new trigger.
CREATE FUNCTION masm._note_partitions(t masm._tracking) RETURNS regclass[]
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    known oid[];
    present oid[];
    new_partitions regclass[];
BEGIN
    EXECUTE format('SELECT partition_triggers FROM %s', t.state) INTO known;
    SELECT coalesce(array_agg(trigger ORDER BY trigger), '{}'), array_agg(relation) FILTER (WHERE trigger <> ALL (known))
    INTO present, new_partitions
    FROM masm._tracking_triggers(t) WHERE is_partition;

    IF present <> known THEN
        EXECUTE format('UPDATE %s SET partition_triggers = $1', t.state) USING present;
    END IF;
    RETURN new_partitions;
END $$;
COMMENT ON FUNCTION masm._note_partitions IS 'internal: the partitions that are new since the last call';

-- The first refresh also reads the source, and later ones its new partitions.
CREATE FUNCTION masm._pending_rows(t masm._tracking) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    new_partitions regclass[] := masm._note_partitions(t);
    is_built boolean;
BEGIN
    EXECUTE format('SELECT is_built FROM %s', t.state) INTO is_built;
    RETURN masm._rows_since(
        CASE WHEN is_built OR masm._source_state(t) = 'source dropped'
             THEN concat_ws(' UNION ALL ', masm._queued_rows(t, 1), masm._partition_rows(t, new_partitions))
             ELSE concat_ws(' UNION ALL ', masm._queued_rows(t, 0), masm._source_rows(t, 1)) END,
        t.forgotten_before, with_untimed => true);
END $$;
COMMENT ON FUNCTION masm._pending_rows IS 'internal: SQL for the rows that a refresh must read';

-- As a STABLE function, it gives the cursor the snapshot of the statement that calls it.
CREATE FUNCTION masm._open_changes(t masm._tracking, query text, since timestamptz) RETURNS refcursor
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET jit = off SET row_security = off AS $$
DECLARE
    changes refcursor;
BEGIN
    PERFORM set_config('search_path', t.search_path, true);
    OPEN changes NO SCROLL FOR EXECUTE query USING t.syntax, since;
    RETURN changes;
END $$;
COMMENT ON FUNCTION masm._open_changes IS 'internal: starts reading changed rows';

-- Empties the queue under the cursor's own snapshot. So a queued row is either read and deleted,
-- or left for the next refresh, whenever its writer commits.
CREATE FUNCTION masm._take_changes(t masm._tracking, queries text[], since timestamptz DEFAULT NULL) RETURNS refcursor
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    changes refcursor;
BEGIN
    -- The table and the owner's rights may have changed since track. The queue then keeps its rows.
    PERFORM masm._check_source(relation) FROM masm._tracking_triggers(t) WHERE is_source;
    PERFORM set_config(key, value, true) FROM jsonb_each_text(t.settings); -- until the call on the model ends
    EXECUTE format('WITH emptied AS (DELETE FROM %s) SELECT masm._open_changes($1, $2, $3)', t.queue)
    INTO changes USING t, array_to_string(queries, ' UNION ALL '), since;
    RETURN changes;
END $$;
COMMENT ON FUNCTION masm._take_changes IS 'internal: takes the queue''s rows, with those of other queries';

CREATE FUNCTION masm._next_batch(changes refcursor, search_path text)
RETURNS TABLE (key text, added masm.steps, removed masm.steps, first_at timestamptz, last_at timestamptz, skipped bigint)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM set_config('search_path', search_path, true);
    RETURN QUERY SELECT * FROM masm._read_batch(changes);
END $$;
COMMENT ON FUNCTION masm._next_batch IS 'internal: read_batch, in the owner''s search path';

CREATE FUNCTION masm._try_expressions(t masm._tracking) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    sample refcursor := masm._open_changes(t, masm._source_rows(t, 1, 'true LIMIT 1000'), NULL);
BEGIN
    PERFORM FROM masm._next_batch(sample, t.search_path);
    CLOSE sample;
END $$;
COMMENT ON FUNCTION masm._try_expressions IS 'internal: runs a model''s expressions on a few rows';

