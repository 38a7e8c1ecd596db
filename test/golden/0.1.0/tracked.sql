SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE EXTENSION IF NOT EXISTS masm WITH SCHEMA pg_catalog;
CREATE FUNCTION public."masm_jobs$row"(syntax masm.syntax, "masm$1" bigint, "masm$2" integer, "masm$3" timestamp with time zone, "masm$4" text) RETURNS TABLE(trace text, at timestamp with time zone, id bigint, text_id text, event text)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT (log.job)::text AS job,
     log.at,
     log.id,
     ''::text AS text,
     log.line
    FROM ( SELECT "masm_jobs$row"."masm$1" AS id,
             "masm_jobs$row"."masm$2" AS job,
             "masm_jobs$row"."masm$3" AS at,
             ("masm_jobs$row"."masm$4" COLLATE "default") AS line) log
   WHERE true;
END;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.log (
    id bigint,
    job integer,
    at timestamp with time zone,
    line text
);
CREATE VIEW public.masm_jobs AS
 SELECT (1)::masm._tracking_format AS format,
    '{"at": "at", "id": "id", "event": "line", "trace": "job"}'::jsonb AS expressions,
    '01:00:00'::interval AS idle,
    '01:00:00'::interval AS period,
    NULL::text AS starts,
    '{id,job,at,line}'::name[] AS columns,
    '{"TimeZone": "UTC", "DateStyle": "ISO, MDY", "bytea_output": "hex", "IntervalStyle": "postgres", "extra_float_digits": "1", "timezone_abbreviations": "Default", "default_text_search_config": "pg_catalog.english"}'::jsonb AS settings,
    'pg_catalog, public, pg_temp'::text AS search_path;
