/* The fields of a matched line, as jsonb. */
#pragma once

#include "utils/jsonb.h"

#include "syntax/matcher.h"

/* Values are strings, or objects of them. Of two fields with one name, the later is kept. */
extern Jsonb *fields_of(const Match *match, const char *line, int32 length);
