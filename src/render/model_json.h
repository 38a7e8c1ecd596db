/* Writes a model's states and edges as JSON, for other programs. */
#pragma once

#include "model/model.h"

extern char *model_to_json(const Model *model);
