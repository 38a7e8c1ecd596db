/* Cutting a line into words and values. What lies between the tokens is punctuation. */
#pragma once

#include "base/characters.h"
#include "syntax/pairs.h"

/* Learning looks no further into a line. */
#define TOKENS_READ 256

typedef enum TokenKind
{
	TOKEN_WORD,
	TOKEN_NAME,     /* words joined by dots: a host, a file, a class or a method */
	TOKEN_NUMBER,   /* anything with a digit */
	TOKEN_PATH,     /* anything else with a slash */
	TOKEN_CALENDAR, /* a month or a weekday */
	TOKEN_VALUE,    /* a word, or nothing, in the place of a value */
	TOKEN_QUOTED,   /* the inside of a string */
} TokenKind;

typedef struct Token
{
	int32 start;
	int32 end;
	TokenKind kind;
	bool is_keyed; /* it follows key= or "key": */
	bool is_aside; /* in parentheses that hold only values, and that other lines may lack */
} Token;

/* Which words count as values because of where they stand. */
typedef enum Masking
{
	MASK_NONE,
	MASK_KEYED,
	MASK_ALL, /* also quoted text and units, which depend on where the message begins */
} Masking;

typedef struct Tokens
{
	const char *text;
	int32 length; /* up to the last token, if the text was cut short */
	bool is_cut;
	int32 count;
	Token *items;
} Tokens;

/* The record's first line, without the white space around it. */
extern Piece first_line(Piece record);

/* `room` holds TOKENS_READ tokens. */
extern Tokens tokenize(Piece text, Masking masking, Token *room);

/* Equal for texts that differ only in their values. */
extern uint64 shape_hash(const Tokens *tokens);

static inline Piece
token_text(const Tokens *tokens, int32 number)
{
	const Token *token = &tokens->items[number];

	return (Piece){tokens->text + token->start, token->end - token->start};
}

/* Whether the piece is in a list of lower-case words that ends with NULL, in any case. */
extern bool is_one_of(Piece piece, const char *const *words);