CREATE TABLE public."masm_jobs$periods" (
    width interval NOT NULL,
    start timestamp with time zone NOT NULL,
    matrix masm.matrix NOT NULL
);
CREATE TABLE public."masm_jobs$queue" (
    "masm$queued_at" timestamp with time zone,
    "masm$change" integer,
    id bigint,
    job integer,
    at timestamp with time zone,
    line text
);
ALTER TABLE ONLY public."masm_jobs$queue" REPLICA IDENTITY FULL;
CREATE TABLE public."masm_jobs$snapshots" (
    label text NOT NULL,
    taken_at timestamp with time zone NOT NULL,
    matrix masm.matrix NOT NULL
);
CREATE TABLE public."masm_jobs$state" (
    syntax masm.syntax,
    connected_at timestamp with time zone,
    is_built boolean DEFAULT false NOT NULL,
    partition_triggers oid[] DEFAULT '{}'::oid[] NOT NULL,
    closed_before timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    forgotten_before timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    longest interval DEFAULT '00:00:00'::interval NOT NULL,
    refreshed_at timestamp with time zone,
    rows bigint DEFAULT 0 NOT NULL,
    skipped_rows bigint DEFAULT 0 NOT NULL,
    late_rows bigint DEFAULT 0 NOT NULL
);
ALTER TABLE ONLY public."masm_jobs$state" REPLICA IDENTITY FULL;
CREATE TABLE public."masm_jobs$traces" (
    key text NOT NULL,
    first_at timestamp with time zone NOT NULL,
    last_at timestamp with time zone NOT NULL,
    steps masm.steps NOT NULL
);
ALTER TABLE ONLY public."masm_jobs$traces" REPLICA IDENTITY FULL;
COPY public.log (id, job, at, line) FROM stdin;
1	1	2026-01-01 00:00:00+00	open a
2	1	2026-01-01 00:02:00+00	close a
3	1	2026-01-01 00:01:00+00	read a
\.
COPY public."masm_jobs$periods" (width, start, matrix) FROM stdin;
01:00:00	2026-01-01 00:00:00+00	{"version":1,"events":["close","open"],"transitions":[{"source":0,"target":2,"count":1,"traces":1,"squares":1},{"source":1,"target":0,"count":1,"traces":1,"squares":1},{"source":2,"target":1,"count":1,"traces":1,"squares":1,"durations":{"seconds":120,"microseconds":0,"buckets":[380],"counts":[1]}}]}
24:00:00	2026-01-01 00:00:00+00	{"version":1,"events":["close","open"],"transitions":[{"source":0,"target":2,"count":1,"traces":1,"squares":1},{"source":1,"target":0,"count":1,"traces":1,"squares":1},{"source":2,"target":1,"count":1,"traces":1,"squares":1,"durations":{"seconds":120,"microseconds":0,"buckets":[380],"counts":[1]}}]}
768:00:00	2026-01-01 00:00:00+00	{"version":1,"events":["close","open"],"transitions":[{"source":0,"target":2,"count":1,"traces":1,"squares":1},{"source":1,"target":0,"count":1,"traces":1,"squares":1},{"source":2,"target":1,"count":1,"traces":1,"squares":1,"durations":{"seconds":120,"microseconds":0,"buckets":[380],"counts":[1]}}]}
\.
COPY public."masm_jobs$queue" ("masm$queued_at", "masm$change", id, job, at, line) FROM stdin;
2027-01-04 15:46:14.021297+00	1	3	1	2026-01-01 00:01:00+00	read a
\.
COPY public."masm_jobs$snapshots" (label, taken_at, matrix) FROM stdin;
first	2027-01-04 15:46:14.002298+00	{"version":1,"events":["close","open"],"transitions":[{"source":0,"target":2,"count":1,"traces":1,"squares":1},{"source":1,"target":0,"count":1,"traces":1,"squares":1},{"source":2,"target":1,"count":1,"traces":1,"squares":1,"durations":{"seconds":120,"microseconds":0,"buckets":[380],"counts":[1]}}]}
\.
COPY public."masm_jobs$state" (syntax, connected_at, is_built, partition_triggers, closed_before, forgotten_before, longest, refreshed_at, rows, skipped_rows, late_rows) FROM stdin;
{"version":1,"name":"rules","syntax":"","isRegex":false,"children":[{"name":"open","syntax":"open","isRegex":true,"anywhere":true,"children":[]},{"name":"read","syntax":"read","isRegex":true,"anywhere":true,"children":[]},{"name":"close","syntax":"close","isRegex":true,"anywhere":true,"children":[]}]}	2027-01-04 15:46:13.985425+00	t	{}	2027-01-04 14:46:14.004944+00	-infinity	00:02:01	2027-01-04 15:46:14.004944+00	2	0	0
\.
COPY public."masm_jobs$traces" (key, first_at, last_at, steps) FROM stdin;
1	2026-01-01 00:00:00+00	2026-01-01 00:02:00+00	{"version":1,"events":["close","open"],"steps":[2,63902822400000000,0,1,1,120000000,0,1]}
\.
ALTER TABLE ONLY public."masm_jobs$periods"
    ADD CONSTRAINT "masm_jobs$periods_pkey" PRIMARY KEY (width, start);
ALTER TABLE ONLY public."masm_jobs$snapshots"
    ADD CONSTRAINT "masm_jobs$snapshots_pkey" PRIMARY KEY (label);
CREATE INDEX "masm_jobs$traces_first_at_idx" ON public."masm_jobs$traces" USING btree (first_at);
CREATE INDEX "masm_jobs$traces_hashtextextended_last_at_idx" ON public."masm_jobs$traces" USING btree (hashtextextended(key, (0)::bigint), last_at);
CREATE INDEX "masm_jobs$traces_last_at_idx" ON public."masm_jobs$traces" USING btree (last_at);
CREATE CONSTRAINT TRIGGER consent AFTER INSERT ON public."masm_jobs$queue" FROM public.log NOT DEFERRABLE INITIALLY IMMEDIATE FOR EACH ROW WHEN (false) EXECUTE FUNCTION masm._enqueue();
CREATE TRIGGER "masm_jobs$queue" AFTER INSERT OR UPDATE OF id, job, at, line ON public.log FOR EACH ROW WHEN (('public."masm_jobs$queue"'::regclass IS NOT NULL)) EXECUTE FUNCTION masm._enqueue();
ALTER TABLE public.log ENABLE ALWAYS TRIGGER "masm_jobs$queue";
CREATE TRIGGER "masm_jobs$update" AFTER UPDATE ON public.log FOR EACH ROW WHEN (('public."masm_jobs$queue"'::regclass IS NOT NULL)) EXECUTE FUNCTION masm._enqueue();
ALTER TABLE public.log ENABLE ALWAYS TRIGGER "masm_jobs$update";
