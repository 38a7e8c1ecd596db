/*
 * Lists the likeliest paths of a chain. Each node has a best way to the end, and each path is an
 * earlier one with one more turn off those best ways, made after its last. A path that is listed
 * proposes only its cheapest child and its next sibling, so the queue stays short.
 */
#include "base/base.h"

#include <math.h>

#include "lib/binaryheap.h"

#include "base/groups.h"
#include "base/memory.h"
#include "model/paths.h"

/* A choice at a node is the number of a move, or this. */
#define STOP (-1)
#define NO_NODE (-1)

typedef struct Turn
{
	double bits; /* to the end, for a best way; for a turn off it, how many more */
	int32 node;
	int32 choice;
} Turn;

typedef struct Route
{
	int32 parent; /* -1 for the best path, which has no turn */
	Turn turn;
	double bits;
} Route;

struct PathFinder
{
	Chain chain;
	double *move_bits;
	Turn *best; /* by node: its best choice, and the bits from there to the end */
	Route *routes;
	int32 route_count;
	binaryheap *queue; /* of routes not yet listed */
	int32 left;        /* paths that may still be asked for */
	int32 *lineage;
	const Edge **edges;
	int64 edge_capacity;
};

static int
cheapest_turn_first(Datum a, Datum b, void *turns)
{
	int order =
		COMPARE(((Turn *) turns)[DatumGetInt32(b)].bits, ((Turn *) turns)[DatumGetInt32(a)].bits);

	return order ? order : COMPARE(DatumGetInt32(b), DatumGetInt32(a));
}

static int
cheapest_route_first(Datum a, Datum b, void *routes)
{
	int order = COMPARE(((Route *) routes)[DatumGetInt32(b)].bits,
						((Route *) routes)[DatumGetInt32(a)].bits);

	return order ? order : COMPARE(DatumGetInt32(b), DatumGetInt32(a));
}

/* Dijkstra's algorithm, from the end backwards. */
static void
find_best_ways(PathFinder *finder)
{
	const Chain *chain = &finder->chain;
	int32 move_count = chain->row_start[chain->size];
	Groups entering = group_by_field(chain->moves, move_count, target, chain->size);
	Turn *offers = alloc_array(Turn, chain->size + move_count);
	binaryheap *queue = binaryheap_allocate(chain->size + move_count, cheapest_turn_first, offers);
	int32 offer_count = 0;

	for (int32 node = 0; node < chain->size; node++)
	{
		CHECK_FOR_INTERRUPTS();
		finder->best[node] = (Turn){INFINITY, node, STOP};
		if (chain->stop[node] == 0)
			continue;
		offers[offer_count] = (Turn){0 - log2(chain->stop[node]), node, STOP};
		binaryheap_add(queue, Int32GetDatum(offer_count++));
	}
	while (!binaryheap_empty(queue))
	{
		Turn offer = offers[DatumGetInt32(binaryheap_remove_first(queue))];

		CHECK_FOR_INTERRUPTS();
		if (isfinite(finder->best[offer.node].bits))
			continue;
		finder->best[offer.node] = offer;
		for (int32 i = entering.start[offer.node]; i < entering.start[offer.node + 1]; i++)
		{
			int32 move = entering.items[i];

			offers[offer_count] =
				(Turn){offer.bits + finder->move_bits[move], chain->moves[move].source, move};
			binaryheap_add(queue, Int32GetDatum(offer_count++));
		}
	}
	binaryheap_free(queue);
	pfree(offers);
}

static void
add_route(PathFinder *finder, Route route)
{
	if (!isfinite(route.bits))
		return;
	finder->routes[finder->route_count] = route;
	binaryheap_add(finder->queue, Int32GetDatum(finder->route_count++));
}

