/* Groups a diff's changes into findings, each of which tells one story. */
#pragma once

#include "incident/survey.h"

/*
 * By change of the diff: the change that leads its finding. A leader leads itself, and findings
 * rank as their leaders do. The changes that were not surveyed make one last finding.
 */
extern int32 *find_leaders(const Survey *survey);
