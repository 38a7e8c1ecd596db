-- Folding changed rows into traces, and traces into periods.
--
-- `(condition) IS TRUE` keeps the planner from an index that would scan the whole history.
-- Between any two steps, the periods hold exactly the traces that ended before closed_before.

-- Each width is a multiple of the one before, so a long range takes few matrices.
CREATE FUNCTION masm._period_widths(t masm._tracking) RETURNS interval[] LANGUAGE sql IMMUTABLE
RETURN ARRAY[t.period, t.period * 24, t.period * 24 * 32];
COMMENT ON FUNCTION masm._period_widths IS 'internal: the lengths of a model''s periods';

-- Adds to the periods, or subtracts from them, the closed traces among those at `places`.
CREATE FUNCTION masm._count_traces(t masm._tracking, places tid[], operation text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
SET enable_hashagg = off SET enable_seqscan = off AS $$ -- One period's counts in memory at a time.
BEGIN
    IF places = '{}' THEN
        RETURN;
    END IF;
    EXECUTE format($sql$
        WITH short AS (SELECT date_bin($3[1], first_at, $4) AS start, masm._steps_matrix(steps) AS matrix
                       FROM %1$s WHERE ctid = ANY ($1) AND (last_at < $2) IS TRUE GROUP BY 1),
             medium AS (SELECT date_bin($3[2], start, $4) AS start, masm.sum(matrix) AS matrix FROM short GROUP BY 1),
             long AS (SELECT date_bin($3[3], start, $4) AS start, masm.sum(matrix) AS matrix FROM medium GROUP BY 1)
        INSERT INTO %2$s AS stored
        SELECT $3[1], * FROM short UNION ALL SELECT $3[2], * FROM medium UNION ALL SELECT $3[3], * FROM long
        ON CONFLICT (width, start) DO UPDATE SET matrix = masm.%3$I(stored.matrix, excluded.matrix)
        $sql$, t.traces, t.periods, operation)
    USING places, t.closed_before, masm._period_widths(t), timestamptz '0001-01-01 00:00+00';
END $$;
COMMENT ON FUNCTION masm._count_traces IS 'internal: moves traces into or out of their periods';

CREATE FUNCTION masm._delete_traces(t masm._tracking, places tid[]) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET enable_seqscan = off AS $$
BEGIN
    PERFORM masm._count_traces(t, places, 'subtract');
    EXECUTE format('DELETE FROM %s WHERE ctid = ANY ($1)', t.traces) USING places;
END $$;
COMMENT ON FUNCTION masm._delete_traces IS 'internal: removes traces and their counts';

-- The places of the next traces that ended from `since` up to `before`, or NULL. Working on so many
-- at a time bounds the memory. The list goes on to the end of a tie, and `next` is the time after it.
CREATE FUNCTION masm._traces_ending(t masm._tracking, since timestamptz, before timestamptz,
                                   OUT places tid[], OUT next timestamptz)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET enable_seqscan = off AS $$
BEGIN
    EXECUTE format($sql$SELECT array_agg(ctid), max(last_at) + '1 us'
                        FROM (SELECT ctid, last_at FROM %s WHERE last_at >= $1 AND last_at < $2
                              ORDER BY last_at FETCH FIRST 1000000 ROWS WITH TIES) s$sql$, t.traces)
    INTO places, next USING since, before;
END $$;
COMMENT ON FUNCTION masm._traces_ending IS 'internal: finds traces by their end';

-- Only the traces within `idle` of a key's changed rows can change.
CREATE FUNCTION masm._fold_batch(t masm._tracking, changes refcursor,
                                OUT rows bigint, OUT skipped bigint, OUT late bigint)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET enable_bitmapscan = off AS $$
DECLARE
    gone tid[];
    new tid[];
    longest interval;
BEGIN
    EXECUTE format($sql$
        WITH cut AS (
            SELECT b.key, b.skipped, near.places[c.gone] AS gone, c.growth, c.late, c.first_at, c.last_at, c.steps
            FROM masm._next_batch($1, $2) b
            CROSS JOIN LATERAL (
                SELECT array_agg(ctid) AS places, array_agg(steps) AS traces
                FROM (SELECT ctid, steps FROM %1$s s
                      WHERE hashtextextended(s.key, 0) = hashtextextended(b.key, 0) AND s.key = b.key
                        AND s.last_at BETWEEN b.first_at - $3 AND b.last_at + $3 + (SELECT longest FROM %2$s)
                        AND (s.first_at <= b.last_at + $3) IS TRUE OFFSET 0) s) near
            LEFT JOIN LATERAL masm._recut(coalesce(near.traces, '{}'), b.added, b.removed, $4, $5, $6) c ON true),
        inserted AS (INSERT INTO %1$s SELECT key, first_at, last_at, steps FROM cut WHERE steps IS NOT NULL
                     RETURNING ctid, last_at)
        SELECT sum(skipped) + coalesce(sum(growth), 0), sum(skipped), coalesce(sum(late), 0), max(last_at - first_at),
               coalesce(array_agg(gone) FILTER (WHERE gone IS NOT NULL), '{}'),
               ARRAY(SELECT ctid FROM inserted WHERE last_at < $6)
        FROM cut
        $sql$, t.traces, t.state)
    INTO rows, skipped, late, longest, gone, new
    USING changes, t.search_path, t.idle, (extract(epoch FROM t.idle) * 1000000)::bigint, t.starts, t.closed_before;

    PERFORM masm._count_traces(t, new, 'add');
    PERFORM masm._delete_traces(t, gone);
    EXECUTE format('UPDATE %s SET longest = $1 WHERE longest < $1', t.state)
    USING make_interval(secs => extract(epoch FROM longest) + 1); -- In seconds, to be the same in any zone.
END $$;
COMMENT ON FUNCTION masm._fold_batch IS 'internal: folds in some changed rows; NULL after the last';

CREATE TYPE masm.refresh_result AS (rows bigint, skipped_rows bigint, late_rows bigint, closed_traces bigint);
COMMENT ON TYPE masm.refresh_result IS 'what a refresh did';

-- Folds in all the changes, and closes the traces that had gone idle when the work started.
CREATE FUNCTION masm._fold_changes(t masm._tracking, changes refcursor, started timestamptz) RETURNS masm.refresh_result
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    done masm.refresh_result := (0, 0, 0, 0);
    batch record;
    since timestamptz := t.closed_before;
    places tid[];
BEGIN
    LOOP
        batch := masm._fold_batch(t, changes);
        EXIT WHEN batch.rows IS NULL;
        done := (done.rows + batch.rows, done.skipped_rows + batch.skipped, done.late_rows + batch.late, 0::bigint);
    END LOOP;
    CLOSE changes;

    t.closed_before := greatest(t.closed_before, started - t.idle);
    LOOP
        SELECT * INTO places, since FROM masm._traces_ending(t, since, t.closed_before);
        EXIT WHEN places IS NULL;
        PERFORM masm._count_traces(t, places, 'add');
        done.closed_traces := done.closed_traces + cardinality(places);
    END LOOP;

    -- A snapshot from before the trigger lacks rows that no queue has, so the source must be read again.
    EXECUTE format('UPDATE %s SET is_built = $6 OR connected_at <> now(), closed_before = $1, refreshed_at = $2,
                                  rows = rows + $3, skipped_rows = skipped_rows + $4, late_rows = late_rows + $5', t.state)
    USING t.closed_before, started, done.rows, done.skipped_rows, done.late_rows,
          current_setting('transaction_isolation') = 'read committed';
    RETURN done;
END $$;
COMMENT ON FUNCTION masm._fold_changes IS 'internal: brings a model up to date';

CREATE FUNCTION masm._tracked_refresh(model regclass) RETURNS masm.refresh_result
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    t masm._tracking := masm._lock_tracking(model);
    started timestamptz := clock_timestamp();
    source_state text := masm._source_state(t);
BEGIN
    IF source_state <> 'ok' THEN
        RAISE WARNING 'new rows do not reach tracked model "%": %', t.name, source_state
            USING ERRCODE = 'object_not_in_prerequisite_state',
                  HINT = 'Enable the trigger and rebuild since it was disabled, or give the model a table with masm.retrack.';
    END IF;
    RETURN masm._fold_changes(t, masm._take_changes(t, ARRAY[masm._pending_rows(t)]), started);
END $$;
COMMENT ON FUNCTION masm._tracked_refresh IS 'internal: refresh, as the owner';

CREATE FUNCTION masm.refresh(name text) RETURNS masm.refresh_result
    AS 'MODULE_PATHNAME', 'masm_change_as_owner' LANGUAGE C;
COMMENT ON FUNCTION masm.refresh IS 'folds a tracked table''s new rows into its model';

