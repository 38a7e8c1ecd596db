/*
 * Each regex has two programs. The quick one cannot be interrupted, so it gets a step limit that
 * keeps it short. A match that passes the limit starts over in the watched one, which calls back
 * at every step.
 */
#include "base/base.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "mb/pg_wchar.h"

#include "base/regex.h"

/* The bytes that the quick program may look at, if every step scans the whole subject. */
#define QUICK_WORK INT64CONST(2000000000)
#define QUICK_MAX_STEPS 1000000
#define QUICK_HEAP_KB 1024

/* Up to this length one step limit serves every subject. */
#define SHORT_SUBJECT 512

#define MAX_REGEX_STEPS 500000000
#define MAX_REGEX_MEMORY_MB 256
#define FIRST_STACK_SIZE ((Size) 32 << 10)

/* Compiling to machine code pays once the interpreter has been given about this many bytes. */
#define JIT_AFTER_BYTES 8192
#define CALL_COST_BYTES 128

struct Regex
{
	pcre2_code *quick;
	bool is_native;  /* `quick` is machine code */
	bool transcodes; /* PCRE2 knows no multibyte encoding but UTF-8 */
	bool is_anchored;
	int64 interpreted_bytes;
	uint32 options;
	pcre2_code *watched;
	const char *pattern;
	const char *name;
	uint32 group_count;
	uint32 group_entry_size;
	PCRE2_SPTR group_table;
	MemoryContextCallback on_reset;
};

/* All regexes share these, for the life of the process. */
static pcre2_match_data *last_match;
static PCRE2_SIZE *last_offsets;
static pcre2_match_context *short_limits;
static pcre2_match_context *long_limits;
static pcre2_match_context *watched_limits;

static int64 watched_steps;

static void *
allocated(void *memory)
{
	if (!memory)
		ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory"));
	return memory;
}

static bool
needs_transcoding(void)
{
	return GetDatabaseEncoding() != PG_UTF8 && pg_database_encoding_max_length() > 1;
}

static const char *
to_utf8(const char *text, int32 *length)
{
	const char *converted = pg_server_to_any(text, *length, PG_UTF8);

	if (converted != text)
		*length = (int32) strlen(converted);
	return converted;
}

/* The length in the database's encoding of a piece of UTF-8. */
static int32
server_length(const char *utf8, Size length)
{
	char *converted = pg_any_to_server(utf8, (int) length, PG_UTF8);

	if (converted != utf8)
	{
		length = strlen(converted);
		pfree(converted);
	}
	return (int32) length;
}

/* Whether the pattern might refer to a group by number. If not, plain groups need not capture. */
static bool
may_count_groups(const char *pattern)
{
	for (const char *c = pattern; *c; c++)
		if ((c[0] == '\\' && c[1] && strchr("123456789g", c[1])) ||
			(c[0] == '(' && c[1] == '?' && c[2] && strchr("0123456789+-(|", c[2])))
			return true;
	return false;
}

static uint32
options_for(const char *pattern)
{
	return PCRE2_DOTALL | PCRE2_DOLLAR_ENDONLY | PCRE2_DUPNAMES | PCRE2_NEVER_BACKSLASH_C |
		   (pg_database_encoding_max_length() > 1 ? PCRE2_UTF : PCRE2_NEVER_UTF) |
		   (may_count_groups(pattern) ? 0 : PCRE2_NO_AUTO_CAPTURE);
}

static pcre2_code *
try_compile(const char *pattern, uint32 options, RegexFault *fault)
{
	int32 length = (int32) strlen(pattern);
	PCRE2_SIZE offset;
	int error;

	CHECK_FOR_INTERRUPTS();
	if (needs_transcoding())
		pattern = to_utf8(pattern, &length);

	pcre2_code *code = pcre2_compile((PCRE2_SPTR) pattern, length, options, &error, &offset, NULL);

	if (!code)
	{
		pcre2_get_error_message(error, (PCRE2_UCHAR *) fault->message, sizeof(fault->message));
		fault->offset = (int) offset;
		if (needs_transcoding())
			fault->offset = server_length(
				pattern, pg_encoding_mbcliplen(PG_UTF8, pattern, length, (int) offset));
	}
	return code;
}

static pcre2_code *
compile(const Regex *regex, uint32 options)
{
	RegexFault fault;
	pcre2_code *code = try_compile(regex->pattern, regex->options | options, &fault);

	if (!code)
		ereport(ERROR, errcode(ERRCODE_INVALID_REGULAR_EXPRESSION),
				errmsg("%s has a bad pattern: %s at offset %d", regex->name, fault.message,
					   fault.offset),
				errhint("Patterns are PCRE2 regular expressions."));
	return code;
}

