-- Finding a tracked model and its parts.
--
-- The extension has no tables. A model is ordinary objects of its owner, so ordinary privileges
-- guard it and pg_dump saves it. For the model "jobs" they are:
--
--   masm_jobs            a view of one row: the definition, which no granted privilege can change
--   masm_jobs$row        a function: the owner's expressions, bound to their objects when created
--   masm_jobs$state      one row: how far the refreshes have got; a refresh locks it
--   masm_jobs$queue      copies of the source's new rows
--   masm_jobs$traces     a row per trace, open or closed
--   masm_jobs$periods    the matrix of the closed traces that began in each period
--   masm_jobs$snapshots  named matrices

CREATE DOMAIN masm._tracking_format AS integer;
COMMENT ON DOMAIN masm._tracking_format IS 'internal: marks the view that defines a tracked model';

-- Every function of tracking takes one of these. A part's name is ready for use in SQL.
CREATE TYPE masm._tracking AS (
    name text,
    idle interval,
    period interval,
    starts text,
    columns name[],        -- of the queue, as the row function takes them
    settings jsonb,        -- under which the expressions were written
    search_path text,
    syntax masm.syntax,
    closed_before timestamptz,     -- a trace is closed if it ended before this
    forgotten_before timestamptz,
    longest interval,              -- no trace has lasted longer
    row_function text,
    state text,
    queue text,
    traces text,
    periods text,
    snapshots text
);
COMMENT ON TYPE masm._tracking IS 'internal: a model''s definition, state and parts';

CREATE FUNCTION masm._tracked_views() RETURNS TABLE (name text, schema name, owner oid, view regclass)
LANGUAGE sql STABLE ROWS 10
BEGIN ATOMIC
    SELECT substr(c.relname, length('masm_') + 1), n.nspname, c.relowner, c.oid
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relname LIKE 'masm\_%' AND c.relname !~ '[.$]' AND c.relkind = 'v' AND c.relpersistence = 'p'
      AND EXISTS (SELECT FROM pg_attribute a
                  WHERE (a.attrelid, a.attnum, a.atttypid) = (c.oid, 1, 'masm._tracking_format'::regtype));
END;
COMMENT ON FUNCTION masm._tracked_views IS 'internal: the models of all roles';

-- One's own model comes first, so that no other role can take its name over.
CREATE FUNCTION masm._find_tracked(wanted text) RETURNS regclass
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    views regclass[];
    full_names text;
    is_readable boolean;
BEGIN
    SELECT array_agg(v.view), string_agg(v.schema || '.' || v.name, ', ' ORDER BY v.schema),
           has_table_privilege(v.view, 'SELECT')
    INTO views, full_names, is_readable
    FROM masm._tracked_views() v
    WHERE wanted COLLATE "C" IN (v.name, v.schema || '.' || v.name)
    GROUP BY pg_get_userbyid(v.owner) = current_user, 3
    ORDER BY pg_get_userbyid(v.owner) = current_user DESC, 3 DESC
    LIMIT 1;

    IF NOT FOUND THEN
        RAISE undefined_object USING MESSAGE = format('tracked model "%s" does not exist', wanted),
            HINT = 'The view masm.status lists the models, and masm.track creates one.';
    ELSIF cardinality(views) > 1 AND is_readable THEN
        RAISE ambiguous_alias USING MESSAGE = format('several tracked models are named "%s"', wanted),
            HINT = format('Name one of %s.', full_names);
    END IF;
    RETURN views[1];
END $$;
COMMENT ON FUNCTION masm._find_tracked IS 'internal: the view that defines a model';

CREATE FUNCTION masm._name_parts(schema name, model text) RETURNS masm._tracking
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    t masm._tracking;
    prefix text := format('%I."masm_%s$', schema, replace(model, '"', '""'));
BEGIN
    t.name := model;
    t.row_function := prefix || 'row"';
    t.state := prefix || 'state"';
    t.queue := prefix || 'queue"';
    t.traces := prefix || 'traces"';
    t.periods := prefix || 'periods"';
    t.snapshots := prefix || 'snapshots"';
    RETURN t;
END $$;
COMMENT ON FUNCTION masm._name_parts IS 'internal: the names of a model''s parts';

CREATE FUNCTION masm._column_list(columns name[], prefix text DEFAULT '') RETURNS text LANGUAGE sql IMMUTABLE
RETURN (SELECT string_agg(prefix || quote_ident(name), ', ') FROM unnest(columns) name);
COMMENT ON FUNCTION masm._column_list IS 'internal: SQL for a list of columns';

