/* The four compression methods. */
#pragma once

#include "compress/plan.h"
#include "model/model.h"

/* Refuses an unknown name. */
extern Method method_named(const char *name);
extern const char *method_name(Method method);

/* The steps until the model has at most `max_states`. They do not depend on that limit. */
extern MergePlan *plan_compression(const Matrix *matrix, const Settings *settings,
								   int32 max_states);

/* The model that those steps reach, by the shortest way. */
extern Model *model_of_size(const Matrix *matrix, const Settings *settings, int32 max_states);

/* One state a phase. */
extern Model *model_of_phases(const Matrix *matrix);
