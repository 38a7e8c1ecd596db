/* Telling records from prose, and choosing the key that names their events. */
#include "base/base.h"

#include "base/interner.h"
#include "base/memory.h"
#include "base/sort.h"
#include "syntax/learn/records.h"
#include "syntax/learn/tokens.h"
#include "syntax/learn/columns.h"
#include "syntax/syntax.h"

/* A key that no convention names must be in this share of the records that lack a usual one. */
#define PRESENT_SHARE 0.9
#define LONGEST_KEY 200

static const char *const usual_keys[] = {
	"msg",        "message",   "@m",     "@mt", "short_message", "event", "event_type", "eventtype",
	"event_name", "eventname", "action", "log", "body",          "type",  NULL};

/* A key, in one of the three forms that need a layout each. */
typedef struct Candidate
{
	Piece key;
	bool is_json;
	bool is_quoted;
	bool is_usual;
	int32 position; /* in the first record that has it */
	int64 lines;
	int64 wordy_lines;  /* with several words in the value */
	int32 values;       /* distinct shapes */
	int32 combinations; /* distinct pairs of a value's shape and the record's keys */
} Candidate;

typedef struct Survey
{
	Interner *keys;
	Candidate *candidates;
	int64 capacity;
	IntMap *seen;
	IntMap *key_sets;
	int64 lines_without_usual_key;
} Survey;

static bool
could_be_message(const PairCursor *pair)
{
	return pair->key.length <= LONGEST_KEY && (pair->kind == VALUE_QUOTED || !pair->is_json);
}

static bool
is_usual(const PairCursor *pair)
{
	return could_be_message(pair) && is_one_of(pair->key, usual_keys);
}

static uint64
pair_shape(const PairCursor *pair, Masking masking)
{
	Token room[TOKENS_READ];
	Tokens tokens = tokenize(pair->value, masking, room);

	return hash_word(hash_string(pair->key.bytes, pair->key.length) + pair->kind) ^
		   shape_hash(&tokens);
}

typedef struct Record
{
	bool has_usual_key;
	uint64 usual_shape;
	uint64 key_set;
} Record;

static bool
read_record(Piece line, Record *record)
{
	PairCursor pair = pair_cursor(line.bytes, line.length);
	const char *first_end = pair.next;
	int32 count = 0;

	*record = (Record){.usual_shape = pair.is_json};
	while (!pair.is_json && first_end < pair.end && *first_end != '=' && *first_end != ' ')
		first_end++;
	if (!pair.is_json && (first_end == pair.end || *first_end != '='))
		return false;
	for (; pair_cursor_next(&pair); count++)
	{
		record->key_set += hash_string(pair.key.bytes, pair.key.length);
		if (is_usual(&pair))
		{
			record->has_usual_key = true;
			record->usual_shape = hash_word(record->usual_shape) ^ pair_shape(&pair, MASK_KEYED);
		}
	}
	return pair.stray_words == 0 && count > (pair.is_json || record->has_usual_key ? 0 : 1);
}

uint64
line_shape(Piece line)
{
	Record record;
	bool is_record = read_record(line, &record);

	if (is_record && record.has_usual_key)
		return record.usual_shape;

	Token room[TOKENS_READ];
	Tokens tokens =
		is_record ? tokenize(line, MASK_NONE, room) : tokenize(first_line(line), MASK_KEYED, room);

	/* A record's layout also takes lines that only begin as records do. */
	return shape_hash(&tokens) + record.usual_shape;
}

static int
word_count(Piece text)
{
	Token room[TOKENS_READ];
	Tokens tokens = tokenize(text, MASK_KEYED, room);
	int words = 0;

	for (int32 i = 0; i < tokens.count; i++)
		words += room[i].kind <= TOKEN_NAME;
	return words;
}

static bool
is_new(IntMap *seen, uint64 key)
{
	int32 count = seen->count;

	return intmap_id(seen, key) == count;
}

static Candidate *
candidate_of(Survey *survey, const PairCursor *pair, int32 position)
{
	char name[LONGEST_KEY + 1] = {(char) (pair->is_json << 1 | (pair->kind == VALUE_QUOTED))};

	memcpy(name + 1, pair->key.bytes, pair->key.length);

	int32 id = intern(survey->keys, name, pair->key.length + 1);

	grow_array(survey->candidates, survey->capacity, id + 1);
	if (survey->candidates[id].lines == 0)
		survey->candidates[id] = (Candidate){.key = pair->key,
											 .is_json = pair->is_json,
											 .is_quoted = pair->kind == VALUE_QUOTED,
											 .is_usual = is_usual(pair),
											 .position = position};
	return &survey->candidates[id];
}

