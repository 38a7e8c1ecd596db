/* Named patterns: %{IP} stands for an address, and %{IP:client} also makes it a field. */
#pragma once

#include "lib/stringinfo.h"

#include "base/regex.h"

#define MAX_PATTERN_BYTES 1000000

/* The longest name that every release of PCRE2 gives a group. */
#define MAX_FIELD_NAME 32

/* Appends the pattern with its names replaced. False, with a fault, if one is unknown. */
extern bool grok_expand(const char *pattern, StringInfo expanded, RegexFault *fault);

/* The offset in the pattern that an offset in its expansion came from. */
extern int grok_source_offset(const char *pattern, int expanded_offset);
