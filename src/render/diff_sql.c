/* The SQL function that draws a diff. */
#include "base/base.h"

#include "utils/builtins.h"

#include "incident/diff_sql.h"
#include "render/diff_graph.h"

/* Far more than a person can read. */
#define MAX_DIFF_PICTURE_SIZE 100000

SQL_FUNCTION(masm_diff_to_dot)
{
	int32 max_states = PG_GETARG_INT32(3);
	int32 max_edges = PG_GETARG_INT32(4);

	require_range("max_states", max_states, 2, MAX_DIFF_PICTURE_SIZE);
	require_range("max_edges", max_edges, 1, MAX_DIFF_PICTURE_SIZE);

	Graph graph = diff_graph(diff_of_arguments(fcinfo, 0), max_states, max_edges);

	PG_RETURN_TEXT_P(cstring_to_text(graph_to_dot(&graph)));
}
