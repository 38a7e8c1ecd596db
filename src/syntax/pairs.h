/* Walking the keys and values of a line that is a JSON object or logfmt. It never fails. */
#pragma once

typedef struct Piece
{
	const char *bytes;
	int32 length;
} Piece;

typedef enum ValueKind
{
	VALUE_BARE,   /* a JSON array is one too */
	VALUE_QUOTED, /* without its quotes, and with its escapes */
	VALUE_OBJECT,
} ValueKind;

typedef struct PairCursor
{
	const char *next;
	const char *end;
	bool is_json;
	int32 stray_words; /* passed over because they are no pair */
	Piece key;
	Piece value;
	ValueKind kind;
} PairCursor;

extern PairCursor pair_cursor(const char *line, int32 length);
extern bool pair_cursor_next(PairCursor *cursor);

/* The closing quote of a string whose content begins at `from`, or `end`. */
extern const char *closing_quote(const char *from, const char *end);

/* What a quoted piece stands for. An escape that the database cannot hold is kept as written. */
extern Piece unescape(Piece quoted);

static inline bool
piece_is(Piece piece, const char *text)
{
	return (Size) piece.length == strlen(text) && memcmp(piece.bytes, text, piece.length) == 0;
}

static inline bool
pieces_equal(Piece a, Piece b)
{
	return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
}
