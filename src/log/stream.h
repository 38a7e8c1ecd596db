/* A log's bytes, a chunk at a time. Streams stack: a source, then gzip, then an encoding. */
#pragma once

#define STREAM_CHUNK_SIZE 65536

typedef struct Stream Stream;

/* A stream lives in the context in which it was opened, and is closed with it. */
struct Stream
{
	/* Writes up to `room` bytes, which is at least half a chunk. Returns 0 only at the end. */
	Size (*produce)(Stream *stream, char *to, Size room);
	char *next; /* the bytes not yet used are those from here up to `end` */
	char *end;
	char buffer[STREAM_CHUNK_SIZE];
};

extern Stream *stream_from_file(const char *path);

/* The bytes must outlive the stream. */
extern Stream *stream_from_bytes(const char *bytes, Size length);

/* Inflates gzip, passes plain bytes through, and refuses other archives. */
extern Stream *stream_decompress(Stream *input);

/* Gives UTF-8, which is not yet checked if the input is said to be UTF-8 already. */
extern Stream *stream_decode(Stream *input, const char *encoding);

/* For implementations: `size` is that of a struct whose first member is the Stream. */
extern void *stream_create(Size size, Size (*produce)(Stream *stream, char *to, Size room));

/* Adds bytes after those not yet used, which must be few. False at the end. */
extern bool stream_refill(Stream *stream);

/* Makes `length` bytes available, unless the stream ends first. */
extern bool stream_peek(Stream *stream, Size length);

static inline Size
stream_available(const Stream *stream)
{
	return stream->end - stream->next;
}

#define ESCAPED_BYTE_SIZE 4

/* Writes a byte that text cannot hold as \xNN, and returns the position after it. */
static inline char *
escape_byte(char *to, uint8 byte)
{
	static const char digits[] = "0123456789abcdef";

	*to++ = '\\';
	*to++ = 'x';
	*to++ = digits[byte / 16];
	*to++ = digits[byte % 16];
	return to;
}