bool
regex_check(const char *pattern, RegexFault *fault)
{
	/* The watched program is the larger, so it meets PCRE2's size limit first. */
	pcre2_code *code = try_compile(pattern, options_for(pattern) | PCRE2_AUTO_CALLOUT, fault);
	bool is_valid = code != NULL;

	pcre2_code_free(code);
	return is_valid;
}

static bool
must_stop(void)
{
	return (QueryCancelPending || ProcDiePending) && INTERRUPTS_CAN_BE_PROCESSED();
}

static int
watch_step(pcre2_callout_block *block pg_attribute_unused(), void *data pg_attribute_unused())
{
	if (++watched_steps > MAX_REGEX_STEPS)
		return PCRE2_ERROR_MATCHLIMIT;
	return unlikely(InterruptPending) && must_stop() ? PCRE2_ERROR_CALLOUT : 0;
}

static pcre2_match_context *
limits_create(uint32 steps, uint32 heap_kb)
{
	pcre2_match_context *limits = allocated(pcre2_match_context_create(NULL));

	pcre2_set_match_limit(limits, steps);
	pcre2_set_heap_limit(limits, heap_kb);
	return limits;
}

static void
prepare_shared_state(uint32 capture_count)
{
	if (!watched_limits)
	{
		short_limits = limits_create(QUICK_WORK / SHORT_SUBJECT / SHORT_SUBJECT, QUICK_HEAP_KB);
		long_limits = limits_create(0, QUICK_HEAP_KB);
		watched_limits = limits_create(PG_UINT32_MAX, MAX_REGEX_MEMORY_MB << 10);
		pcre2_set_callout(watched_limits, watch_step, NULL);
	}
	if (!last_match || pcre2_get_ovector_count(last_match) <= capture_count)
	{
		pcre2_match_data *larger = allocated(pcre2_match_data_create(capture_count + 1, NULL));

		pcre2_match_data_free(last_match);
		last_match = larger;
		last_offsets = pcre2_get_ovector_pointer(larger);
	}
}

static void
free_programs(void *argument)
{
	Regex *regex = argument;

	pcre2_code_free(regex->quick);
	pcre2_code_free(regex->watched);
}

static uint32
pattern_info(const pcre2_code *code, uint32 what)
{
	uint32 value = 0;

	pcre2_pattern_info(code, what, &value);
	return value;
}

Regex *
regex_compile(const char *pattern, RegexMode mode, const char *name)
{
	Regex *regex = palloc(sizeof(Regex));

	*regex =
		(Regex){.pattern = pattern,
				.name = name,
				.transcodes = needs_transcoding(),
				.options = options_for(pattern) | (mode == REGEX_AT_START ? PCRE2_ANCHORED : 0),
				.on_reset = {.func = free_programs, .arg = regex}};
	MemoryContextRegisterResetCallback(CurrentMemoryContext, &regex->on_reset);
	regex->quick = compile(regex, 0);
	regex->is_anchored = pattern_info(regex->quick, PCRE2_INFO_ALLOPTIONS) & PCRE2_ANCHORED;
	regex->group_count = pattern_info(regex->quick, PCRE2_INFO_NAMECOUNT);
	regex->group_entry_size = pattern_info(regex->quick, PCRE2_INFO_NAMEENTRYSIZE);
	pcre2_pattern_info(regex->quick, PCRE2_INFO_NAMETABLE, (void *) &regex->group_table);
	prepare_shared_state(pattern_info(regex->quick, PCRE2_INFO_CAPTURECOUNT));
	return regex;
}

static int
run_quick(Regex *regex, const char *subject, int32 length)
{
	pcre2_match_context *limits = short_limits;

	if (length > SHORT_SUBJECT)
	{
		/* PCRE2 counts steps afresh at each position where it tries to start. */
		int64 steps = QUICK_WORK / length / (regex->is_anchored ? 1 : length);

		if (steps == 0)
			return PCRE2_ERROR_MATCHLIMIT;
		limits = long_limits;
		pcre2_set_match_limit(limits, Min(steps, QUICK_MAX_STEPS));
	}
	if (!regex->is_native && regex->interpreted_bytes <= JIT_AFTER_BYTES)
	{
		regex->interpreted_bytes += length + CALL_COST_BYTES;
		if (regex->interpreted_bytes > JIT_AFTER_BYTES)
		{
			size_t size = 0;

			/* It succeeds without making code when the pattern says (*NO_JIT). */
			pcre2_jit_compile(regex->quick, PCRE2_JIT_COMPLETE);
			pcre2_pattern_info(regex->quick, PCRE2_INFO_JITSIZE, &size);
			regex->is_native = size > 0;
		}
	}
	return (regex->is_native ? pcre2_jit_match : pcre2_match)(
		regex->quick, (PCRE2_SPTR) subject, length, 0, PCRE2_NO_UTF_CHECK, last_match, limits);
}

