/* JSON as a tree, from the server's parser. Unlike jsonb, it has no 256 MB limit. */
#pragma once

#include "common/jsonapi.h"

typedef struct JsonNode
{
	JsonTokenType kind; /* JSON_TOKEN_OBJECT_START, JSON_TOKEN_ARRAY_START or a scalar's */
	bool was_read;
	char *key; /* inside an object */
	struct JsonNode *next;
	union
	{
		char *text;
		struct JsonNode *first_child;
	};
} JsonNode;

extern JsonNode *json_tree_parse(char *json);