-- A schema's owner can replace anything in it. What is not the model owner's own must not run.
CREATE FUNCTION masm._check_parts(t masm._tracking, owner oid) RETURNS void
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    part text;
BEGIN
    SELECT p.name INTO part
    FROM (SELECT name, (SELECT relowner FROM pg_class WHERE oid = to_regclass(name))
          FROM unnest(ARRAY[t.state, t.queue, t.traces, t.periods, t.snapshots]) name
          UNION ALL
          SELECT t.row_function, (SELECT proowner FROM pg_proc WHERE oid = to_regproc(t.row_function))) p (name, role)
    WHERE p.role IS DISTINCT FROM owner;

    IF FOUND THEN
        RAISE object_not_in_prerequisite_state USING
            MESSAGE = format('tracked model "%s" is damaged: %s is missing or has another owner', t.name, part),
            HINT = 'A model''s parts keep their names, and have one schema and one owner.';
    END IF;
END $$;
COMMENT ON FUNCTION masm._check_parts IS 'internal: refuses a damaged model';

CREATE FUNCTION masm._load_tracking(model regclass) RETURNS masm._tracking
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    v record;
    t masm._tracking;
BEGIN
    SELECT * INTO v FROM masm._tracked_views() WHERE view = model AND pg_get_userbyid(owner) = current_user;
    IF NOT FOUND THEN
        RAISE insufficient_privilege USING MESSAGE = format('%s is not a tracked model of this role', model),
            HINT = 'Call the function that takes the model''s name.';
    END IF;
    t := masm._name_parts(v.schema, v.name);
    PERFORM masm._check_parts(t, v.owner);

    EXECUTE format('SELECT idle, period, starts, columns, settings, search_path,
                           syntax, closed_before, forgotten_before, longest FROM %s, %s', model, t.state)
    INTO STRICT t.idle, t.period, t.starts, t.columns, t.settings, t.search_path,
                t.syntax, t.closed_before, t.forgotten_before, t.longest;
    RETURN t;
END $$;
COMMENT ON FUNCTION masm._load_tracking IS 'internal: reads a model''s definition and state';

-- Waits for other changes to the model, and for nothing else.
CREATE FUNCTION masm._lock_tracking(model regclass) RETURNS masm._tracking
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    t masm._tracking := masm._load_tracking(model);
BEGIN
    EXECUTE format('UPDATE %s SET closed_before = closed_before', t.state);
    RETURN masm._load_tracking(model);
END $$;
COMMENT ON FUNCTION masm._lock_tracking IS 'internal: reads a model in order to change it';

-- The queue's trigger names the source, whose triggers name the queue. All go when the source does.
-- Each table has two, and is_source and is_partition mark the one that names the columns.
CREATE FUNCTION masm._tracking_triggers(t masm._tracking)
RETURNS TABLE (trigger oid, relation regclass, is_source boolean, is_partition boolean, is_enabled boolean, columns int2[])
LANGUAGE sql STABLE ROWS 10
BEGIN ATOMIC
    WITH RECURSIVE triggers (oid) AS (
        SELECT g.oid
        FROM pg_trigger consent
        JOIN pg_trigger g ON (g.tgrelid, g.tgfoid) = (consent.tgconstrrelid, consent.tgfoid)
        JOIN pg_depend d
          ON (d.classid, d.objid, d.refclassid, d.refobjid) = (g.tableoid, g.oid, 'pg_class'::regclass, consent.tgrelid)
        WHERE consent.tgrelid = to_regclass(t.queue) AND consent.tgfoid = 'masm._enqueue'::regproc
        UNION ALL
        SELECT copy.oid FROM triggers JOIN pg_trigger copy ON copy.tgparentid = triggers.oid)
    SELECT g.oid, g.tgrelid, has_columns AND g.tgparentid = 0, has_columns AND g.tgparentid <> 0 AND c.relkind <> 'p',
           g.tgenabled IN ('O', 'A'), g.tgattr::int2[]
    FROM triggers JOIN pg_trigger g USING (oid) JOIN pg_class c ON c.oid = g.tgrelid,
         LATERAL (SELECT cardinality(g.tgattr::int2[]) > 0) named (has_columns);
END;
COMMENT ON FUNCTION masm._tracking_triggers IS 'internal: the tables that feed a model';

CREATE FUNCTION masm._source_state(t masm._tracking) RETURNS text LANGUAGE sql STABLE
RETURN (SELECT CASE WHEN count(*) FILTER (WHERE is_source) = 0 THEN 'source dropped'
                    WHEN every(is_enabled) THEN 'ok' ELSE 'trigger disabled' END
        FROM masm._tracking_triggers(t));
COMMENT ON FUNCTION masm._source_state IS 'internal: whether new rows reach a model';

