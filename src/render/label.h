/* Words and numbers as pictures show them. Each result is a new string, not yet escaped. */
#pragma once

#include "base/format.h"

#define LABEL_WIDTH 28
#define LABEL_LINES 4

/* Breaks text into at most `max_lines` lines of `width` characters. "..." marks what is cut. */
extern char *wrap_label(const char *text, int width, int max_lines);
