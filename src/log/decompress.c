/* The stream that inflates gzip. */
#include "base/base.h"

#include <zlib.h>

#include "log/stream.h"

#define GZIP_SIGNATURE "\x1f\x8b"
#define GZIP_WINDOW_BITS (16 + MAX_WBITS) /* zlib's way to ask for gzip's header */

typedef struct GzipStream
{
	Stream stream;
	Stream *input;
	z_stream zlib;
	bool inside_member; /* a gzip file may be several, one after another */
} GzipStream;

static const struct
{
	const char *name;
	const char *signature;
} other_archives[] = {
	{"bzip2", "BZh91AY&SY"}, {"lz4", "\x04\x22\x4d\x18"},  {"xz", "\xfd\x37zXZ"},
	{"zip", "PK\x03\x04"},   {"zstd", "\x28\xb5\x2f\xfd"},
};

static bool
starts_with(Stream *stream, const char *signature)
{
	Size length = strlen(signature);

	return stream_peek(stream, length) && memcmp(stream->next, signature, length) == 0;
}

static void *
allocate(void *context, unsigned count, unsigned size)
{
	return MemoryContextAlloc(context, (Size) count * size);
}

static void
release(void *context pg_attribute_unused(), void *memory)
{
	pfree(memory);
}

static void
report_damage(const char *cause)
{
	ereport(ERROR, errcode(ERRCODE_DATA_EXCEPTION), errmsg("the gzip data is damaged: %s", cause),
			errhint("Copy the file again, or save what is left of it with zcat."));
}

static Size
inflate_chunk(Stream *stream, char *to, Size room)
{
	GzipStream *gzip = (GzipStream *) stream;
	z_stream *zlib = &gzip->zlib;

	zlib->next_out = (Bytef *) to;
	zlib->avail_out = room;
	while (zlib->avail_out == room && (stream_peek(gzip->input, 1) || gzip->inside_member))
	{
		zlib->next_in = (Bytef *) gzip->input->next;
		zlib->avail_in = stream_available(gzip->input);

		int status = inflate(zlib, Z_NO_FLUSH);

		gzip->input->next = (char *) zlib->next_in;
		gzip->inside_member = status != Z_STREAM_END;
		if (status == Z_STREAM_END)
			inflateReset(zlib);
		else if (status != Z_OK)
			report_damage(zlib->msg ? zlib->msg : "it ends too soon");
	}
	return room - zlib->avail_out;
}

static void
refuse_other_archives(Stream *input)
{
	for (Size i = 0; i < lengthof(other_archives); i++)
		if (starts_with(input, other_archives[i].signature))
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("the log is compressed with %s", other_archives[i].name),
					errhint("Unpack it first. Only plain text and gzip can be read."));
}

Stream *
stream_decompress(Stream *input)
{
	refuse_other_archives(input);
	if (!starts_with(input, GZIP_SIGNATURE))
		return input;

	GzipStream *gzip = stream_create(sizeof(GzipStream), inflate_chunk);

	gzip->input = input;
	gzip->inside_member = true;
	gzip->zlib = (z_stream){.zalloc = allocate, .zfree = release, .opaque = CurrentMemoryContext};
	if (inflateInit2(&gzip->zlib, GZIP_WINDOW_BITS) != Z_OK)
		elog(ERROR, "could not start zlib");
	return &gzip->stream;
}
