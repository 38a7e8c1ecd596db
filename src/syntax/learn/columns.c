/* Splitting a line into columns, and finding their traits. */
#include "base/base.h"

#include "base/bytes.h"
#include "base/memory.h"
#include "syntax/learn/columns.h"
#include "syntax/learn/tokens.h"

/* As deep as the grok name BRACKETED goes. */
#define BRACKET_DEPTH 3

#define EPOCH_SECONDS_DIGITS 10
#define EPOCH_MILLISECONDS_DIGITS 13
#define PACKED_TIME_DIGITS 6
#define PACKED_DATE_DIGITS 8

/* clang-format off */
static const char *const levels[] = {
	"trace", "debug", "info", "information", "notice", "warn", "warning", "err", "error", "crit",
	"critical", "alert", "emerg", "severe", "fatal", "failure", "panic", "log", "verbose", "fine",
	"finer", "finest", "trc", "dbg", "inf", "wrn", "ftl", NULL,
};
/* clang-format on */

bool
is_level(Piece word)
{
	return word.length == 1 ? strchr("VDIWEF", *word.bytes) != NULL : is_one_of(word, levels);
}

static bool
is_separator(char byte)
{
	return is_space(byte) || byte == '|';
}

/* The end of the brackets that open at `start`, or -1. */
static int32
brackets_end(Piece line, int32 start)
{
	int depth = 0;

	for (int32 at = start; at < line.length && line.bytes[start] == '['; at++)
	{
		depth += (line.bytes[at] == '[') - (line.bytes[at] == ']');
		if (depth > BRACKET_DEPTH)
			break;
		if (depth == 0)
			return at + 1 + (at + 1 < line.length && line.bytes[at + 1] == ':');
	}
	return -1;
}

static int32
parentheses_end(Piece line, int32 start)
{
	const char *closing =
		line.bytes[start] == '(' ? memchr(line.bytes + start, ')', line.length - start) : NULL;
	int32 end = closing ? (int32) (closing + 1 - line.bytes) : -1;

	return end >= 0 && end < line.length && is_separator(line.bytes[end]) ? end : -1;
}

/* Whether the text holds `form`, in which 9 is any digit and - any sign between parts of a date. */
static bool
holds_form(Piece text, const char *form)
{
	int32 length = (int32) strlen(form);

	for (int32 at = 0; at + length <= text.length; at++)
	{
		const char *bytes = text.bytes + at;
		int32 i = 0;

		while (i < length && (form[i] == '9'   ? is_digit(bytes[i])
							  : form[i] == '-' ? strchr("-/.", bytes[i]) != NULL
											   : form[i] == bytes[i]))
			i++;
		if (i == length)
			return true;
	}
	return false;
}

static int32
leading_digits(Piece text)
{
	int32 count = 0;

	while (count < text.length && is_digit(text.bytes[count]))
		count++;
	return count;
}

static int
time_traits(Piece text, int traits_before)
{
	int32 digits = leading_digits(text);
	bool is_number = digits == text.length;

	if (holds_form(text, "9:99:9") || holds_form(text, "9:9:9") ||
		holds_form(text, "99.99.99.999") ||
		((traits_before & TRAIT_DATE) && holds_form(text, "9:99")) ||
		((traits_before & TRAIT_DATE) && is_number && digits == PACKED_TIME_DIGITS) ||
		((digits == EPOCH_SECONDS_DIGITS || digits == EPOCH_MILLISECONDS_DIGITS) &&
		 *text.bytes == '1' && (is_number || text.bytes[digits] == '.')))
		return TRAIT_CLOCK;
	if (is_number)
		return ((digits == PACKED_TIME_DIGITS || digits == PACKED_DATE_DIGITS) &&
				!(traits_before & TRAIT_WORDS)) ||
					   (digits <= 2 && (traits_before & TRAIT_DATE))
				   ? TRAIT_DATE
				   : 0;
	return (digits == 2 || digits == 4) && strchr("-/.", text.bytes[digits]) &&
				   text.length <= (int32) strlen("2020-Mar-01,") && !holds_form(text, ".9.")
			   ? TRAIT_DATE
			   : 0;
}

static bool
names_process(Piece text)
{
	int32 at = text.length - (text.bytes[text.length - 1] == ':') - 1;

	if (at < 2 || text.bytes[at--] != ']' || !is_digit(text.bytes[at]))
		return false;
	while (at > 0 && is_digit(text.bytes[at]))
		at--;
	return text.bytes[at] == '[' && (at == 0 || text.bytes[text.length - 1] == ':');
}

static bool
is_joined(Piece text)
{
	for (int32 at = 1; at + 1 < text.length; at++)
		if (strchr(".:@$", text.bytes[at]) && is_letter(text.bytes[at + 1]))
			return is_letter(*text.bytes);
	return false;
}

