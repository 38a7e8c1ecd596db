/* Turns a diff into a graph to draw: the changes in colour, amid the usual paths in grey. */
#pragma once

#include "incident/diff.h"
#include "render/graph.h"

extern Graph diff_graph(const Diff *diff, int32 max_nodes, int32 max_arrows);
