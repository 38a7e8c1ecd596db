#include "base/base.h"

#include "libpq/pqformat.h"

#include "trace/collect/handover.h"

typedef struct Trailer
{
	Signature signature;
	int32 event_count;
	int64 run_size;
	int64 step_count;
	int64 skipped;
} Trailer;

bytea *
handover_write(Collector *collector)
{
	const Layout *layout = collector->workspace->layout;
	char *const *names = collector_names(collector);
	RunWriter *writer = run_writer_create(layout, NULL);
	IntMap *used = intmap_create();
	StringInfo out = &writer->out;

	/* Only this group's events travel, numbered from 1. */
	intmap_insert(used, BOUNDARY);
	writer->renumbered = used;
	appendStringInfoSpaces(out, VARHDRSZ);
	collector_scan(collector, true, &writer->sink);

	Trailer trailer = {layout->signature, used->count, out->len - VARHDRSZ, collector->step_count,
					   collector->skipped};

	for (int32 id = 1; id < used->count; id++)
		appendBinaryStringInfo(out, names[used->keys[id]], (int) strlen(names[used->keys[id]]) + 1);
	appendBinaryStringInfo(out, (const char *) &trailer, sizeof(trailer));
	return pq_endtypsend(out);
}

static Trailer
trailer_of(const bytea *handover)
{
	Trailer trailer;

	memcpy(&trailer, VARDATA_ANY(handover) + VARSIZE_ANY_EXHDR(handover) - sizeof(trailer),
		   sizeof(trailer));
	return trailer;
}

Signature
handover_signature(const bytea *handover)
{
	return trailer_of(handover).signature;
}

void
handover_read(Collector *collector, const bytea *handover)
{
	Workspace *workspace = collector->workspace;
	Trailer trailer = trailer_of(handover);
	const char *name = VARDATA_ANY(handover) + trailer.run_size;
	int32 *events = MemoryContextAllocZero(workspace->context, trailer.event_count * sizeof(int32));

	for (int32 id = 1; id < trailer.event_count; id++, name += strlen(name) + 1)
		events[id] = intern_event(workspace->events, name, strlen(name));
	collector_adopt(collector, VARDATA_ANY(handover), trailer.run_size, events);
	collector->step_count += trailer.step_count;
	collector->skipped += trailer.skipped;
}
