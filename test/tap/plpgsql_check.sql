-- plpgsql_check reads every PL/pgSQL function of the extension, and its static SQL.
SELECT EXISTS (SELECT FROM pg_available_extensions WHERE name = 'plpgsql_check') AS is_available \gset
\if :is_available
\else
    \echo '1..0 # SKIP this server has no plpgsql_check'
    \quit
\endif

CREATE EXTENSION plpgsql_check;
SELECT no_plan();

SELECT is((SELECT string_agg(format('line %s: %s', lineno, message), E'\n')
           FROM plpgsql_check_function_tb(p.oid, fatal_errors => false, extra_warnings => true,
                                          anyelememttype => 'tstzrange', anycompatibletype => 'tstzrange')
           WHERE message !~ 'result of dynamic SQL|is maybe unmodified'), -- It cannot see into EXECUTE.
          NULL, p.oid::regprocedure::text)
FROM pg_proc p JOIN pg_language l ON l.oid = p.prolang
WHERE p.pronamespace = 'masm'::regnamespace AND l.lanname = 'plpgsql'
ORDER BY p.proname;

SELECT * FROM finish();
