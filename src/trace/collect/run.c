#include "base/base.h"

#include "base/memory.h"
#include "trace/collect/run.h"

/* A merge holds one fragment and one window of each run. */
#define FRAGMENT_BYTES 8192
#define READ_WINDOW 16384
#define WRITE_BATCH 65536
#define MAX_HEADER_SIZE (4 * VARINT_MAX_SIZE)

/* One value is at most 1 GB, and the names of the events travel with the run. */
#define MAX_HANDOVER_MB 900

static void
spill_seek(const SpillFile *spill, int64 offset)
{
	if (BufFileSeek(spill->file, 0, offset, SEEK_SET) != 0)
		ereport(ERROR, errcode_for_file_access(), errmsg("could not seek in a temporary file"));
}

void
spill_write(SpillFile *spill, const char *bytes, Size size)
{
	MemoryContext caller = MemoryContextSwitchTo(spill->context);

	if (!spill->file)
		spill->file = BufFileCreateTemp(false);
	spill_seek(spill, spill->size);
	for (Size done = 0; done < size; done += WRITE_BATCH)
	{
		CHECK_FOR_INTERRUPTS();
		BufFileWrite(spill->file, (char *) bytes + done, Min(size - done, WRITE_BATCH));
	}
	spill->size += (int64) size;
	MemoryContextSwitchTo(caller);
}

void
spill_close(SpillFile *spill)
{
	if (spill->file)
		BufFileClose(spill->file);
	spill->file = NULL;
}

static void
flush_to_spill(RunWriter *writer)
{
	spill_write(writer->spill, writer->out.data, writer->out.len);
	resetStringInfo(&writer->out);
}

static void
end_fragment(RunWriter *writer, const TraceKey *key, bool continues)
{
	StringInfo out = &writer->out;
	Size size = MAX_HEADER_SIZE + key->length + writer->fragment.len;

	if (out->len + size > (Size) MAX_HANDOVER_MB << 20)
		ereport(
			ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			errmsg("a parallel worker has more than %d MB of events to hand over", MAX_HANDOVER_MB),
			errhint("Set max_parallel_workers_per_gather to 0, which has no such limit, or "
					"raise it so that each worker gets fewer rows."));
	enlargeStringInfo(out, (int) size);

	char *to = varint_put(out->data + out->len, key->hash - writer->last_hash);

	to = varint_put(to, key->length);
	to = varint_put(to, writer->fragment_steps * 2 + continues);
	to = varint_put(to, writer->fragment.len);
	memcpy(to, key->bytes, key->length);
	memcpy(to + key->length, writer->fragment.data, writer->fragment.len);
	out->len = (int) (to - out->data + key->length + writer->fragment.len);

	writer->last_hash = key->hash;
	writer->fragment.len = writer->fragment_steps = 0;
	memset(writer->last, 0, sizeof(writer->last));
	if (writer->spill && out->len >= WRITE_BATCH)
		flush_to_spill(writer);
}

static void
write_steps(StepSink *sink, const TraceKey *key, TracePiece piece)
{
	RunWriter *writer = (RunWriter *) sink;
	StringInfo fragment = &writer->fragment;

	for (int64 i = 0; i < piece.count; i++)
	{
		Step step = piece.steps[i];

		CHECK_FOR_INTERRUPTS();
		if (writer->fragment_steps == FRAGMENT_STEPS || fragment->len >= FRAGMENT_BYTES)
			end_fragment(writer, key, true);
		if (writer->renumbered)
			step.event = intmap_id(writer->renumbered, step.event);

		int size = (int) step_size(writer->layout, &step, writer->last);

		if (size >= fragment->maxlen - fragment->len)
			enlargeStringInfo(fragment, size);
		step_encode(writer->layout, &step, writer->last, fragment->data + fragment->len);
		fragment->len += size;
		writer->fragment_steps++;
	}
	if (piece.ends_trace)
		end_fragment(writer, key, false);
}

RunWriter *
run_writer_create(const Layout *layout, SpillFile *spill)
{
	RunWriter *writer = alloc_array(RunWriter, 1);

	*writer = (RunWriter){
		.sink = {write_steps}, .layout = layout, .spill = spill, .offset = spill ? spill->size : 0};
	initStringInfo(&writer->out);
	initStringInfo(&writer->fragment);
	return writer;
}

Run
run_writer_finish_spill(RunWriter *writer)
{
	flush_to_spill(writer);
	return (Run){.offset = writer->offset, .size = writer->spill->size - writer->offset};
}

RunReader
run_reader(const Run *run, SpillFile *spill)
{
	RunReader reader = {.unread = *run, .spill = spill};

	if (run->bytes)
	{
		reader.next = run->bytes;
		reader.end = run->bytes + run->size;
		reader.unread.size = 0;
	}
	else
	{
		grow_array(reader.window, reader.window_size, Min(run->size + 1, READ_WINDOW));
		reader.next = reader.end = reader.window;
	}
	return reader;
}

/* Brings `size` bytes to hand, or all that are left. */
static void
refill(RunReader *reader, int64 size)
{
	int64 kept = reader->end - reader->next;

	memmove(reader->window, reader->next, kept);
	grow_array(reader->window, reader->window_size, size);

	Size wanted = Min(reader->window_size - kept, reader->unread.size);

	spill_seek(reader->spill, reader->unread.offset);
	if (BufFileRead(reader->spill->file, reader->window + kept, wanted) != wanted)
		ereport(ERROR, errcode_for_file_access(), errmsg("a temporary file ends too early"));
	reader->unread.offset += (int64) wanted;
	reader->unread.size -= (int64) wanted;
	reader->next = reader->window;
	reader->end = reader->window + kept + wanted;
}

static inline void
need(RunReader *reader, int64 size)
{
	if (reader->end - reader->next < size && reader->unread.size > 0)
		refill(reader, size);
}

bool
run_reader_next(RunReader *reader)
{
	need(reader, MAX_HEADER_SIZE);
	if (reader->next == reader->end)
		return false;
	reader->key.hash += varint_take(&reader->next);
	reader->key.length = varint_take(&reader->next);

	uint64 count = varint_take(&reader->next);
	int64 size = reader->key.length + (int64) varint_take(&reader->next);

	need(reader, size);
	reader->step_count = (int32) (count / 2);
	reader->continues = count % 2;
	reader->key.bytes = reader->next;
	reader->steps = reader->next + reader->key.length;
	reader->next += size;
	return true;
}

void
run_reader_decode(const RunReader *reader, const Layout *layout, Step *to)
{
	const int32 *events = reader->unread.events;
	const char *next = reader->steps;
	Step step = {0};

	for (int32 i = 0; i < reader->step_count; i++)
	{
		step_decode(layout, &step, &next);
		to[i] = step;
		if (events)
			to[i].event = events[step.event];
	}
}
