/* Cross-validation: each fold's traces judge the models that the other folds give. */
#pragma once

#include "compress/curve.h"

#define MAX_FOLDS 100

/* A curve for each fold, with its knees. */
extern Curve *cross_validate(const Traces *traces, int32 folds, const Settings *settings);

/* The folds' mean at each size that a model of all the traces can have, with its knees. */
extern Curve mean_curve(const Traces *traces, int32 folds, const Settings *settings);
