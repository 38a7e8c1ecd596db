/* The state of learn_syntax. */
#include "base/base.h"

#include "libpq/pqformat.h"
#include "mb/pg_wchar.h"

#include "base/characters.h"
#include "base/memory.h"
#include "syntax/learn/records.h"
#include "syntax/learn/samples.h"

#define SHOWN_BYTES 300

Samples *
samples_create(void)
{
	Samples *samples = alloc_zeroed(Samples, 1);

	samples->context = CurrentMemoryContext;
	samples->shapes = intmap_create();
	grow_array(samples->items, samples->capacity, 1);
	return samples;
}

bool
is_better_sample(Piece line, Piece other)
{
	return line.length != other.length ? line.length < other.length
									   : memcmp(line.bytes, other.bytes, line.length) < 0;
}

static int
compare_lines(const void *a, const void *b, void *context pg_attribute_unused())
{
	Piece first = ((const Sample *) a)->line, second = ((const Sample *) b)->line;
	int order = memcmp(first.bytes, second.bytes, Min(first.length, second.length));

	return order ? order : COMPARE(first.length, second.length);
}

Sample *
samples_sorted(const Samples *samples)
{
	int32 count = samples->shapes->count;
	Sample *sorted = memcpy(alloc_array(Sample, count), samples->items, count * sizeof(Sample));

	qsort_interruptible(sorted, count, sizeof(Sample), compare_lines, NULL);
	return sorted;
}

static char *
shown(const Sample *sample)
{
	return pnstrdup(sample->line.bytes,
					pg_mbcliplen(sample->line.bytes, sample->line.length, SHOWN_BYTES));
}

void
refuse_variety(const char *problem, const Sample *sorted, int32 count)
{
	ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED), errmsg("%s", problem),
			errdetail("The likely cause is free text, or names without digits, which make each "
					  "line a kind of its own. These are two such lines:\n%s\n%s",
					  shown(&sorted[count / 2]), shown(&sorted[Max(count / 2 - 1, 0)])),
			errhint("Write rules for such lines and pass them to learn_syntax as its base, or "
					"learn from a sample of the rows."));
}

static void
add_sample(Samples *samples, uint64 shape, Sample added)
{
	int32 id = intmap_id(samples->shapes, shape);

	grow_array(samples->items, samples->capacity, id + 1);

	Sample *sample = &samples->items[id];

	sample->count += added.count;
	if (likely(sample->line.bytes && !is_better_sample(added.line, sample->line)))
		return;
	if (!sample->line.bytes)
		sample->line.bytes = MemoryContextAlloc(samples->context, added.line.length);
	samples->bytes += added.line.length - sample->line.length;
	sample->line.length = added.line.length;
	memcpy((char *) sample->line.bytes, added.line.bytes, added.line.length);

	if (samples->shapes->count > MAX_SHAPES || samples->bytes > (int64) MAX_SAMPLE_MB << 20)
		refuse_variety(psprintf("too many templates: the lines have more than %d shapes, or one "
								"line of each takes more than %d MB",
								MAX_SHAPES, MAX_SAMPLE_MB),
					   samples_sorted(samples), samples->shapes->count);
}

void
samples_add_line(Samples *samples, Piece line)
{
	int32 spaces = 0;

	while (spaces < line.length && is_space(line.bytes[spaces]))
		spaces++;

	/* A blank line is how a file was laid out, not something that happened. */
	if (spaces < line.length)
		add_sample(samples, line_shape(line), (Sample){line, 1});
}

void
samples_merge(Samples *into, const Samples *from)
{
	for (int32 id = 0; id < from->shapes->count; id++)
	{
		CHECK_FOR_INTERRUPTS();
		add_sample(into, from->shapes->keys[id], from->items[id]);
	}
}

void
samples_send(const Samples *samples, StringInfo message)
{
	pq_sendint32(message, samples->shapes->count);
	for (int32 id = 0; id < samples->shapes->count; id++)
	{
		const Sample *sample = &samples->items[id];

		pq_sendint64(message, samples->shapes->keys[id]);
		pq_sendint64(message, sample->count);
		pq_sendint32(message, sample->line.length);
		pq_sendbytes(message, sample->line.bytes, sample->line.length);
	}
}

Samples *
samples_receive(StringInfo message)
{
	Samples *samples = samples_create();

	for (uint32 left = pq_getmsgint(message, sizeof(int32)); left > 0; left--)
	{
		uint64 shape = pq_getmsgint64(message);
		Sample sample = {.count = pq_getmsgint64(message)};

		CHECK_FOR_INTERRUPTS();
		sample.line.length = (int32) pq_getmsgint(message, sizeof(int32));
		sample.line.bytes = pq_getmsgbytes(message, sample.line.length);
		add_sample(samples, shape, sample);
	}
	return samples;
}
