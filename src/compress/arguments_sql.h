/* The arguments and columns that the compression functions share. */
#pragma once

#include "base/rows.h"
#include "compress/curve.h"

/* Where a function has its settings. The accuracy weight follows the conciseness weight. */
typedef struct SettingPlaces
{
	int method;
	int seed;
	int weights;
} SettingPlaces;

extern Settings settings_arguments(FunctionCallInfo fcinfo, SettingPlaces places);

typedef struct Validation
{
	Traces *traces;
	int32 folds;
	Settings settings;
} Validation;

/* Those of cross_validate. Returns false if the traces are NULL. */
extern bool validation_arguments(FunctionCallInfo fcinfo, Validation *validation);

/* recall, specificity, precision, f_measure */
extern void put_figures(Rows *rows, const Figures *figures);

/* states, compression, the figures, knee */
extern void put_point(Rows *rows, const CurvePoint *point);
