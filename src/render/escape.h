/*
 * Appends users' text to a picture's source so that it is drawn as it is. None of these adds
 * quotes. A line feed breaks the line, and other control characters become spaces.
 */
#pragma once

#include "lib/stringinfo.h"

/* For a label between double quotes. */
extern void append_dot_text(StringInfo out, const char *text);

/* For a tooltip between double quotes, which Graphviz unescapes differently. */
extern void append_dot_tooltip(StringInfo out, const char *text);

/* For a flowchart's label between double quotes, or a sequence diagram's alias or message. */
extern void append_mermaid_text(StringInfo out, const char *text);

/* For an element's content or an attribute's value. */
extern void append_xml_text(StringInfo out, const char *text);
