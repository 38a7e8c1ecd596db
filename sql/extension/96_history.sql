-- Changing a tracked model's history: rebuilding, forgetting, a new source, and snapshots.

CREATE FUNCTION masm._delete_traces_ending(t masm._tracking, since timestamptz, before timestamptz) RETURNS bigint
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
    places tid[];
    deleted bigint := 0;
BEGIN
    LOOP
        SELECT * INTO places, since FROM masm._traces_ending(t, since, before);
        EXIT WHEN places IS NULL;
        PERFORM masm._delete_traces(t, places);
        deleted := deleted + cardinality(places);
    END LOOP;
    EXECUTE format('DELETE FROM %s p WHERE NOT EXISTS (SELECT FROM %s WHERE first_at >= start AND first_at < start + width)',
                   t.periods, t.traces);
    RETURN deleted;
END $$;
COMMENT ON FUNCTION masm._delete_traces_ending IS 'internal: removes traces by their end';

CREATE FUNCTION masm._tracked_rebuild(model regclass, since timestamptz, syntax masm.syntax) RETURNS masm.refresh_result
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    t masm._tracking := masm._lock_tracking(model);
    started timestamptz := clock_timestamp();
    changes refcursor;
BEGIN
    IF masm._source_state(t) = 'source dropped' THEN
        RAISE undefined_table USING MESSAGE = format('the source of tracked model "%s" was dropped', t.name),
            HINT = 'Give the model a table with masm.retrack.';
    END IF;
    t.syntax := coalesce(syntax, t.syntax);
    since := coalesce(since, '-infinity');

    IF since = '-infinity' THEN
        PERFORM masm._note_partitions(t);
        changes := masm._take_changes(t, ARRAY[masm._source_rows(t, 1)]);
        EXECUTE format('DELETE FROM %s; DELETE FROM %s', t.traces, t.periods);
        t.closed_before := '-infinity';
    ELSE
        changes := masm._take_changes(t, masm._rows_around(t, since), since);
        PERFORM masm._delete_traces_ending(t, since, 'infinity');
        t.closed_before := least(t.closed_before, since);
    END IF;
    EXECUTE format('UPDATE %s SET syntax = $1, forgotten_before = least(forgotten_before, $2),
                                  rows = 0, skipped_rows = 0, late_rows = 0', t.state) USING t.syntax, since;
    RETURN masm._fold_changes(t, changes, started);
END $$;
COMMENT ON FUNCTION masm._tracked_rebuild IS 'internal: rebuild, as the owner';

-- For a rebuild from $2 on: the earlier part of each trace that it cuts, the earlier rows that
-- a refresh would have read, and the later rows of the source.
CREATE FUNCTION masm._rows_around(t masm._tracking, since timestamptz) RETURNS text[]
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN ARRAY[
        format('SELECT key, s.*, false, 0 FROM %s, masm._steps_rows(steps) s
                WHERE first_at < $2 AND last_at >= $2 AND s.at < $2', t.traces),
        format('SELECT * FROM (%s) earlier WHERE at < $2', masm._pending_rows(t)),
        masm._rows_since(masm._source_rows(t, 1), since)];
END $$;
COMMENT ON FUNCTION masm._rows_around IS 'internal: SQL for the rows of a partial rebuild';

CREATE FUNCTION masm.rebuild(name text, since timestamptz DEFAULT NULL, syntax masm.syntax DEFAULT NULL)
    RETURNS masm.refresh_result AS 'MODULE_PATHNAME', 'masm_change_as_owner' LANGUAGE C;
COMMENT ON FUNCTION masm.rebuild IS 'replaces a model''s history, all or from a time on, by the rows now in its table';

CREATE FUNCTION masm._tracked_forget(model regclass, before timestamptz) RETURNS bigint
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    t masm._tracking := masm._lock_tracking(model);
BEGIN
    IF (before <= clock_timestamp()) IS NOT TRUE THEN
        RAISE invalid_parameter_value USING MESSAGE = 'before must be a time in the past',
            HINT = 'Rows from before it are ignored from now on. To remove a whole model, use masm.untrack.';
    END IF;
    EXECUTE format('UPDATE %s SET forgotten_before = greatest(forgotten_before, $1)', t.state) USING before;
    RETURN masm._delete_traces_ending(t, '-infinity', before);
END $$;
COMMENT ON FUNCTION masm._tracked_forget IS 'internal: forget, as the owner';

CREATE FUNCTION masm.forget(name text, before timestamptz) RETURNS bigint
    AS 'MODULE_PATHNAME', 'masm_change_as_owner' LANGUAGE C;
COMMENT ON FUNCTION masm.forget IS 'drops the traces that ended before a time, and says how many';

CREATE FUNCTION masm._tracked_retrack(model regclass, source regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    t masm._tracking := masm._lock_tracking(model);
    expressions jsonb;
BEGIN
    IF masm._source_state(t) <> 'source dropped' THEN
        RAISE object_in_use USING MESSAGE = format('tracked model "%s" still has a source', t.name),
            HINT = format('Drop its trigger on %s first.',
                          (SELECT relation FROM masm._tracking_triggers(t) WHERE is_source));
    END IF;
    PERFORM masm._fold_changes(t, masm._take_changes(t, ARRAY[masm._pending_rows(t)]), clock_timestamp());
    PERFORM masm._disconnect_source(t);
    EXECUTE format('SELECT expressions FROM %s', model) INTO expressions;
    PERFORM masm._connect_source(t, (SELECT schema FROM masm._tracked_views() WHERE view = model), source, expressions);
END $$;
COMMENT ON FUNCTION masm._tracked_retrack IS 'internal: retrack, as the owner';

CREATE FUNCTION masm.retrack(name text, source regclass) RETURNS void
    AS 'MODULE_PATHNAME', 'masm_change_as_owner' LANGUAGE C;
COMMENT ON FUNCTION masm.retrack IS 'gives a model whose table or trigger was dropped a table again, keeping its history';

CREATE FUNCTION masm._tracked_snapshot(model regclass, label text, during tstzrange) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    t masm._tracking := masm._load_tracking(model);
    is_new boolean;
BEGIN
    IF label IS NULL THEN
        RAISE null_value_not_allowed USING MESSAGE = 'label must not be NULL', HINT = 'Give the snapshot a name.';
    END IF;
    EXECUTE format('INSERT INTO %s VALUES ($1, now(), $2) ON CONFLICT DO NOTHING RETURNING true', t.snapshots)
    INTO is_new USING label, masm._tracked_matrix_of(model, multirange(during));
    IF is_new IS NULL THEN
        RAISE duplicate_object USING MESSAGE = format('tracked model "%s" already has a snapshot "%s"', t.name, label),
            HINT = 'Choose another label, or call masm.drop_snapshot first.';
    END IF;
END $$;
COMMENT ON FUNCTION masm._tracked_snapshot IS 'internal: snapshot, as the owner';

CREATE FUNCTION masm.snapshot(name text, label text, during tstzrange DEFAULT NULL) RETURNS void
    AS 'MODULE_PATHNAME', 'masm_change_as_owner' LANGUAGE C;
COMMENT ON FUNCTION masm.snapshot IS 'keeps a tracked model''s present matrix under a label';

CREATE FUNCTION masm._tracked_snapshots(model regclass) RETURNS TABLE (label text, taken_at timestamptz, matrix masm.matrix)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    RETURN QUERY EXECUTE format('SELECT * FROM %s ORDER BY taken_at, label', (masm._load_tracking(model)).snapshots);
END $$;
COMMENT ON FUNCTION masm._tracked_snapshots IS 'internal: snapshots, as the owner';

CREATE FUNCTION masm.snapshots(name text) RETURNS TABLE (label text, taken_at timestamptz, matrix masm.matrix)
    AS 'MODULE_PATHNAME', 'masm_read_as_owner' LANGUAGE C STABLE ROWS 10;
COMMENT ON FUNCTION masm.snapshots IS 'the snapshots of a tracked model';

CREATE FUNCTION masm._tracked_snapshot_of(model regclass, label text) RETURNS masm.matrix
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    t masm._tracking := masm._load_tracking(model);
    matrix masm.matrix;
BEGIN
    EXECUTE format('SELECT matrix FROM %s WHERE label = $1', t.snapshots) INTO matrix USING label;
    IF matrix IS NULL THEN
        RAISE undefined_object USING MESSAGE = format('tracked model "%s" has no snapshot "%s"', t.name, label),
            HINT = 'masm.snapshots lists them.';
    END IF;
    RETURN matrix;
END $$;
COMMENT ON FUNCTION masm._tracked_snapshot_of IS 'internal: snapshot_of, as the owner';

CREATE FUNCTION masm.snapshot_of(name text, label text) RETURNS masm.matrix
    AS 'MODULE_PATHNAME', 'masm_read_as_owner' LANGUAGE C STABLE COST 10000;
COMMENT ON FUNCTION masm.snapshot_of IS 'the matrix of a snapshot';

CREATE FUNCTION masm._tracked_drop_snapshot(model regclass, label text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM masm._tracked_snapshot_of(model, label);
    EXECUTE format('DELETE FROM %s WHERE label = $1', (masm._load_tracking(model)).snapshots) USING label;
END $$;
COMMENT ON FUNCTION masm._tracked_drop_snapshot IS 'internal: drop_snapshot, as the owner';

CREATE FUNCTION masm.drop_snapshot(name text, label text) RETURNS void
    AS 'MODULE_PATHNAME', 'masm_change_as_owner' LANGUAGE C;
COMMENT ON FUNCTION masm.drop_snapshot IS 'removes a snapshot';

