/* Notices that tell how far a long statement has got. */
#pragma once

extern void progress_define_setting(void);

/*
 * Answers a cancel, and sends a notice if one is due. It reads the clock, so call it once per
 * batch of work. `task` reads like "merging states"; `total` is 0 when it is not known.
 */
extern void report_progress(const char *task, int64 done, int64 total);

/* The same for a loop that calls it with every value of `done`. */
static inline void
tick_progress(const char *task, int64 done, int64 total)
{
	CHECK_FOR_INTERRUPTS();
	if (unlikely((done & 0x3FFF) == 0x3FFF))
		report_progress(task, done + 1, total);
}
