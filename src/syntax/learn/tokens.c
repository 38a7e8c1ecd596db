/* The tokenizer, which runs on every line that a syntax is learned from. */
#include "base/base.h"

#include "base/bytes.h"
#include "syntax/learn/tokens.h"

/* Longer words are encoded data. */
#define LONGEST_WORD 200
#define SHORTEST_HEX_WORD 8

/* What a byte is. These must agree with the classes in grok_names.c. */
enum
{
	BREAK = 0,
	SYMBOL = 1,
	DIGIT = 2,
	SLASH = 4,
	HEX_LETTER = 8,
	OTHER_LETTER = 16,
	INNER_DOT = 32,
	ALPHANUMERIC = DIGIT | HEX_LETTER | OTHER_LETTER,
};

/* clang-format off */
static const uint8 classes[PG_UINT8_MAX + 1] = {
	['!'] = SYMBOL, ['#' ... '&'] = SYMBOL, ['*'] = SYMBOL, ['+'] = SYMBOL, ['-'] = SYMBOL,
	['?'] = SYMBOL, ['@'] = SYMBOL, ['^' ... '`'] = SYMBOL, ['~'] = SYMBOL, [0x7F] = SYMBOL,
	['/'] = SLASH, ['\\'] = SLASH,
	['0' ... '9'] = DIGIT,
	['a' ... 'f'] = HEX_LETTER, ['A' ... 'F'] = HEX_LETTER,
	['g' ... 'z'] = OTHER_LETTER, ['G' ... 'Z'] = OTHER_LETTER, [0x80 ... 0xFF] = OTHER_LETTER,
};

static const char *const units[] = {
	"b", "kb", "mb", "gb", "tb", "kib", "mib", "gib", "tib", "ns", "us", "ms", "s", "sec",
	"true", "false", "null", NULL,
};
/* clang-format on */

#define LONGEST_UNIT 5
#define CALENDAR_WORDS "JanFebMarAprMayJunJulAugSepOctNovDecMonTueWedThuFriSatSun"
#define CALENDAR_WORD_LENGTH 3

/* Their values say what happened. */
static const char *const prose_keys[] = {"msg", "message", "event", "action", NULL};

typedef struct Tokenizer
{
	Tokens tokens;
	Masking masking;
	int32 at;
	int32 value_at;  /* where the last key's value may begin, or -1 */
	int32 quote_end; /* of the string that is being read word by word */
	bool has_word;
} Tokenizer;

bool
is_one_of(Piece piece, const char *const *words)
{
	for (; *words && piece.length > 0; words++)
		if (**words == (*piece.bytes | ('a' - 'A')) || **words == *piece.bytes)
			if (strlen(*words) == (Size) piece.length &&
				pg_strncasecmp(*words, piece.bytes, piece.length) == 0)
				return true;
	return false;
}

Piece
first_line(Piece record)
{
	const char *start = record.bytes;
	const char *end = start + record.length;

	while (start < end && is_space(*start))
		start++;

	const char *newline = memchr(start, '\n', end - start);

	if (newline)
		end = newline;
	while (end > start && is_space(end[-1]))
		end--;
	return (Piece){start, (int32) (end - start)};
}

static inline uint8
byte_at(const Tokens *tokens, int32 at)
{
	return at >= 0 && at < tokens->length ? tokens->text[at] : '\0';
}

static inline void
add_token(Tokenizer *tokenizer, Token token)
{
	tokenizer->tokens.items[tokenizer->tokens.count++] = token;
}

static bool
is_calendar_word(Piece word)
{
	if (word.length != CALENDAR_WORD_LENGTH || word.bytes[0] > 'Z' || word.bytes[1] < 'a')
		return false;
	for (const char *name = CALENDAR_WORDS; *name; name += CALENDAR_WORD_LENGTH)
		if (memcmp(name, word.bytes, CALENDAR_WORD_LENGTH) == 0)
			return true;
	return false;
}

/* As in the hardware address 00:1A:FF:EE:20:01. */
static bool
is_in_hex_pairs(const Tokens *tokens, int32 start, int32 end)
{
	const int pair = (int) strlen("FF:");

	return end - start == pair - 1 &&
		   ((byte_at(tokens, end) == ':' && byte_at(tokens, end + pair) == ':') ||
			(byte_at(tokens, start - 1) == ':' && byte_at(tokens, start - 1 - pair) == ':'));
}

static inline TokenKind
kind_of(const Tokens *before, int32 start, int32 end, int seen)
{
	Piece word = {before->text + start, end - start};
	if (seen & DIGIT)
		return TOKEN_NUMBER;
	if (seen & SLASH)
		return TOKEN_PATH;
	if (word.length > LONGEST_WORD || (seen == HEX_LETTER && (word.length >= SHORTEST_HEX_WORD ||
															  is_in_hex_pairs(before, start, end))))
		return TOKEN_VALUE;
	if (seen & INNER_DOT)
		return TOKEN_NAME;
	if (is_calendar_word(word))
		return TOKEN_CALENDAR;
	return TOKEN_WORD;
}

static bool
is_unit(const Tokens *before, Token token)
{
	Piece word = {before->text + token.start, token.end - token.start};

	return word.length <= LONGEST_UNIT && before->count > 0 &&
		   before->items[before->count - 1].kind == TOKEN_NUMBER && is_one_of(word, units);
}

/* Whether only spaces and perhaps an opening bracket lie between the last key and `start`. */
static bool
follows_key(const Tokenizer *tokenizer, int32 start)
{
	int32 at = tokenizer->value_at;

	while (at < start && tokenizer->tokens.text[at] == ' ')
		at++;
	return at == start || (at + 1 == start && strchr("([{<", tokenizer->tokens.text[at]));
}

