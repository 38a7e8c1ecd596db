/*
 * Adding up matrices and whole traces. The aggregates' state is of type matrix, so that shards can
 * exchange it; in memory it is an expanded value, so that a step costs only what it adds.
 */
#include "base/base.h"

#include "utils/datum.h"
#include "utils/expandeddatum.h"

#include "base/memory.h"
#include "base/text_array.h"
#include "matrix/tally.h"

typedef struct Sum
{
	ExpandedObjectHeader header;
	Interner *events;
	Tally *tally;
	struct varlena *packed; /* NULL when out of date */
} Sum;

static Size
packed_size(ExpandedObjectHeader *header)
{
	Sum *sum = (Sum *) header;

	if (!sum->packed)
	{
		MemoryContext scratch = new_context("masm packing");
		MemoryContext caller = MemoryContextSwitchTo(scratch);
		Datum packed =
			value_pack(&matrix_type, tally_finish(sum->tally, interned_names(sum->events)));

		MemoryContextSwitchTo(header->eoh_context);
		sum->packed = (struct varlena *) DatumGetPointer(datumCopy(packed, false, -1));
		MemoryContextSwitchTo(caller);
		MemoryContextDelete(scratch);
	}
	return VARSIZE(sum->packed);
}

static void
pack_into(ExpandedObjectHeader *header, void *to, Size size)
{
	memcpy(to, ((Sum *) header)->packed, size);
}

static const ExpandedObjectMethods sum_methods = {packed_size, pack_into};

static Sum *
sum_create(MemoryContext parent)
{
	MemoryContext context = AllocSetContextCreate(parent, "masm sum", ALLOCSET_START_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	Sum *sum = alloc_zeroed(Sum, 1);

	EOH_init_header(&sum->header, &sum_methods, context);
	sum->events = event_interner_create();
	sum->tally = tally_create();
	MemoryContextSwitchTo(caller);
	return sum;
}

static void
sum_add(Sum *sum, Datum packed, int sign)
{
	const Matrix *matrix = value_unpack(&matrix_type, packed);

	tally_add_matrix(sum->tally, matrix, intern_events(sum->events, &matrix->events), sign);
}

static Datum
combine_arguments(FunctionCallInfo fcinfo, int sign)
{
	Sum *sum = sum_create(CurrentMemoryContext);

	sum_add(sum, PG_GETARG_DATUM(0), 1);
	sum_add(sum, PG_GETARG_DATUM(1), sign);

	Datum result = datumCopy(EOHPGetRODatum(&sum->header), false, -1);

	MemoryContextDelete(sum->header.eoh_context);
	return result;
}

SQL_FUNCTION(masm_add)
{
	return combine_arguments(fcinfo, 1);
}

SQL_FUNCTION(masm_subtract)
{
	return combine_arguments(fcinfo, -1);
}

/* The aggregate's state, ready to be changed. */
static Sum *
writable_state(FunctionCallInfo fcinfo)
{
	MemoryContext context = aggregate_context(fcinfo);
	Sum *sum;

	if (!PG_ARGISNULL(0) && VARATT_IS_EXTERNAL_EXPANDED_RW(PG_GETARG_POINTER(0)))
		sum = (Sum *) DatumGetEOHP(PG_GETARG_DATUM(0));
	else
	{
		sum = sum_create(context);
		if (!PG_ARGISNULL(0))
			sum_add(sum, PG_GETARG_DATUM(0), 1);
	}
	if (sum->packed)
		pfree(sum->packed);
	sum->packed = NULL;
	return sum;
}

SQL_FUNCTION(masm_sum_matrix)
{
	Sum *sum = writable_state(fcinfo);

	sum_add(sum, PG_GETARG_DATUM(1), 1);
	return EOHPGetRWDatum(&sum->header);
}

SQL_FUNCTION(masm_sum_trace)
{
	Sum *sum = writable_state(fcinfo);
	TextCursor cursor = PG_ARGISNULL(1) ? (TextCursor){0} : text_cursor(PG_GETARG_ARRAYTYPE_P(1));
	int32 length = 0;

	for (; text_cursor_next(&cursor); length++)
	{
		CHECK_FOR_INTERRUPTS();
		tally_event(sum->tally, intern_next_event(sum->events, sum->tally->previous, cursor.bytes,
												  cursor.length));
	}
	tally_end_trace(sum->tally, 1);
	sum->tally->untimed |= length > 1;
	sum->tally->skipped = count_add(sum->tally->skipped, skipped_in_array(cursor.count, length));
	return EOHPGetRWDatum(&sum->header);
}
