/* The library's entry point. */
#include "base/base.h"

#include "fmgr.h"
#include "utils/guc.h"

#include "base/progress.h"
#include "conversation/log.h"

#pragma GCC visibility push(default)
PG_MODULE_MAGIC;
void _PG_init(void);
#pragma GCC visibility pop

void
_PG_init(void)
{
	progress_define_setting();
	log_define_setting();
	MarkGUCPrefixReserved("masm");
}
