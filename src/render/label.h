/* Words and numbers as pictures show them. Each result is a new string, not yet escaped. */
#pragma once

#define LABEL_WIDTH 28
#define LABEL_LINES 4

/* Breaks text into at most `max_lines` lines of `width` characters. "..." marks what is cut. */
extern char *wrap_label(const char *text, int width, int max_lines);

extern char *format_count(int64 count);            /* 1,234,567 */
extern char *format_share(double share);           /* 0%, <0.1%, 2.5%, 37%, >99%, 100% */
extern char *format_duration(double microseconds); /* 850 us, 12 ms, 1.5 s, 4.2 min, 3 h, 2 d */