static int
run_watched(Regex *regex, const char *subject, int32 length)
{
	int result;

	if (!regex->watched)
	{
		regex->watched = compile(regex, PCRE2_AUTO_CALLOUT);
		pcre2_jit_compile(regex->watched, PCRE2_JIT_COMPLETE);
	}
	do
	{
		CHECK_FOR_INTERRUPTS();

		pcre2_jit_stack *stack =
			pcre2_jit_stack_create(FIRST_STACK_SIZE, (Size) MAX_REGEX_MEMORY_MB << 20, NULL);

		watched_steps = 0;
		pcre2_jit_stack_assign(watched_limits, NULL, stack);
		result = pcre2_match(regex->watched, (PCRE2_SPTR) subject, length, 0, PCRE2_NO_UTF_CHECK,
							 last_match, watched_limits);
		pcre2_jit_stack_free(stack);
	} while (result == PCRE2_ERROR_CALLOUT);
	return result;
}

static void
report_failure(const Regex *regex, int error, int32 length)
{
	char cause[128];

	pcre2_get_error_message(error, (PCRE2_UCHAR *) cause, sizeof(cause));
	ereport(
		ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
		errmsg("the pattern of %s could not finish on %d bytes of text: %s", regex->name, length,
			   cause),
		errdetail("One match may take %d steps and %d MB.", MAX_REGEX_STEPS, MAX_REGEX_MEMORY_MB),
		errhint("Avoid nested repeats, or make them possessive, as in (?:a|b)*+."));
}

static inline bool
run(Regex *regex, const char *subject, int32 length)
{
	int result = run_quick(regex, subject, length);

	if (unlikely(result < PCRE2_ERROR_NOMATCH))
		result = run_watched(regex, subject, length);
	if (unlikely(result < PCRE2_ERROR_NOMATCH))
		report_failure(regex, result, length);
	return result >= 0;
}

static pg_noinline int32
match_transcoded(Regex *regex, const char *subject, int32 length)
{
	const char *utf8 = to_utf8(subject, &length);
	bool matches = run(regex, utf8, length);
	uint32 offset_count = 2 * (pattern_info(regex->quick, PCRE2_INFO_CAPTURECOUNT) + 1);

	for (uint32 i = 0; matches && i < offset_count; i++)
		if (last_offsets[i] != PCRE2_UNSET)
			last_offsets[i] = server_length(utf8, last_offsets[i]);
	if (utf8 != subject)
		pfree((char *) utf8);
	return matches ? (int32) last_offsets[1] : -1;
}

int32
regex_match(Regex *regex, const char *subject, int32 length)
{
	CHECK_FOR_INTERRUPTS();
	if (unlikely(regex->transcodes))
		return match_transcoded(regex, subject, length);
	return run(regex, subject, length) ? (int32) last_offsets[1] : -1;
}

int
regex_group_count(const Regex *regex)
{
	return (int) regex->group_count;
}

/* An entry is the group's number in two bytes, then its name. */
static PCRE2_SPTR
group_entry(const Regex *regex, int group)
{
	return regex->group_table + (Size) group * regex->group_entry_size;
}

char *
regex_group_name(const Regex *regex, int group)
{
	const char *name = (const char *) group_entry(regex, group) + 2;

	return pstrdup(regex->transcodes ? pg_any_to_server(name, (int) strlen(name), PG_UTF8) : name);
}

bool
regex_group(const Regex *regex, int group, Span *span)
{
	PCRE2_SPTR entry = group_entry(regex, group);
	const PCRE2_SIZE *offsets = last_offsets + (Size) 2 * (entry[0] << 8 | entry[1]);

	*span = (Span){(int32) offsets[0], (int32) offsets[1]};
	return offsets[0] != PCRE2_UNSET;
}

bool
regex_first_bytes(const char *pattern, bool possible[256])
{
	RegexFault fault;
	const uint8 *bitmap = NULL;

	/* PCRE2 works this out only for a pattern that is not anchored. */
	pcre2_code *code = try_compile(pattern, options_for(pattern), &fault);

	if (!code)
		return false;
	pcre2_pattern_info(code, PCRE2_INFO_FIRSTBITMAP, (void *) &bitmap);

	bool has_unit = pattern_info(code, PCRE2_INFO_FIRSTCODETYPE) == 1;
	uint32 unit = pattern_info(code, PCRE2_INFO_FIRSTCODEUNIT);
	bool is_known = (has_unit || bitmap) && !pattern_info(code, PCRE2_INFO_MATCHEMPTY);

	/* It does not tell whether the unit is caseless, and a letter's other case may not be ASCII. */
	for (int byte = 0; is_known && byte < 256; byte++)
		possible[byte] =
			IS_HIGHBIT_SET(byte) ||
			(has_unit ? IS_HIGHBIT_SET(unit) || pg_ascii_tolower(byte) == pg_ascii_tolower(unit)
					  : bitmap[byte / 8] >> byte % 8 & 1);
	pcre2_code_free(code);
	return is_known;
}
