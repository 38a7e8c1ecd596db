-- The loop. An input may be refused, but never with an internal error, and nothing may take long.

SELECT setseed(1.0 / :seed) \g /dev/null

CREATE TABLE tried (target text, inputs int, accepted int);
CREATE TABLE faults (target text, input bytea, query text, fault text);

-- The query's result, or NULL if it failed.
CREATE FUNCTION attempt(target text, input bytea, query text, argument anyelement) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    started timestamptz := clock_timestamp();
    result text;
BEGIN
    BEGIN
        EXECUTE query INTO result USING argument;
    EXCEPTION
        WHEN internal_error OR out_of_memory OR syntax_error_or_access_rule_violation THEN
            IF SQLSTATE NOT IN ('42703', '42804') THEN  -- masm's own, for a missing field
                INSERT INTO faults VALUES (target, input, query, SQLSTATE || ' ' || SQLERRM);
            END IF;
        WHEN others THEN NULL;
    END;
    IF clock_timestamp() - started > '20 s' THEN
        INSERT INTO faults VALUES (target, input, query, 'it took ' || (clock_timestamp() - started));
    END IF;
    RETURN result;
END $$;

CREATE PROCEDURE use_value(target targets, input bytea, value text) LANGUAGE plpgsql AS $$
DECLARE
    query text;
BEGIN
    IF attempt(target.name, input, format('SELECT from_binary(to_binary($1, %1$L), %1$L)', target.type), value) IS DISTINCT FROM value THEN
        INSERT INTO faults VALUES (target.name, input, NULL, 'it does not survive a round trip');
    END IF;
    FOR query IN SELECT uses.query FROM uses WHERE type = target.type LOOP
        PERFORM attempt(target.name, input,
                        format('SELECT count(s::text) FROM CAST($1 AS masm.%s) v, LATERAL (%s) s', target.type, query), value);
    END LOOP;
END $$;

CREATE PROCEDURE fuzz(target targets, inputs int) LANGUAGE plpgsql AS $$
DECLARE
    corpus bytea[] := target.seeds;
    input bytea;
    value text;
    accepted int := 0;
BEGIN
    FOR i IN 1..inputs LOOP
        input := any_of(CASE below(4) WHEN 0 THEN target.seeds ELSE corpus END);
        FOR change IN 0..below(3) / 2 LOOP
            input := CASE WHEN target.is_text
                THEN convert_to(mutate_text(convert_from(input, 'UTF8'), convert_from(any_of(corpus), 'UTF8')), 'UTF8')
                ELSE mutate_bytes(input, any_of(corpus)) END;
        END LOOP;
        value := attempt(target.name, input, 'SELECT ' || target.parse, input);
        CONTINUE WHEN value IS NULL OR input = ANY (corpus);

        -- What is accepted is changed further.
        accepted := accepted + 1;
        IF length(input) BETWEEN 1 AND 4000 THEN
            corpus[least(cardinality(corpus) + 1, 1 + below(400))] := input;
        END IF;
        IF target.type IS NOT NULL THEN
            CALL use_value(target, input, value);
        END IF;
        COMMIT;
    END LOOP;
    INSERT INTO tried VALUES (target.name, inputs, accepted);
END $$;

SELECT format('CALL fuzz(%L, %s)', targets, :inputs) FROM targets ORDER BY name \gexec

SELECT coalesce(target, 'all') AS target, sum(inputs) AS inputs, sum(accepted) AS "new and accepted"
FROM tried GROUP BY ROLLUP (target) ORDER BY tried.target;

\x
SELECT DISTINCT ON (target, fault) target, fault, query, encode(input, 'escape') AS input
FROM faults ORDER BY target, fault, length(faults.input) LIMIT 20;

DO $$ BEGIN
    ASSERT NOT EXISTS (TABLE faults), 'fuzzing found faults';
    ASSERT (SELECT min(accepted) > 0 FROM tried), 'a target accepted nothing, so nothing was used';
END $$;
