/* Buffering, and the streams that read a file or bytes in memory. */
#include "base/base.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "storage/fd.h"

#include "log/stream.h"

typedef struct FileStream
{
	Stream stream;
	const char *path;
	int descriptor;
	MemoryContextCallback closer;
} FileStream;

typedef struct BytesStream
{
	Stream stream;
	const char *bytes;
	Size length;
} BytesStream;

void *
stream_create(Size size, Size (*produce)(Stream *stream, char *to, Size room))
{
	Stream *stream = palloc(size);

	stream->produce = produce;
	stream->next = stream->end = stream->buffer;
	return stream;
}

bool
stream_refill(Stream *stream)
{
	Size kept = stream_available(stream);

	CHECK_FOR_INTERRUPTS();
	Assert(kept <= STREAM_CHUNK_SIZE / 2);
	memmove(stream->buffer, stream->next, kept);
	stream->next = stream->buffer;
	stream->end = stream->buffer + kept;
	stream->end += stream->produce(stream, stream->end, STREAM_CHUNK_SIZE - kept);
	return stream_available(stream) > kept;
}

bool
stream_peek(Stream *stream, Size length)
{
	while (stream_available(stream) < length)
		if (!stream_refill(stream))
			return false;
	return true;
}

static Size
read_file(Stream *stream, char *to, Size room)
{
	FileStream *file = (FileStream *) stream;
	ssize_t length = read(file->descriptor, to, room);

	if (length < 0)
		ereport(ERROR, errcode_for_file_access(),
				errmsg("could not read file \"%s\": %m", file->path));
	return length;
}

static void
close_file(void *stream)
{
	close(((FileStream *) stream)->descriptor);
}

Stream *
stream_from_file(const char *path)
{
	FileStream *file = stream_create(sizeof(FileStream), read_file);
	struct stat status;

	file->path = path;
	/* Without O_NONBLOCK, opening a pipe would wait for its writer, past any cancel. */
	file->descriptor = BasicOpenFile(path, O_RDONLY | O_NONBLOCK);
	if (file->descriptor < 0)
		ereport(ERROR, errcode_for_file_access(), errmsg("could not open file \"%s\": %m", path),
				errhint("The server opens the file, as its own user. To read a file on the client, "
						"send its bytes to masm.records."));
	file->closer = (MemoryContextCallback){.func = close_file, .arg = file};
	MemoryContextRegisterResetCallback(CurrentMemoryContext, &file->closer);

	if (fstat(file->descriptor, &status) != 0 || !S_ISREG(status.st_mode))
		ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE),
				errmsg("\"%s\" is not a regular file", path),
				errhint("Name one log file. For a folder, join with pg_ls_dir."));
	return &file->stream;
}

static Size
read_bytes(Stream *stream, char *to, Size room)
{
	BytesStream *source = (BytesStream *) stream;
	Size length = Min(room, source->length);

	memcpy(to, source->bytes, length);
	source->bytes += length;
	source->length -= length;
	return length;
}

Stream *
stream_from_bytes(const char *bytes, Size length)
{
	BytesStream *source = stream_create(sizeof(BytesStream), read_bytes);

	source->bytes = bytes;
	source->length = length;
	return &source->stream;
}
