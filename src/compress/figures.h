/* The paper's accuracy figures. One that has nothing to be measured on is NaN. */
#pragma once

#include "model/model.h"

typedef struct Figures
{
	double recall;
	double specificity;
	double precision;
	double f_measure;
} Figures;

/* Traces, and how many of them a model accepts. */
typedef struct Acceptance
{
	double total;
	double accepted;
} Acceptance;

extern Figures figures_of(Acceptance valid, Acceptance invalid);

/* With precision as if there were as many invalid traces as valid ones, which the paper has. */
extern Figures balanced_figures(double recall, double specificity);

/* The mean of recall and specificity, over those that are known. */
extern double accuracy_of(const Figures *figures);

extern Figures evaluate_model(const Model *model, const Traces *valid, const Traces *invalid);