static void
survey_record(Survey *survey, const Sample *sample, const Record *record)
{
	PairCursor pair = pair_cursor(sample->line.bytes, sample->line.length);

	if (!record->has_usual_key)
	{
		survey->lines_without_usual_key += sample->count;
		intmap_id(survey->key_sets, record->key_set);
	}
	for (int32 position = 0; pair_cursor_next(&pair); position++)
	{
		if (record->has_usual_key
				? !is_usual(&pair)
				: !could_be_message(&pair) || is_level(pair.value) || word_count(pair.value) == 0)
			continue;

		Candidate *candidate = candidate_of(survey, &pair, position);
		uint64 shape = pair_shape(&pair, MASK_KEYED);

		candidate->lines += sample->count;
		candidate->wordy_lines += word_count(pair.value) > 1 ? sample->count : 0;
		candidate->values += is_new(survey->seen, shape);
		candidate->combinations += is_new(survey->seen, hash_word(shape) ^ record->key_set);
	}
}

/* Lines that have the key in either form of logfmt. */
static int64
lines_with_key(const Survey *survey, const Candidate *candidate)
{
	char name[LONGEST_KEY + 1] = {(char) (candidate->is_json << 1 | !candidate->is_quoted)};

	memcpy(name + 1, candidate->key.bytes, candidate->key.length);

	int32 twin = interner_find(survey->keys, name, candidate->key.length + 1);

	return candidate->lines + (twin < 0 ? 0 : survey->candidates[twin].lines);
}

/* An event's name tells which other keys come with it, or reads like a sentence. */
static int
merit(const Survey *survey, const Candidate *candidate)
{
	if (candidate->is_usual || candidate->values < 2 ||
		lines_with_key(survey, candidate) < PRESENT_SHARE * survey->lines_without_usual_key)
		return 0;

	bool tells_keys = survey->key_sets->count > 1 && candidate->combinations == candidate->values;

	return 1 + 2 * tells_keys + (candidate->wordy_lines * 2 > candidate->lines);
}

static const Candidate *
best_unusual_key(const Survey *survey)
{
	const Candidate *best = NULL;
	int best_merit = 0;

	for (int32 id = 0; id < survey->keys->count; id++)
	{
		const Candidate *candidate = &survey->candidates[id];
		int own = merit(survey, candidate);

		if (own > best_merit || (best && own == best_merit && candidate->position < best->position))
		{
			best = candidate;
			best_merit = own;
		}
	}
	return best;
}

static Layout *
layout_of(const Candidate *candidate)
{
	Layout *layout = palloc(sizeof(Layout));
	StringInfo pattern = makeStringInfo();

	appendStringInfoString(pattern, candidate->is_json
										? "\\s*\\{%{MEMBERS}\""
										: "\\s*(?:[^\\s=]+=(?>\"%{QUOTED}\"|\\S*)\\s*)*?");
	append_escaped(pattern, candidate->key.bytes, candidate->key.length);
	appendStringInfoString(pattern, candidate->is_json     ? "\"\\s*:\\s*\"\\s*"
									: candidate->is_quoted ? "=\"\\s*"
														   : "=(?!\")");
	*layout =
		(Layout){.name = psprintf("record with %.*s", candidate->key.length, candidate->key.bytes),
				 .pattern = pattern->data,
				 .end = candidate->is_quoted ? AT_QUOTE : AT_SPACE,
				 .has_pairs = true};
	return layout;
}

/* The key with more kinds of value says more. */
static int
compare_candidates(int32 a, int32 b, void *candidates)
{
	return COMPARE(((Candidate *) candidates)[b].values, ((Candidate *) candidates)[a].values);
}

List *
record_layouts(const Sample *samples, int32 count)
{
	Survey survey = {
		.keys = interner_create(), .seen = intmap_create(), .key_sets = intmap_create()};
	int64 lines = 0;
	List *layouts = NIL;
	Record record;

	grow_array(survey.candidates, survey.capacity, 1);
	for (int32 i = 0; i < count; i++)
	{
		lines += samples[i].count;
		if (read_record(samples[i].line, &record))
			survey_record(&survey, &samples[i], &record);
	}

	/* A few messages that happen to be all pairs are prose. */
	const Candidate *best =
		survey.lines_without_usual_key * 2 > lines ? best_unusual_key(&survey) : NULL;
	int32 *order = sorted_order(survey.keys->count, compare_candidates, survey.candidates);
	List *unusual = NIL;

	for (int32 i = 0; i < survey.keys->count; i++)
	{
		const Candidate *candidate = &survey.candidates[order[i]];

		if (candidate->is_usual)
			layouts = lappend(layouts, layout_of(candidate));
		else if (best && pieces_equal(best->key, candidate->key))
			unusual = lappend(unusual, layout_of(candidate));
	}
	return list_concat(layouts, unusual);
}
