/* Reading and writing the matrix type. */
#include "base/base.h"

#include "base/memory.h"
#include "matrix/matrix.h"

static Transition
read_transition(Reader *reader, const Events *events)
{
	Transition transition;

	read_record_begin(reader, NULL);
	transition.source = read_event(reader, "source", events, BOUNDARY);
	transition.target = read_event(reader, "target", events, BOUNDARY);
	transition.count = read_int(reader, "count", 1, PG_INT64_MAX);
	transition.traces = read_int(reader, "traces", 1, PG_INT64_MAX);
	transition.squares = read_int(reader, "squares", 1, PG_INT64_MAX);
	transition.durations = read_has(reader, "durations") ? read_durations(reader) : NULL;
	read_record_end(reader);
	return transition;
}

Matrix *
read_matrix(Reader *reader)
{
	Matrix *matrix = alloc_zeroed(Matrix, 1);

	matrix->events = read_events(reader, "events");
	matrix->transition_count = read_list_begin(reader, "transitions", MAX_TRANSITIONS);
	matrix->transitions = alloc_array(Transition, matrix->transition_count);
	for (int32 i = 0; i < matrix->transition_count; i++)
		matrix->transitions[i] = read_transition(reader, &matrix->events);
	read_list_end(reader);
	if (read_has(reader, "skipped"))
		matrix->skipped = read_int(reader, "skipped", 0, PG_INT64_MAX);

	const char *fault = matrix_complete(matrix);

	if (fault)
		read_fail(reader, "%s", fault);
	return matrix;
}

static void
write_transition(Writer *writer, const Transition *transition)
{
	write_record_begin(writer, NULL);
	write_int(writer, "source", transition->source);
	write_int(writer, "target", transition->target);
	write_int(writer, "count", transition->count);
	write_int(writer, "traces", transition->traces);
	write_int(writer, "squares", transition->squares);
	if (write_has(writer, transition->durations != NULL))
		write_durations(writer, transition->durations);
	write_record_end(writer);
}

void
write_matrix(Writer *writer, const Matrix *matrix)
{
	if (matrix->stored && writer->form == FORM_STORED)
	{
		write_again(writer, matrix->stored);
		return;
	}
	write_events(writer, "events", &matrix->events);
	write_list_begin(writer, "transitions", matrix->transition_count);
	for (int32 i = 0; i < matrix->transition_count; i++)
		write_transition(writer, &matrix->transitions[i]);
	write_list_end(writer);
	if (write_has(writer, matrix->skipped > 0))
		write_int(writer, "skipped", matrix->skipped);
}

void
matrix_keep_stored_form(Matrix *matrix)
{
	Writer *writer = alloc_array(Writer, 1);

	*writer = (Writer){.form = FORM_STORED, .type_name = matrix_type.name};
	initStringInfo(&writer->out);
	write_matrix(writer, matrix);
	matrix->stored = writer;
}

static void *
read_value(Reader *reader)
{
	return read_matrix(reader);
}

static void
write_value(Writer *writer, const void *matrix)
{
	write_matrix(writer, matrix);
}

const ValueType matrix_type = {"matrix", 1, read_value, write_value};