PathFinder *
path_finder_create(const Model *model, int32 count)
{
	PathFinder *finder = alloc_zeroed(PathFinder, 1);
	Chain chain = chain_of(model);
	int32 most_routes = 2 * count + 1;

	finder->chain = chain;
	finder->move_bits = alloc_array(double, chain.row_start[chain.size]);
	for (int32 move = 0; move < chain.row_start[chain.size]; move++)
		finder->move_bits[move] = -log2(chain.moves[move].probability);
	finder->best = alloc_array(Turn, chain.size);
	find_best_ways(finder);

	finder->routes = alloc_array(Route, most_routes);
	finder->queue = binaryheap_allocate(most_routes, cheapest_route_first, finder->routes);
	finder->lineage = alloc_array(int32, count);
	finder->left = model->edge_count > 0 ? count : 0;
	grow_array(finder->edges, finder->edge_capacity, 1);
	add_route(finder, (Route){.parent = -1, .bits = finder->best[INITIAL_STATE].bits});
	return finder;
}

static int32
node_after(const PathFinder *finder, int32 choice)
{
	return choice == STOP ? NO_NODE : finder->chain.moves[choice].target;
}

static bool
turn_precedes(Turn a, Turn b)
{
	if (a.bits != b.bits)
		return a.bits < b.bits;
	return a.node != b.node ? a.node < b.node : a.choice < b.choice;
}

/* Replaces `found` if this choice comes between `after` and it. */
static void
weigh_turn(const PathFinder *finder, int32 node, int32 choice, Turn after, Turn *found)
{
	if (choice == finder->best[node].choice)
		return;

	double bits = choice == STOP
					  ? -log2(finder->chain.stop[node])
					  : finder->move_bits[choice] + finder->best[node_after(finder, choice)].bits;
	Turn turn = {Max(bits - finder->best[node].bits, 0), node, choice};

	if (turn_precedes(after, turn) && turn_precedes(turn, *found))
		*found = turn;
}

/* Queues the child of a route with the cheapest turn that comes after the given one. */
static void
propose_child(PathFinder *finder, int32 parent, Turn after)
{
	const Chain *chain = &finder->chain;
	const Route *route = &finder->routes[parent];
	int32 node = route->parent < 0 ? INITIAL_STATE : node_after(finder, route->turn.choice);
	Turn found = {.bits = INFINITY};

	for (; node != NO_NODE; node = node_after(finder, finder->best[node].choice))
	{
		CHECK_FOR_INTERRUPTS();
		if (chain->stop[node] > 0)
			weigh_turn(finder, node, STOP, after, &found);
		for (int32 move = chain->row_start[node]; move < chain->row_start[node + 1]; move++)
			weigh_turn(finder, node, move, after, &found);
	}
	add_route(finder, (Route){parent, found, route->bits + found.bits});
}

static ModelPath
follow_route(PathFinder *finder, int32 route)
{
	ModelPath path = {.bits = finder->routes[route].bits};
	int32 turns = 0;

	for (; finder->routes[route].parent >= 0; route = finder->routes[route].parent)
		finder->lineage[turns++] = route;
	for (int32 node = INITIAL_STATE;;)
	{
		int32 choice = finder->best[node].choice;

		CHECK_FOR_INTERRUPTS();
		if (turns > 0 && finder->routes[finder->lineage[turns - 1]].turn.node == node)
			choice = finder->routes[finder->lineage[--turns]].turn.choice;
		if (choice == STOP)
			break;
		if (path.length == MAX_EDGES)
			ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
					errmsg("a path has more than %d steps", MAX_EDGES),
					errhint("Ask for fewer paths."));
		grow_array(finder->edges, finder->edge_capacity, path.length + 1);
		finder->edges[path.length++] = finder->chain.moves[choice].edge;
		node = node_after(finder, choice);
	}
	path.edges = finder->edges;
	return path;
}

bool
path_finder_next(PathFinder *finder, ModelPath *path)
{
	if (finder->left == 0 || binaryheap_empty(finder->queue))
		return false;

	int32 index = DatumGetInt32(binaryheap_remove_first(finder->queue));
	const Route *route = &finder->routes[index];

	finder->left--;
	propose_child(finder, index, (Turn){.bits = -1});
	if (route->parent >= 0)
		propose_child(finder, route->parent, route->turn);
	*path = follow_route(finder, index);
	return true;
}
