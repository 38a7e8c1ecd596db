/* Cutting a log into traces at a marker event. */
#include "base/base.h"

#include "windowapi.h"

#include "base/function.h"

SQL_FUNCTION(masm_trace_number)
{
	WindowObject window = PG_WINDOW_OBJECT();
	int64 *number = WinGetPartitionLocalMemory(window, sizeof(int64));
	bool is_null;
	Datum starts = WinGetFuncArgCurrent(window, 0, &is_null);

	/* Lets the server drop the rows behind this one. */
	WinSetMarkPosition(window, WinGetCurrentPosition(window));
	if (!is_null && DatumGetBool(starts))
		++*number;
	PG_RETURN_INT64(*number);
}
