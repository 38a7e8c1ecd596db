/* Draws a conversation as a Mermaid sequence diagram. */
#include "base/base.h"

#include "render/escape.h"
#include "render/label.h"
#include "render/system.h"

#define MESSAGE_WIDTH 48
#define MESSAGE_LINES 3
#define UNNAMED_COMPONENT "unknown"

typedef struct Diagram
{
	const Log *log;
	IntMap *participants;
	StringInfo head;
	StringInfo body;
} Diagram;

static int32
participant_of(Diagram *diagram, int32 name)
{
	int32 known = diagram->participants->count;
	int32 participant = intmap_id(diagram->participants, name);
	const char *text = name == NO_NAME ? UNNAMED_COMPONENT : log_name(diagram->log, name);

	if (participant == known)
	{
		appendStringInfo(diagram->head, "    participant p%d as ", participant);
		append_mermaid_text(diagram->head, wrap_label(text, LABEL_WIDTH, LABEL_LINES));
		appendStringInfoChar(diagram->head, '\n');
	}
	return participant;
}

static void
add_event(Diagram *diagram, int32 event, Labels labels)
{
	const Symbol *symbol = log_symbol(diagram->log, event);
	int32 source = participant_of(diagram, symbol->source);
	StringInfo label = makeStringInfo();

	if (symbol->target == NO_NAME || symbol->target == symbol->source)
		appendStringInfo(diagram->body, "    Note over p%d: ", source);
	else
		appendStringInfo(diagram->body, "    p%d%sp%d: ", source,
						 symbol->kind == KIND_RESPONSE ? "-->>" : "->>",
						 participant_of(diagram, symbol->target));
	append_label(label, diagram->log, event, labels);
	append_mermaid_text(diagram->body, wrap_label(label->data, MESSAGE_WIDTH, MESSAGE_LINES));
	appendStringInfoChar(diagram->body, '\n');
	pfree(label->data);
}

char *
sequence_diagram(const Log *log, Conversation events, Labels labels, int32 max_events)
{
	Diagram diagram = {log, intmap_create(), makeStringInfo(), makeStringInfo()};
	int32 named = 0;

	appendStringInfoString(diagram.head, "sequenceDiagram\n");
	for (int32 i = 0; i < events.size; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (log_symbol(log, events.members[i])->event != NO_NAME && named++ < max_events)
			add_event(&diagram, events.members[i], labels);
	}
	if (named > max_events)
		appendStringInfo(diagram.body, "    Note over p0: and %s more\n",
						 format_count(named - max_events));
	appendBinaryStringInfo(diagram.head, diagram.body->data, diagram.body->len);
	return diagram.head->data;
}
