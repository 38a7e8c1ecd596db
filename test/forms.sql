-- Converts a value of one of masm's types between its text and its other two forms.

CREATE FUNCTION convert_value(query text, argument anyelement, type text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    result text;
BEGIN
    EXECUTE format(query, type) INTO result USING argument;
    RETURN result;
END $$;

SELECT format('CREATE CAST (masm.%1$s AS bytea) WITHOUT FUNCTION', type), format('CREATE CAST (bytea AS masm.%1$s) WITHOUT FUNCTION', type),
       format('CREATE UNLOGGED TABLE received_%1$s (value masm.%1$s)', type)
FROM unnest('{syntax,traces,matrix,model,profile,steps}'::text[]) type \gexec

CREATE FUNCTION to_text(value text, type text) RETURNS text RETURN convert_value('SELECT $1::masm.%s', value, type);
CREATE FUNCTION to_binary(value text, type text) RETURNS bytea RETURN convert_value('SELECT masm.%1$s_send($1::masm.%1$s)', value, type)::bytea;
CREATE FUNCTION to_stored(value text, type text) RETURNS bytea RETURN convert_value('SELECT $1::masm.%s::bytea', value, type)::bytea;
CREATE FUNCTION from_stored(bytes bytea, type text) RETURNS text RETURN convert_value('SELECT $1::masm.%s', bytes, type);

-- No SQL can call a receive function, but binary COPY does.
CREATE FUNCTION from_binary(bytes bytea, type text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    file text := current_setting('data_directory') || '/../binary.copy';
BEGIN
    EXECUTE format('COPY (SELECT %L::bytea) TO %L (FORMAT binary)', bytes, file);
    EXECUTE format('COPY received_%s FROM %L (FORMAT binary)', type, file);
    RETURN convert_value('DELETE FROM received_%s RETURNING value', 0, type);
END $$;
