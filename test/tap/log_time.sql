-- The time of a line.
SELECT no_plan();

SELECT is(masm.log_time(line, near => '2022-01-01'), expected::timestamptz, line) FROM (VALUES
    ('2021-03-04T05:06:07Z up', '2021-03-04 05:06:07'),
    ('2021-03-04t05:06:07.5-0330 up', '2021-03-04 08:36:07.5'),
    ('2021-03-04T05:06+02 up', '2021-03-04 03:06'),
    ('20210304T050607,250+01:00 up', '2021-03-04 04:06:07.25'),
    ('20210304-5:6:7:25|up', '2021-03-04 05:06:07.025'),
    ('2016-12-31T23:59:60Z leap second', '2017-01-01'),
    ('<34>1 2003-10-11T22:14:15.003Z host su', '2003-10-11 22:14:15.003'),
    ('2021-03-04 05:06:07,978 INFO up', '2021-03-04 05:06:07.978'),
    ('2021-03-04 05:06:07,42,up', '2021-03-04 05:06:07'),
    ('2021-03-04 05:06:07.123 CET [77] LOG:  up', '2021-03-04 04:06:07.123'),
    ('2021-03-04 05:06:07.123 -03 [77] LOG:  up', '2021-03-04 08:06:07.123'),
    ('2021-03-04 05:06:07 GMT+0200 up', '2021-03-04 03:06:07'),
    ('2021-03-04 05:06:07 GET /', '2021-03-04 05:06:07'),
    ('2021-03-04 05:06:07 - up', '2021-03-04 05:06:07'),
    ('2021-03-04 05:06:07 -40 degrees', '2021-03-04 05:06:07'),
    ('2021/03/04 05:06:07 [error] 7#7: down', '2021-03-04 05:06:07'),
    ('2021-03-04-05.06.07.675872 up', '2021-03-04 05:06:07.675872'),
    ('2020-Mar-01 16:24:02.783865664 Ledger:NFO up', '2020-03-01 16:24:02.783866'),
    ('081109 203615 148 INFO up', '2008-11-09 20:36:15'),
    ('::1 - bob [04/Mar/2021:05:06:07 +0530] "GET /"', '2021-03-03 23:36:07'),
    ('[Thu Mar 04 05:06:07.123456 2021] [core:error] down', '2021-03-04 05:06:07.123456'),
    ('Thu Mar  4 05:06:07 EST 2021 up', '2021-03-04 10:06:07'),
    ('Thu, 4 Mar 2021 05:06:07 GMT up', '2021-03-04 05:06:07'),
    ('04-Mar-21 05:06:07 up', '2021-03-04 05:06:07'),
    ('March 4, 2021 12:06:07 AM up', '2021-03-04 00:06:07'),
    ('Mar 4, 2021 5:06:07 PM up', '2021-03-04 17:06:07'),
    ('Dec 31 23:59:59 host up', '2021-12-31 23:59:59'),
    ('<13>Jan  1 00:00:01 host up', '2022-01-01 00:00:01'),
    ('Dec 30 10:00:00 2001-host up', '2021-12-30 10:00'),
    ('7:M 30 Dec 10:00:00.5 * up', '2021-12-30 10:00:00.5'),
    ('Feb 29 10:00:00 host up', '2020-02-29 10:00'),
    ('E1203 10:00:00.25 7 main.go:9] down', '2021-12-03 10:00:00.25'),
    ('12-17 16:13:38.811 17 23 D up', '2021-12-17 16:13:38.811'),
    ('25/03/2021 05:06:07 up', '2021-03-25 05:06:07'),
    ('3/25/2021 5:06:07 PM up', '2021-03-25 17:06:07'),
    ('03.03.2021 05:06:07 up', '2021-03-03 05:06:07'),
    (E'\033[1;32m2021-03-04 05:06:07\033[0m up', '2021-03-04 05:06:07'),
    (E'2021-03-04\u00A05:06:07\u202FPM up', '2021-03-04 17:06:07'),
    ('1614834367 up', '2021-03-04 05:06:07'),
    ('[1614834367.25] GET /2000-01-01T00:00:00', '2021-03-04 05:06:07.25'),
    ('1614834367250 up', '2021-03-04 05:06:07.25'),
    ('level=info ts=1614834367 up', '2021-03-04 05:06:07'),
    ('type=LOGIN msg=audit(1614834367.250:7): up', '2021-03-04 05:06:07.25'),
    ('FATAL 1614834367 2021.03.04 node7 down', '2021-03-04 05:06:07'),
    ('{"msg": "until 2030-01-01T00:00:00Z", "time": "2021-03-04T05:06:07Z"}', '2021-03-04 05:06:07'),
    ('{"when": "2021-03-04T05:06:07Z"}', '2021-03-04 05:06:07'),
    ('api.log.2020-01-01_00:00:00 2021-03-04 05:06:07 up', '2021-03-04 05:06:07'),
    ('03/04/2021 05:06:07 until 2030-01-01 00:00:00', NULL),
    ('17/06/09 20:10:40 up', NULL),
    ('03-04 05:06:07.000 up', NULL),
    ('2021-03-04 05:06:07 IST names three zones', NULL),
    ('2021-02-29 05:06:07 no such day', NULL),
    ('2021-03-04 25:06:07 no such hour', NULL),
    ('2021-03-04 is only a day', NULL),
    ('wrote 1073741824 bytes', NULL),
    ('sent 101112 131415 bytes', NULL),
    ('10.11.12.13 14:15 is an address', NULL),
    ('', NULL),
    (NULL, NULL)
) cases (line, expected);

