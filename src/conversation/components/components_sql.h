/* The argument that keeps fields in the names of events. */
#pragma once

#include "conversation/components/components.h"
#include "conversation/grouping_sql.h"

/* Also adds the fields to what is needed of the log. */
extern Labels labels_argument(FunctionCallInfo fcinfo, int number, LogNeeds *needs);
