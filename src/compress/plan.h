/* What a compression method decides: the steps from the uncompressed model down. */
#pragma once

#include "matrix/matrix.h"

#define MAX_COMPRESSED_EVENT_TYPES 100000
#define MAX_COMPRESSED_TRANSITIONS 5000000

/* The start and the end are never merged. */
#define BOUNDARY_STATES 2
#define FEWEST_STATES (BOUNDARY_STATES + 1)

typedef enum Method
{
	METHOD_PHASES,
	METHOD_ACCURATE,
	METHOD_MARKOV,
	METHOD_RANDOM,
} Method;

typedef struct Settings
{
	Method method;
	int64 seed;
	double conciseness_weight; /* of the paper's equation 6 */
	double accuracy_weight;
} Settings;

typedef enum Reason
{
	REASON_CHEAPEST_PAIR,
	REASON_RAREST_STATE,
	REASON_MODULARITY,
	REASON_CERTAIN_SUCCESSOR,
	REASON_EQUAL_ROWS,
	REASON_EQUAL_COLUMNS,
	REASON_CHANCE,
} Reason;

typedef struct Move
{
	int32 event;
	int32 state;
} Move;

/* States start out numbered as the events are, and a merged one keeps the first number. */
typedef struct Step
{
	int32 *merged;
	int32 merged_count;
	Move *moves; /* made after the merge; they leave no state empty */
	int32 move_count;

	Reason reason;
	double measure;   /* the merge's cost, its gain in modularity, or the threshold */
	int32 candidates; /* that the paper's score chose among */
} Step;

typedef struct MergePlan
{
	const Matrix *matrix;
	Method method;
	Step *steps;
	int32 step_count;
	int32 state_count;     /* after the last step */
	MemoryContext context; /* holds the steps, whichever context is current */
} MergePlan;

extern MergePlan *plan_create(const Matrix *matrix, Method method);

/* Appends a step, for the caller to complete. */
extern Step *plan_merge(MergePlan *plan, const int32 *states, int32 count, Reason reason);
extern Step *plan_merge_pair(MergePlan *plan, int32 kept, int32 gone, Reason reason);

static inline int32
uncompressed_states(const Matrix *matrix)
{
	return matrix->events.count + BOUNDARY_STATES;
}
