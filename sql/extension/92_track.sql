-- Creating and removing a tracked model.

CREATE FUNCTION masm._check_source(source regclass) RETURNS void
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM pg_class c
                   WHERE oid = source AND relpersistence <> 't'
                     AND (relkind = 'p' OR relkind = 'r' AND NOT EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid)))
    THEN
        RAISE wrong_object_type USING MESSAGE = format('cannot track %s', source),
            HINT = 'Name a plain or partitioned table that is not temporary and has no inheritance children.';
    ELSIF NOT has_table_privilege(source, 'SELECT') OR NOT has_table_privilege(source, 'TRIGGER') THEN
        RAISE insufficient_privilege USING MESSAGE = format('permission denied for table %s', source),
            HINT = 'Tracking needs the privileges SELECT and TRIGGER.';
    ELSIF row_security_active(source) THEN
        RAISE insufficient_privilege USING MESSAGE = format('row security hides rows of %s from this role', source),
            HINT = 'Track it as a role that sees every row, and use a filter.';
    END IF;
END $$;
COMMENT ON FUNCTION masm._check_source IS 'internal: refuses a table that this role cannot track';

CREATE FUNCTION masm._check_model_name(model text, schema name) RETURNS void
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    max_length constant int := current_setting('max_identifier_length')::int - length('masm_$snapshots');
BEGIN
    IF octet_length(model) NOT BETWEEN 1 AND max_length OR model ~ '[.$]' THEN
        RAISE invalid_name USING MESSAGE = format('"%s" cannot name a tracked model', model),
            HINT = format('Give a name of 1 to %s bytes with no dot or dollar sign.', max_length);
    ELSIF schema ~ '^(pg_|masm$)' THEN
        RAISE invalid_schema_name USING MESSAGE = format('schema "%s" cannot hold a tracked model', schema),
            HINT = 'Name a schema of your own that is not temporary.';
    ELSIF EXISTS (SELECT FROM masm._tracked_views() v
                  WHERE v.name = model AND (v.schema = _check_model_name.schema OR pg_get_userbyid(v.owner) = current_user))
    THEN
        RAISE duplicate_object USING MESSAGE = format('tracked model "%s" already exists', model),
            HINT = 'Choose another name, or call masm.untrack first.';
    END IF;
END $$;
COMMENT ON FUNCTION masm._check_model_name IS 'internal: refuses a bad or taken name, or a bad schema';

-- Days and months vary with the time zone and the calendar, and a model must not.
CREATE FUNCTION masm._fixed_interval(what text, length interval) RETURNS interval
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF length <= '0' OR length > '10 years' THEN
        RAISE invalid_parameter_value USING MESSAGE = format('%s is out of range', what),
            HINT = 'Give more than zero, and at most 10 years.';
    END IF;
    RETURN make_interval(secs => extract(epoch FROM length));
END $$;
COMMENT ON FUNCTION masm._fixed_interval IS 'internal: an interval in seconds alone';

CREATE FUNCTION masm._home_schema(source regclass, search_path text) RETURNS name
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    home name;
BEGIN
    SELECT nspname INTO home
    FROM pg_namespace n, strpos(', ' || search_path || ',', ', ' || quote_ident(nspname) || ',') place,
         LATERAL (SELECT n.oid = relnamespace FROM pg_class WHERE oid = source) s (has_source)
    WHERE (has_source OR place > 0) AND nspname !~ '^(pg_|masm$)' AND has_schema_privilege(n.oid, 'CREATE')
    ORDER BY has_source DESC, place
    LIMIT 1;

    IF NOT FOUND THEN
        RAISE insufficient_privilege USING MESSAGE = 'no schema can hold the model''s tables',
            HINT = 'This role needs CREATE on the source''s schema, on one in its search path, or on one given as schema.';
    END IF;
    RETURN home;
END $$;
COMMENT ON FUNCTION masm._home_schema IS 'internal: the schema for a new model';

