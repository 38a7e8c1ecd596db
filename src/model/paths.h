/* Lists the paths from a model's start to an end, likeliest first. A path may loop. */
#pragma once

#include "model/chain.h"

typedef struct PathFinder PathFinder;

typedef struct ModelPath
{
	double bits; /* minus the logarithm of its probability */
	int64 length;
	const Edge **edges; /* lasts until the next path is asked for */
} ModelPath;

/* It gives up to `count` paths. */
extern PathFinder *path_finder_create(const Model *model, int32 count);

/* False once there are no more. */
extern bool path_finder_next(PathFinder *finder, ModelPath *path);
