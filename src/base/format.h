/* Numbers as people read them. Each result is a new string. */
#pragma once

extern char *format_count(int64 count);            /* 1,234,567 */
extern char *format_share(double share);           /* 0%, <0.1%, 2.5%, 37%, >99%, 100% */
extern char *format_duration(double microseconds); /* 850 us, 12 ms, 1.5 s, 4.2 min, 3 h, 2 d */
