#include "base/base.h"

#include <limits.h>

#include "access/xact.h"
#include "utils/guc.h"
#include "utils/timestamp.h"

#include "base/progress.h"

static int interval_ms = 10000;
static TimestampTz last_notice;

void
progress_define_setting(void)
{
	DefineCustomIntVariable("masm.progress_interval",
							"Time between notices on the progress of a long statement.",
							"Zero turns them off.", &interval_ms, interval_ms, 0, INT_MAX,
							PGC_USERSET, GUC_UNIT_MS, NULL, NULL, NULL);
}

void
report_progress(const char *task, int64 done, int64 total)
{
	CHECK_FOR_INTERRUPTS();
	if (interval_ms == 0)
		return;

	TimestampTz since = Max(last_notice, GetCurrentStatementStartTimestamp());
	TimestampTz now = GetCurrentTimestamp();

	if (!TimestampDifferenceExceeds(since, now, interval_ms))
		return;
	last_notice = now;
	ereport(NOTICE,
			total > 0 ? errmsg("masm: %s: %lld of %lld", task, (long long) done, (long long) total)
					  : errmsg("masm: %s: %lld", task, (long long) done),
			errhidestmt(true), errhidecontext(true));
}
