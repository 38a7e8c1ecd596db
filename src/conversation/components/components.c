/* Splits conversations into the inputs and outputs of their components. */
#include "base/base.h"

#include "base/memory.h"
#include "base/progress.h"
#include "base/sort.h"
#include "conversation/components/components.h"
#include "value/events.h"

#define INPUT_MARK '?'
#define OUTPUT_MARK '!'

typedef struct Action
{
	int32 component;
	int32 event; /* in Splitter.marked */
} Action;

typedef struct Splitter
{
	const Log *log;
	Labels labels;
	int32 *name_ranks;
	StringInfoData label;
	Interner *marked;
	char **marked_names;
	int64 name_capacity;

	/* Of one conversation. */
	int32 count;
	Action *actions;
	int64 action_capacity;
	uint64 *order; /* pairs of a component's rank and an action */
	int64 order_capacity;
	int32 *events;
	int64 event_capacity;
} Splitter;

void
append_label(StringInfo out, const Log *log, int32 event, Labels labels)
{
	bool has_values = false;

	appendStringInfoString(out, log_name(log, log_symbol(log, event)->event));
	for (int32 i = 0; i < labels.count; i++)
	{
		int32 field = interner_find(log->fields, labels.paths[i], strlen(labels.paths[i]));
		const char *cells = log->events[event].cells;
		Cell cell;

		CHECK_FOR_INTERRUPTS();
		while (next_cell(&cells, &cell))
			if (cell.field == field)
			{
				appendStringInfo(out, "%s%s=", has_values ? ", " : "(", labels.paths[i]);
				appendBinaryStringInfo(out, cell.value.bytes, (int) cell.value.length);
				has_values = true;
			}
	}
	if (has_values)
		appendStringInfoChar(out, ')');
}

static int
compare_names(int32 a, int32 b, void *log)
{
	return strcmp(log_name(log, a), log_name(log, b));
}

int32 *
rank_names(const Log *log)
{
	int32 *order = sorted_order(log->names->count, compare_names, (void *) log);
	int32 *ranks = alloc_array(int32, log->names->count);

	for (int32 rank = 0; rank < log->names->count; rank++)
		ranks[order[rank]] = rank;
	pfree(order);
	return ranks;
}

static void
add_action(Splitter *splitter, int32 component, char mark)
{
	splitter->label.data[0] = mark;

	int32 event = intern_event(splitter->marked, splitter->label.data, splitter->label.len);
	int32 rank = component == NO_NAME ? PG_INT32_MAX : splitter->name_ranks[component];

	grow_array(splitter->marked_names, splitter->name_capacity, event + 1);
	splitter->marked_names[event] = splitter->marked->strings[event].bytes;
	grow_array(splitter->actions, splitter->action_capacity, splitter->count + 1);
	grow_array(splitter->order, splitter->order_capacity, splitter->count + 1);
	splitter->actions[splitter->count] = (Action){component, event};
	splitter->order[splitter->count] = pair_key(rank, splitter->count);
	splitter->count++;
}

static void
add_event(Splitter *splitter, int32 event)
{
	const Symbol *symbol = log_symbol(splitter->log, event);
	bool is_received = symbol->target != NO_NAME && symbol->target != symbol->source;

	if (symbol->event == NO_NAME)
		return;
	log_check_memory(splitter->log, 0);
	resetStringInfo(&splitter->label);
	appendStringInfoChar(&splitter->label, OUTPUT_MARK);
	append_label(&splitter->label, splitter->log, event, splitter->labels);
	if (symbol->source != NO_NAME || !is_received)
		add_action(splitter, symbol->source, OUTPUT_MARK);
	if (is_received)
		add_action(splitter, symbol->target, INPUT_MARK);
}

/* The trace of the component whose sorted actions begin at `start`. */
static ComponentTrace
trace_from(Splitter *splitter, int32 start, int64 conversation)
{
	int32 component = splitter->actions[pair_second(splitter->order[start])].component;
	int32 length = 0;

	grow_array(splitter->events, splitter->event_capacity, splitter->count);
	for (int32 i = start; i < splitter->count; i++)
	{
		Action action = splitter->actions[pair_second(splitter->order[i])];

		if (action.component != component)
			break;
		splitter->events[length++] = action.event;
	}
	return (ComponentTrace){log_name(splitter->log, component), conversation, length,
							splitter->events, splitter->marked_names};
}

void
each_component_trace(const Partition *partition, Labels labels,
					 void (*take)(const ComponentTrace *trace, void *context), void *context)
{
	const Log *log = partition->log;
	Splitter splitter = {log, labels, rank_names(log), .marked = event_interner_create()};

	initStringInfo(&splitter.label);
	for (int32 conversation = 0; conversation < partition->count; conversation++)
	{
		Conversation events = conversation_at(partition, conversation);

		tick_progress("splitting conversations", conversation, partition->count);
		splitter.count = 0;
		for (int32 i = 0; i < events.size; i++)
		{
			CHECK_FOR_INTERRUPTS();
			add_event(&splitter, events.members[i]);
		}
		sort_uint64(splitter.order, splitter.count);
		for (int32 start = 0; start < splitter.count;)
		{
			ComponentTrace trace =
				trace_from(&splitter, start, conversation_id(partition, conversation));

			take(&trace, context);
			start += trace.length;
		}
	}
}
