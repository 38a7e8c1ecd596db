/* Where a line's message is: the part that tells which event it is. */
#pragma once

#include "nodes/pg_list.h"

/* The name of the node that holds a learned header. */
#define HEADER_NODE "header"

typedef enum MessageEnd
{
	AT_LINE_END,
	AT_QUOTE,
	AT_SPACE,
} MessageEnd;

typedef struct Layout
{
	char *name;
	char *pattern; /* matches all that comes before the message */
	MessageEnd end;
	bool has_pairs;
} Layout;
