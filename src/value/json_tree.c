#include "base/base.h"

#include "mb/pg_wchar.h"
#include "utils/jsonfuncs.h"

#include "base/memory.h"
#include "value/json_tree.h"

typedef struct TreeBuilder
{
	JsonNode **link; /* where the next node hangs */
	char *key;
	JsonNode **open; /* the containers that have begun and not ended */
	int64 depth;
	int64 capacity;
} TreeBuilder;

static JsonNode *
add_node(TreeBuilder *builder, JsonTokenType kind)
{
	JsonNode *node = palloc(sizeof(JsonNode));

	CHECK_FOR_INTERRUPTS();
	*node = (JsonNode){.kind = kind, .key = builder->key};
	*builder->link = node;
	builder->link = &node->next;
	builder->key = NULL;
	return node;
}

static void
open_container(TreeBuilder *builder, JsonTokenType kind)
{
	JsonNode *node = add_node(builder, kind);

	grow_array(builder->open, builder->capacity, builder->depth + 1);
	builder->open[builder->depth++] = node;
	builder->link = &node->first_child;
}

static JSON_ACTION_RESULT
on_object(void *builder)
{
	open_container(builder, JSON_TOKEN_OBJECT_START);
	return JSON_ACTION_DONE;
}

static JSON_ACTION_RESULT
on_array(void *builder)
{
	open_container(builder, JSON_TOKEN_ARRAY_START);
	return JSON_ACTION_DONE;
}

static JSON_ACTION_RESULT
on_end(void *state)
{
	TreeBuilder *builder = state;

	builder->link = &builder->open[--builder->depth]->next;
	return JSON_ACTION_DONE;
}

static JSON_ACTION_RESULT
on_key(void *builder, char *key, bool is_null pg_attribute_unused())
{
	((TreeBuilder *) builder)->key = key;
	return JSON_ACTION_DONE;
}

static JSON_ACTION_RESULT
on_scalar(void *builder, char *token, JsonTokenType kind)
{
	add_node(builder, kind)->text = token;
	return JSON_ACTION_DONE;
}

JsonNode *
json_tree_parse(char *json)
{
	JsonNode *root = NULL;
	TreeBuilder builder = {.link = &root};
	JsonSemAction actions = {.semstate = &builder,
							 .object_start = on_object,
							 .object_end = on_end,
							 .array_start = on_array,
							 .array_end = on_end,
							 .object_field_start = on_key,
							 .scalar = on_scalar};

	pg_parse_json_or_ereport(json_lexer(json, strlen(json)), &actions);
	return root;
}
