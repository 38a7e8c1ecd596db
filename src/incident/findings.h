/* Groups a diff's changes into findings, each of which tells one story. */
#pragma once

#include "incident/survey.h"

/*
 * By surveyed change: the change that leads its finding. A leader leads itself, and findings rank
 * as their leaders do.
 */
extern int32 *find_leaders(const Survey *survey);