/* Adds the traits that come from the column's tokens, which are `first` to `end`. */
static void
describe_tokens(Column *column, const Tokens *tokens, int32 first, int32 end)
{
	bool has_digit = false;

	for (int32 i = first; i < end; i++)
	{
		const Token *token = &tokens->items[i];
		Piece text = token_text(tokens, i);

		has_digit |= token->kind == TOKEN_NUMBER;
		if (token->kind <= TOKEN_NAME)
		{
			column->traits |= TRAIT_WORDS;
			column->words = hash_word(column->words ^ hash_string(text.bytes, text.length));
		}
	}
	if (first == end)
		column->traits |= TRAIT_DASH;
	if (has_digit && !(column->traits & TRAIT_WORDS))
		column->traits |= TRAIT_NUMERIC;
	if (end - first == 1 && tokens->items[first].kind == TOKEN_CALENDAR)
		column->traits |= TRAIT_DATE;
	if (end - first == 1 && is_level(token_text(tokens, first)))
		column->traits |= TRAIT_LEVEL;
	if (end - first >= 2 && tokens->items[first].start == column->start &&
		tokens->items[first].kind == TOKEN_WORD && tokens->items[first + 1].is_keyed &&
		tokens->items[first + 1].start == tokens->items[first].end + 1)
		column->traits |= TRAIT_KEYED;
}

/* A quote begins the message. */
static int
split_columns(Piece line, Column *columns)
{
	int count = 0;

	for (int32 at = 0; at < line.length && count < COLUMNS_READ; count++)
	{
		int32 end = brackets_end(line, at);
		Column column = {.start = at, .traits = end < 0 ? 0 : TRAIT_BRACKETS};

		if (parentheses_end(line, at) >= 0)
		{
			end = parentheses_end(line, at);
			column.traits = TRAIT_PARENTHESES;
		}
		column.end = Max(end, at);

		while (end < 0 && column.end < line.length && !is_separator(line.bytes[column.end]))
			column.end++;
		if (column.end == at || (end < 0 && memchr(line.bytes + at, '"', column.end - at)))
			break;
		for (at = column.end; at < line.length && is_separator(line.bytes[at]); at++)
			if (line.bytes[at] != ' ')
				column.traits |= TRAIT_DELIMITED;
		columns[count] = column;
	}
	return count;
}

static int
split_cells(Piece line, char delimiter, Column *columns)
{
	int count = 0;

	for (int32 at = 0; count < COLUMNS_READ; count++)
	{
		const char *found = memchr(line.bytes + at, delimiter, line.length - at);

		/* A colon parts only names that follow one another directly, as in INFO:root:text. */
		if (!found || (delimiter == ':' && memchr(line.bytes + at, ' ', found - line.bytes - at)))
			break;

		Column cell = {.start = at, .end = (int32) (found - line.bytes), .traits = TRAIT_DELIMITED};

		at = cell.end + 1;
		while (cell.start < cell.end && is_space(line.bytes[cell.start]))
			cell.start++;
		while (cell.start < cell.end && is_space(line.bytes[cell.end - 1]))
			cell.end--;
		columns[count] = cell;
	}
	return count;
}

static void
describe_text(Column *column, Piece text, int traits_before)
{
	if (text.length == 0)
		return;
	if (column->traits & (TRAIT_NUMERIC | TRAIT_BRACKETS))
		column->traits |= time_traits(text, traits_before);
	else if (!(column->traits & TRAIT_KEYED) && is_joined(text))
		column->traits |= TRAIT_JOINED;
	if (text.length > 1 && text.bytes[text.length - 1] == ':' && !(column->traits & TRAIT_BRACKETS))
		column->traits |= TRAIT_TAG;
	if (holds_form(text, "9:9"))
		column->traits |= TRAIT_COLON;
	if (names_process(text))
		column->traits |= TRAIT_PROCESS;
}

/* Sums up, for each column, the words that come after it. */
static void
describe_rests(Row *row, const Tokens *tokens)
{
	int32 token = tokens->count - 1;
	uint64 rest = 0;
	uint16 words = 0;

	for (Column *column = row->columns + row->column_count; column-- > row->columns;)
	{
		for (; token >= 0 && tokens->items[token].start >= column->end; token--)
			if (tokens->items[token].kind <= TOKEN_NAME)
			{
				Piece word = token_text(tokens, token);

				rest = hash_word(rest ^ hash_string(word.bytes, word.length));
				words++;
			}
		column->rest = rest;
		column->words_after = words;
	}
}

/* As in event=login, which is never part of a header. */
static bool
says_what_happened(const Tokens *tokens, int32 first, int32 end)
{
	for (int32 i = first; i < end; i++)
		if (tokens->items[i].kind == TOKEN_WORD && tokens->items[i].is_keyed)
			return true;
	return false;
}

Row
row_of(Piece line, int64 count, char delimiter)
{
	Column columns[COLUMNS_READ];
	Token room[TOKENS_READ];
	Row row = {.line = first_line(line), .count = count};
	Tokens tokens = tokenize(row.line, MASK_ALL, room);
	int32 token = 0;

	Piece read = {tokens.text, tokens.length};

	row.column_count = (int16) (delimiter == SPACES ? split_columns(read, columns)
													: split_cells(read, delimiter, columns));
	row.columns =
		memcpy(alloc_array(Column, row.column_count), columns, row.column_count * sizeof(Column));
	for (int i = 0; i < row.column_count; i++)
	{
		int32 first = token;

		while (token < tokens.count && room[token].end <= columns[i].end)
			token++;
		if (says_what_happened(&tokens, first, token))
		{
			row.column_count = (int16) i;
			break;
		}
		describe_tokens(&row.columns[i], &tokens, first, token);
		describe_text(&row.columns[i], column_text(&row, i), i > 0 ? row.columns[i - 1].traits : 0);
	}
	describe_rests(&row, &tokens);
	return row;
}