SELECT is(masm.log_time('05/06/07 08:09:10', date_order => date_order), expected::timestamptz, date_order)
FROM (VALUES ('DMY', '2007-06-05 08:09:10'), ('mdy', '2007-05-06 08:09:10'), ('YMD', '2005-06-07 08:09:10'))
    cases (date_order, expected);

SELECT is(masm.log_time('Jan  1 00:00:05 host', '2021-12-31 23:59'), '2022-01-01 00:00:05', 'into the new year');
SELECT is_empty($$SELECT t FROM generate_series(date_trunc('day', now()) - interval '350 days', now(), '1 day') t
                  WHERE masm.log_time(to_char(t, 'Mon DD HH24:MI:SS')) IS DISTINCT FROM t$$,
                'by default, a log of the past year is not put in the future');

SET timezone = 'Asia/Kolkata';
SELECT is(masm.log_time('2021-03-04 05:30:00 IST'), '2021-03-04 00:00+00', 'the session''s zone settles a name');

-- What the server prints, it must read back, across changes of the clocks.
SET timezone = 'America/New_York';
CREATE TABLE instants AS
SELECT timestamptz '1999-01-01' + draw(1, i, 900000000) * interval '1 s' + draw(2, i, 1000000) * interval '1 us' AS t
FROM generate_series(1, 2000) i;
SELECT is_empty(format('SELECT t FROM instants WHERE masm.log_time(to_char(t, %L), t + ''99 days'') IS DISTINCT FROM t', form), form)
FROM unnest(ARRAY['YYYY-MM-DD HH24:MI:SS.US TZ', 'YYYY-MM-DD"T"HH24:MI:SS.USOF', 'DD/Mon/YYYY:HH24:MI:SS.US TZHTZM',
                  'Dy Mon DD HH12:MI:SS.US AM TZ YYYY']) form;
SELECT is_empty($$SELECT t FROM instants, to_char(t, 'YYYY-MM-DD HH24:MI:SS.US') line
                  WHERE masm.log_time(line) IS DISTINCT FROM line::timestamptz$$,
                'a time with no zone is in the session''s');

SELECT * FROM finish();
