-- Random changes to an input.

CREATE FUNCTION below(n int) RETURNS int LANGUAGE sql RETURN floor(random() * n);

CREATE FUNCTION any_of(choices anyarray) RETURNS anyelement LANGUAGE plpgsql AS $$
BEGIN
    RETURN choices[1 + below(cardinality(choices))];
END $$;

CREATE FUNCTION mutate_bytes(input bytea, other bytea) RETURNS bytea LANGUAGE plpgsql AS $$
DECLARE
    at int := 1 + below(length(input));
BEGIN
    RETURN CASE below(7)
        WHEN 0 THEN overlay(input PLACING '' FROM at FOR 1 + below(8))
        WHEN 1 THEN overlay(input PLACING substr(other, 1 + below(length(other)), 1 + below(24)) FROM at FOR below(8))
        WHEN 2 THEN overlay(input PLACING any_of(ARRAY['\xffffffff07', '\xffffffffffffffff7f', '\x8080808008', '\xfff8000000000000',
                                                       '\x00', '\x0a', '\x0d', '\xefbbbf', '\xfffe', '\xe697']::bytea[]) FROM at FOR 1)
        WHEN 3 THEN overlay(input PLACING set_byte('\x00', 0, below(256)) FROM at FOR 1)
        WHEN 4 THEN CASE below(4) WHEN 0 THEN substr(input, 1, at) ELSE overlay(input PLACING substr(input, at, below(16)) FROM at FOR 0) END
        ELSE overlay(input PLACING set_byte('\x00', 0, below(8)) FROM at FOR 1)
    END;
END $$;

CREATE FUNCTION replace_any(input text, pattern text, replacement text) RETURNS text LANGUAGE sql
RETURN regexp_replace(input, pattern, replacement, 1, 1 + below(regexp_count(input, pattern)));

-- Most of these keep JSON well-formed, so that they reach the checks behind the parser.
CREATE FUNCTION mutate_text(input text, other text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    RETURN CASE below(10)
        WHEN 0 THEN replace_any(input, '\d+', any_of('{-1,0.5,1e400,1e-320,61,100,255,999999,2147483647,2147483648,4611686018427387904,9223372036854775807}'::text[]))
        WHEN 1 THEN replace_any(input, '\{[^{}]*\},|\d+,', any_of(ARRAY['', '\&\&']))
        WHEN 2 THEN replace_any(input, '\[[^][]*\]|true|false', any_of('{[],[1],[0],"[1,1]",null,true,false}'::text[]))
        WHEN 3 THEN regexp_replace(input, '"(count|traces|squares|visits|ends|support|exceptions)":\d+', '\&' || repeat('0', 1 + below(16)), 'g')
        WHEN 4 THEN replace_any(input, '"[^"]*"', any_of(ARRAY['""', '"open"', '"' || repeat('é<&', 1 + below(200)) || '"']))
        WHEN 5 THEN overlay(input PLACING substr(other, 1 + below(length(other)), 1 + below(20)) FROM 1 + below(length(input)) FOR below(5))
        WHEN 6 THEN overlay(input PLACING any_of(string_to_array(
            '( ) [ ] { } | * + ? \ \\ ^ $ . : - / , = " (?i) (?x) (?<n> (?= (?<= (?: (?| \\K \\C \\Q \\E \\1 (?R) (*ACCEPT) (*UTF) {0} {2,} %{ %{INT:n} <*> 日 T Z', ' '))
            FROM 1 + below(length(input)) FOR below(2))
        ELSE replace_any(input, '\d+', below(8)::text)
    END;
END $$;
