/* masm.system_to_dot, masm.system_to_mermaid and masm.sequence_diagram. */
#include "base/base.h"

#include "utils/builtins.h"
#include "utils/memutils.h"

#include "base/function.h"
#include "conversation/components/components_sql.h"
#include "render/system.h"

#define MAX_DRAWN_ITEMS 100000

static int32
size_argument(FunctionCallInfo fcinfo, int number, const char *name, int32 min)
{
	require_argument(fcinfo, number, name);
	require_range(name, PG_GETARG_INT32(number), min, MAX_DRAWN_ITEMS);
	return PG_GETARG_INT32(number);
}

/* Copies the picture out of the log's memory, and frees that. */
static Datum
picture_result(const Log *log, const char *picture)
{
	MemoryContextSwitchTo(MemoryContextGetParent(log->context));

	Datum result = CStringGetTextDatum(picture);

	log_release(log);
	return result;
}

static Datum
draw_system(FunctionCallInfo fcinfo, char *(*draw)(const Graph *graph))
{
	require_argument(fcinfo, 0, "query");

	int32 max_components = size_argument(fcinfo, 1, "max_components", 2);
	int32 max_arrows = size_argument(fcinfo, 2, "max_arrows", 1);
	Log *log =
		log_from_query(string_argument(fcinfo, 0), (LogNeeds){.sources = true, .targets = true});

	return picture_result(log, draw(system_graph(log, max_components, max_arrows)));
}

SQL_FUNCTION(masm_system_to_dot)
{
	return draw_system(fcinfo, graph_to_dot);
}

SQL_FUNCTION(masm_system_to_mermaid)
{
	return draw_system(fcinfo, graph_to_mermaid);
}

static Conversation
find_conversation(const Partition *partition, int64 id)
{
	for (int32 conversation = 0; conversation < partition->count; conversation++)
	{
		CHECK_FOR_INTERRUPTS();
		if (conversation_id(partition, conversation) == id)
			return conversation_at(partition, conversation);
	}
	ereport(ERROR, errcode(ERRCODE_NO_DATA_FOUND),
			errmsg("there is no conversation %lld", (long long) id),
			errhint("masm.conversations numbers each by the id of its first event."));
}

SQL_FUNCTION(masm_sequence_diagram)
{
	require_argument(fcinfo, 1, "conversation");

	Grouping grouping = grouping_arguments(fcinfo, 2, 4);
	LogNeeds needs = {.sources = true, .conversations = true};
	Labels labels = labels_argument(fcinfo, 3, &needs);
	int32 max_events = size_argument(fcinfo, 6, "max_events", 1);
	Partition partition = grouping_partition(&grouping, needs);
	Conversation events = find_conversation(&partition, PG_GETARG_INT64(1));

	return picture_result(partition.log,
						  sequence_diagram(partition.log, events, labels, max_events));
}