static bool
key_takes_prose(const Tokens *tokens)
{
	return is_one_of(token_text(tokens, tokens->count - 1), prose_keys);
}

/* A key with no value has an empty one, so that it has the same shape as with one. */
static void
close_key(Tokenizer *tokenizer)
{
	int32 at = tokenizer->value_at;

	if (at >= 0 && tokenizer->tokens.text[at - 1] == '=')
		add_token(tokenizer, (Token){at, at, TOKEN_VALUE, true, false});
	tokenizer->value_at = -1;
}

/* Where the value begins if the token that ends at `end` is a key, or -1. */
static inline int32
value_position(const Tokens *tokens, int32 end)
{
	uint8 next = byte_at(tokens, end);

	if (next == '"')
		return byte_at(tokens, end + 1) == ':' ? end + 2 : -1;
	end += next == ' ';
	return byte_at(tokens, end) == '=' && !strchr("=>", byte_at(tokens, end + 1) ?: ' ') ? end + 1
																						 : -1;
}

static inline void
read_word(Tokenizer *tokenizer)
{
	const Tokens *tokens = &tokenizer->tokens;
	const uint8 *bytes = (const uint8 *) tokens->text;
	int32 start = tokenizer->at;
	int32 end = start;
	int seen = 0;

	for (;; end++, seen |= INNER_DOT)
	{
		for (; end < tokens->length && classes[bytes[end]] != BREAK; end++)
			seen |= classes[bytes[end]];
		if (byte_at(tokens, end) != '.' || classes[byte_at(tokens, end + 1)] == BREAK)
			break;
	}
	tokenizer->at = end;
	if (!(seen & ALPHANUMERIC))
		return;

	Token token = {start, end, kind_of(tokens, start, end, seen), false, false};

	if (tokenizer->masking == MASK_ALL && is_unit(tokens, token))
		token.kind = TOKEN_VALUE;
	if (tokenizer->value_at >= 0)
	{
		token.is_keyed = follows_key(tokenizer, start) &&
						 (start == tokenizer->value_at || byte_at(tokens, end) != '=');
		if (!token.is_keyed)
			close_key(tokenizer);
		else if (token.kind <= TOKEN_NAME)
			token.kind = key_takes_prose(tokens) ? TOKEN_WORD : TOKEN_VALUE;
	}
	tokenizer->has_word |= token.kind == TOKEN_WORD;
	add_token(tokenizer, token);
	tokenizer->value_at = tokenizer->masking == MASK_NONE ? -1 : value_position(tokens, end);
}

/* Where the string that opens at `at` closes, or -1 if this quote opens none. */
static int32
string_end(const Tokens *tokens, int32 at)
{
	const char *content = tokens->text + at + 1;
	const char *end = tokens->text + tokens->length;

	if (classes[byte_at(tokens, at - 1)] & (ALPHANUMERIC | SLASH))
		return -1;

	const char *closing = tokens->text[at] == '"' ? closing_quote(content, end)
												  : memchr(content, '\'', end - content);

	if (!closing || closing == end)
		return -1;
	return classes[byte_at(tokens, (int32) (closing - tokens->text) + 1)] & ALPHANUMERIC
			   ? -1
			   : (int32) (closing - tokens->text);
}

static void
read_quote(Tokenizer *tokenizer)
{
	const Tokens *tokens = &tokenizer->tokens;
	int32 start = tokenizer->at++;
	int32 end = start > tokenizer->quote_end ? string_end(tokens, start) : -1;

	if (end < 0)
		return;

	bool is_key = tokens->text[end] == '"' && byte_at(tokens, end + 1) == ':' &&
				  byte_at(tokens, start - 1) != '=' &&
				  !memchr(tokens->text + start, ' ', end - start);
	bool is_keyed = !is_key && tokenizer->value_at >= 0 && follows_key(tokenizer, start);
	bool is_value = is_keyed ? !key_takes_prose(tokens)
							 : !is_key && tokenizer->masking == MASK_ALL && tokenizer->has_word;

	if (is_keyed)
		tokenizer->value_at = is_value ? -1 : start + 1;
	else
		close_key(tokenizer);
	tokenizer->quote_end = end;
	if (is_value)
	{
		add_token(tokenizer, (Token){start + 1, end, TOKEN_QUOTED, is_keyed, false});
		tokenizer->at = end + 1;
	}
}

Tokens
tokenize(Piece text, Masking masking, Token *room)
{
	Tokenizer tokenizer = {.tokens = {.text = text.bytes, .length = text.length, .items = room},
						   .masking = masking,
						   .value_at = -1,
						   .quote_end = -1};
	Tokens *tokens = &tokenizer.tokens;

	while (tokenizer.at < text.length)
	{
		uint8 byte = text.bytes[tokenizer.at];

		/* A step may add two tokens, and the end one more. */
		if (unlikely(tokens->count > TOKENS_READ - 3))
		{
			tokens->is_cut = true;
			tokens->length = room[tokens->count - 1].end;
			return *tokens;
		}
		if (classes[byte] != BREAK)
			read_word(&tokenizer);
		else if (byte == '"' || byte == '\'')
			read_quote(&tokenizer);
		else
			tokenizer.at++;
	}
	close_key(&tokenizer);
	return *tokens;
}

uint64
shape_hash(const Tokens *tokens)
{
	uint64 hash = tokens->is_cut;
	int32 hashed = 0;

	for (const Token *token = tokens->items; token < tokens->items + tokens->count; token++)
		if (token->kind > TOKEN_NAME)
		{
			hash = hash_word(hash + token->kind) ^
				   hash_string(tokens->text + hashed, token->start - hashed);
			hashed = token->end;
		}
	return hash_word(hash) ^ hash_string(tokens->text + hashed, tokens->length - hashed);
}
