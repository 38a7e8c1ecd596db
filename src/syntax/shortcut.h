/*
 * Decides most anchored matches without PCRE2. It follows only the first path that PCRE2 would
 * try, 16 bytes at a time, and says so when the answer depends on another path.
 */
#pragma once

#include "syntax/pattern.h"

#define SHORTCUT_NO (-1)
#define SHORTCUT_UNSURE (-2)

#define VECTOR_SIZE 16
#define RANGES_PER_BYTE 3

typedef uint8 Vector __attribute__((vector_size(VECTOR_SIZE), aligned(1)));

typedef int8 SignedVector __attribute__((vector_size(VECTOR_SIZE), aligned(1)));

/*
 * Each byte must be in one of its ranges. The shift moves a range's first byte to the least
 * signed one, so that one comparison tests both ends.
 */
typedef struct Window
{
	Vector shift[RANGES_PER_BYTE];
	SignedVector limit[RANGES_PER_BYTE];
	int32 offset; /* in its block; negative if the block is shorter than a vector */
} Window;

typedef enum StepKind
{
	STEP_DONE,
	STEP_BLOCK, /* bytes at fixed positions */
	STEP_REPEAT,
	STEP_GROUP,
	STEP_END,
	STEP_UNSURE,
} StepKind;

/* A shortcut is an array of steps that ends with STEP_DONE. */
typedef struct ShortcutStep
{
	StepKind kind;
	int32 min; /* for a block, its length */
	int32 max;
	int32 count; /* of windows, or of alternatives */
	Greed greed;
	bool is_atomic;
	bool is_partial; /* it lacks some characters that the pattern allows */
	bool takes_alphanumerics;
	union
	{
		Window *windows;
		bool *takes; /* by byte */
		struct ShortcutStep **alternatives;
	};
} ShortcutStep;

extern ShortcutStep *shortcut_compile(const Pattern *pattern, MemoryContext context);

/* Where a match that begins at `start` ends, or one of the two answers above. */
extern int32 shortcut_run(const ShortcutStep *steps, const char *line, int32 start, int32 length);