-- The two columns that order tied rows: a number, and a text in byte order.
CREATE FUNCTION masm._id_columns(source regclass, id text) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    id_type regtype;
    id_name name;
    repeats boolean;
BEGIN
    SELECT coalesce(nullif(y.typbasetype, 0), y.oid), attname INTO id_type, id_name
    FROM pg_attribute JOIN pg_type y ON y.oid = atttypid
    WHERE attrelid = source AND attnum > 0 AND id IN (attname, quote_ident(attname));

    IF NOT FOUND THEN
        RAISE undefined_column USING MESSAGE = format('%s has no column "%s"', source, id),
            HINT = 'id names a unique column. It cannot be an expression.';
    ELSIF id_type <> ALL ('{smallint, integer, bigint, text, varchar, bpchar, uuid}'::regtype[]) THEN
        RAISE datatype_mismatch USING MESSAGE = format('id cannot be of type %s', id_type),
            HINT = 'Name a column that is an integer, a text or a uuid.';
    END IF;

    -- A partitioned table cannot have a unique index on its id alone, so a sample must do.
    EXECUTE format('SELECT count(id) > count(DISTINCT id) FROM (SELECT %I::text FROM %s LIMIT 1000) sample (id)',
                   id_name, source)
    INTO repeats;
    IF repeats THEN
        RAISE unique_violation USING MESSAGE = format('column "%s" of %s is not unique', id_name, source),
            HINT = 'id must tell the rows apart. An identity column does.';
    END IF;
    RETURN format(CASE WHEN id_type = ANY ('{smallint, integer, bigint}'::regtype[])
                       THEN '%I::bigint, ''''::pg_catalog.text' ELSE '0::bigint, %I::pg_catalog.text' END, id_name);
END $$;
COMMENT ON FUNCTION masm._id_columns IS 'internal: SQL for the order of tied rows';

CREATE FUNCTION masm._execute_in_path(statement text, search_path text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM set_config('search_path', search_path, true);
    EXECUTE statement;
END $$;
COMMENT ON FUNCTION masm._execute_in_path IS 'internal: runs SQL that holds the caller''s expressions';

-- Asks the parser, through a function that exists for a moment. In WHERE it also refuses
-- aggregates, window functions and sets, none of which is a value of one row.
CREATE FUNCTION masm._columns_used(t masm._tracking, source regclass, outputs text, filter text) RETURNS name[]
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    columns name[];
BEGIN
    PERFORM masm._execute_in_path(
        format('CREATE FUNCTION %s(syntax masm.syntax) RETURNS boolean
                RETURN EXISTS (SELECT FROM %s WHERE ROW(%s) IS NULL AND %s)', t.row_function, source, outputs, filter),
        t.search_path);

    SELECT array_agg(a.attname ORDER BY a.attnum) INTO columns
    FROM pg_attribute a, pg_proc p
    WHERE a.attrelid = source AND a.attnum > 0 AND NOT a.attisdropped AND p.oid = t.row_function::regproc
      AND (p.prosqlbody::text LIKE '%:varattno 0 %' -- a reference to the whole row
           OR (a.attrelid, a.attnum) IN (SELECT refobjid, refobjsubid FROM pg_depend
                                         WHERE (classid, objid, refclassid) = (p.tableoid, p.oid, 'pg_class'::regclass)));
    EXECUTE format('DROP FUNCTION %s', t.row_function);

    IF EXISTS (SELECT FROM pg_attribute WHERE attrelid = source AND attname = ANY (columns) AND attgenerated = 'v') THEN
        RAISE feature_not_supported USING MESSAGE = 'a trigger cannot read a virtual generated column',
            HINT = 'Use the column''s expression instead.';
    END IF;
    RETURN columns;
END $$;
COMMENT ON FUNCTION masm._columns_used IS 'internal: checks expressions, and lists their columns';

-- It depends on no table, so it serves the source and the queue alike, and outlives the source.
CREATE FUNCTION masm._create_row_function(t masm._tracking, source regclass, outputs text, filter text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM masm._execute_in_path(
        format('CREATE FUNCTION %s(syntax masm.syntax, %s)
                RETURNS TABLE (trace pg_catalog.text, at pg_catalog.timestamptz, id bigint, text_id pg_catalog.text,
                               event pg_catalog.text) LANGUAGE sql STABLE
                BEGIN ATOMIC SELECT %s FROM (SELECT %s) %I WHERE %s; END',
               t.row_function,
               string_agg(format('masm$%s %s', c.number, format_type(a.atttypid, NULL)), ', ' ORDER BY c.number), outputs,
               string_agg(format('masm$%s %s AS %I', c.number,
                                 'COLLATE ' || nullif(a.attcollation, 0)::regcollation, c.name),
                          ', ' ORDER BY c.number),
               (SELECT relname FROM pg_class WHERE oid = source), filter),
        t.search_path)
    FROM unnest(t.columns) WITH ORDINALITY c (name, number)
    JOIN pg_attribute a ON (a.attrelid, a.attname) = (source, c.name);
END $$;
COMMENT ON FUNCTION masm._create_row_function IS 'internal: stores a model''s expressions';

CREATE FUNCTION masm._create_tables(t masm._tracking) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    EXECUTE format($sql$
        CREATE TABLE %1$s (
            syntax masm.syntax,
            connected_at timestamptz,
            is_built boolean NOT NULL DEFAULT false,
            partition_triggers oid[] NOT NULL DEFAULT '{}',
            closed_before timestamptz NOT NULL DEFAULT '-infinity',
            forgotten_before timestamptz NOT NULL DEFAULT '-infinity',
            longest interval NOT NULL DEFAULT '0',
            refreshed_at timestamptz,
            rows bigint NOT NULL DEFAULT 0,
            skipped_rows bigint NOT NULL DEFAULT 0,
            late_rows bigint NOT NULL DEFAULT 0);
        INSERT INTO %1$s DEFAULT VALUES;

        CREATE TABLE %2$s (key text NOT NULL, first_at timestamptz NOT NULL, last_at timestamptz NOT NULL,
                           steps masm.steps NOT NULL);
        CREATE INDEX ON %2$s (hashtextextended(key, 0), last_at); -- A key may be too long for an index.
        CREATE INDEX ON %2$s (first_at);
        CREATE INDEX ON %2$s (last_at);

        CREATE TABLE %3$s (width interval, start timestamptz, matrix masm.matrix NOT NULL, PRIMARY KEY (width, start));
        CREATE TABLE %4$s (label text PRIMARY KEY, taken_at timestamptz NOT NULL, matrix masm.matrix NOT NULL);

        -- Under a publication of all tables, a table with no key would refuse changes.
        ALTER TABLE %1$s REPLICA IDENTITY FULL;
        ALTER TABLE %2$s REPLICA IDENTITY FULL
        $sql$, t.state, t.traces, t.periods, t.snapshots);
END $$;
COMMENT ON FUNCTION masm._create_tables IS 'internal: creates the tables of a model''s history';

CREATE FUNCTION masm._create_queue(t masm._tracking, source regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    column_list text := masm._column_list(t.columns);
    prefix text := 'masm_' || t.name;
    source_table pg_class := (SELECT c FROM pg_class c WHERE oid = source);
    can_move_rows boolean := source_table.relkind = 'p' OR source_table.relispartition;
BEGIN
    EXECUTE format('CREATE TABLE %1$s USING heap AS
                        SELECT now() AS masm$queued_at, 1 AS masm$change, %2$s FROM %3$s WITH NO DATA;
                    ALTER TABLE %1$s REPLICA IDENTITY FULL', t.queue, column_list, source);

    IF EXISTS (SELECT FROM pg_trigger WHERE (tgrelid, tgname) = (source, prefix || '$update')) THEN
        prefix := 'masm_' || md5(t.queue); -- Another role's model has the same name.
    END IF;
    EXECUTE format('CREATE TRIGGER %1$I AFTER INSERT OR %2$s UPDATE OF %3$s ON %4$s
                        FOR EACH ROW WHEN (%5$L::regclass IS NOT NULL) EXECUTE FUNCTION masm._enqueue();
                    CREATE TRIGGER %6$I AFTER UPDATE ON %4$s
                        FOR EACH ROW WHEN (%5$L::regclass IS NOT NULL) EXECUTE FUNCTION masm._enqueue();
                    CREATE CONSTRAINT TRIGGER consent AFTER INSERT ON %5$s FROM %4$s
                        FOR EACH ROW WHEN (false) EXECUTE FUNCTION masm._enqueue()',
                   prefix || '$queue', CASE WHEN can_move_rows THEN 'DELETE OR' END, column_list, source, t.queue,
                   prefix || '$update');

    -- Logical replication skips ordinary triggers.
    IF pg_has_role(source_table.relowner, 'USAGE') THEN
        EXECUTE format('ALTER TABLE %s ENABLE ALWAYS TRIGGER %I, ENABLE ALWAYS TRIGGER %I',
                       source, prefix || '$queue', prefix || '$update');
    END IF;
END $$;
COMMENT ON FUNCTION masm._create_queue IS 'internal: starts queuing a table''s new rows';

-- The definition is the view's text, and its columns are what users can read of it.
CREATE FUNCTION masm._create_view(t masm._tracking, schema name, expressions jsonb) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    EXECUTE format('CREATE OR REPLACE VIEW %I.%I AS
                    SELECT 1::masm._tracking_format AS format, %L::jsonb AS expressions, %L::interval AS idle,
                           %L::interval AS period, %L::text AS starts, %L::name[] AS columns,
                           %L::jsonb AS settings, %L::text AS search_path',
                   schema, 'masm_' || t.name, expressions, t.idle, t.period, t.starts, t.columns, t.settings, t.search_path);
END $$;
COMMENT ON FUNCTION masm._create_view IS 'internal: stores a model''s definition';

-- Gives a model its expressions and its source. The next refresh reads the rows already there.
CREATE FUNCTION masm._connect_source(t masm._tracking, schema name, source regclass, expressions jsonb) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    -- A line break ends any comment in an expression.
    filter text := format(E'(%s\n)', coalesce(expressions->>'filter', 'true'));
    at text := format(E'(%s\n)::pg_catalog.timestamptz', expressions->>'at');
    outputs text;
BEGIN
    PERFORM masm._check_source(source);
    -- Conditions on the time may be tested before the filter, which must still guard its expression.
    IF NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = source AND quote_ident(attname) = expressions->>'at'
                                              AND atttypid = ANY ('{timestamp, timestamptz}'::regtype[])) THEN
        at := format('CASE WHEN %s THEN %s END', filter, at);
    END IF;
    outputs := format(E'(%s\n)::pg_catalog.text, %s, %s, (%s\n)::pg_catalog.text',
                      expressions->>'trace', at, masm._id_columns(source, expressions->>'id'), expressions->>'event');

    t.settings := (SELECT jsonb_object_agg(name, current_setting(name))
                   FROM unnest('{TimeZone, DateStyle, IntervalStyle, timezone_abbreviations, extra_float_digits,
                                 bytea_output, default_text_search_config}'::text[]) name);
    t.columns := masm._columns_used(t, source, outputs, filter);
    PERFORM masm._create_row_function(t, source, outputs, filter);
    PERFORM masm._create_queue(t, source);
    PERFORM masm._create_view(t, schema, jsonb_strip_nulls(expressions));
    PERFORM masm._try_expressions(t);
    EXECUTE format('UPDATE %s SET syntax = $1, connected_at = now(), is_built = false', t.state) USING t.syntax;
END $$;
COMMENT ON FUNCTION masm._connect_source IS 'internal: ties a model to a table';

CREATE FUNCTION masm._create_tracking(name text, source regclass, expressions jsonb, idle interval, starts text,
                                     syntax masm.syntax, period interval, schema name, search_path text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    missing text;
    t masm._tracking;
BEGIN
    SELECT key INTO missing
    FROM jsonb_each_text(jsonb_build_object('name', name, 'source', source, 'idle', idle, 'period', period)
                         || expressions - 'filter')
    WHERE value IS NULL;
    IF FOUND THEN
        RAISE null_value_not_allowed USING MESSAGE = format('%s must not be NULL', missing),
            HINT = 'Give it a value, or leave it out if it has a default.';
    END IF;

    schema := coalesce(schema, masm._home_schema(source, search_path));
    PERFORM masm._check_model_name(name, schema);
    t := masm._name_parts(schema, name);
    t.idle := masm._fixed_interval('idle', idle);
    t.period := masm._fixed_interval('period', period);
    t.starts := starts;
    t.syntax := syntax;
    t.search_path := search_path;
    PERFORM masm._create_tables(t);
    PERFORM masm._connect_source(t, schema, source, expressions);
END $$;
COMMENT ON FUNCTION masm._create_tracking IS 'internal: creates a model';

-- With "$user" resolved, and with the temporary schema of whoever refreshes last.
CREATE FUNCTION masm._resolved_path() RETURNS text LANGUAGE sql STABLE
RETURN array_to_string('pg_catalog'::text
                       || ARRAY(SELECT quote_ident(name) FROM unnest(current_schemas(false)) name WHERE name !~ '^pg_')
                       || 'pg_temp'::text, ', ');
COMMENT ON FUNCTION masm._resolved_path IS 'internal: the caller''s search path';

CREATE FUNCTION masm.track(name text, source regclass, id text, trace text, event text, at text, idle interval,
                           filter text DEFAULT NULL, starts text DEFAULT NULL, syntax masm.syntax DEFAULT NULL,
                           period interval DEFAULT '1 hour', schema name DEFAULT NULL) RETURNS void
LANGUAGE sql
RETURN masm._create_tracking(name, source,
                            jsonb_build_object('id', id, 'trace', trace, 'event', event, 'at', at, 'filter', filter),
                            idle, starts, syntax, period, schema, masm._resolved_path());
COMMENT ON FUNCTION masm.track IS 'registers a model over a log table, for masm.refresh to keep current';

-- Dropping the queue drops its triggers. Writers lock the source first, so this must too.
CREATE FUNCTION masm._disconnect_source(t masm._tracking) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET client_min_messages = warning AS $$
DECLARE
    source regclass := (SELECT relation FROM masm._tracking_triggers(t) WHERE is_source);
BEGIN
    IF has_table_privilege(source, 'UPDATE, DELETE, TRUNCATE') THEN
        EXECUTE format('LOCK %s', source);
    END IF;
    EXECUTE format('DROP TABLE IF EXISTS %s CASCADE; DROP FUNCTION IF EXISTS %s', t.queue, t.row_function);
END $$;
COMMENT ON FUNCTION masm._disconnect_source IS 'internal: unties a model from its table';

-- It also removes a damaged model, so it loads nothing.
CREATE FUNCTION masm._tracked_untrack(model regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET client_min_messages = warning AS $$
DECLARE
    t masm._tracking := (SELECT masm._name_parts(schema, name) FROM masm._tracked_views() WHERE view = model);
BEGIN
    EXECUTE format('DROP VIEW %s; DROP TABLE IF EXISTS %s, %s, %s, %s', model, t.state, t.traces, t.periods, t.snapshots);
    PERFORM masm._disconnect_source(t);
END $$;
COMMENT ON FUNCTION masm._tracked_untrack IS 'internal: untrack, as the owner';

CREATE FUNCTION masm.untrack(name text) RETURNS void AS 'MODULE_PATHNAME', 'masm_change_as_owner' LANGUAGE C;
COMMENT ON FUNCTION masm.untrack IS 'removes a tracked model, with its history and snapshots';

