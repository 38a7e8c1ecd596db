/* Decides whether traces are paths of a model. */
#pragma once

#include "model/model.h"

typedef struct Acceptor Acceptor;

/* It points to the model, and takes time linear in its size. */
extern Acceptor *acceptor_create(const Model *model);

/* The events are numbered as in the model, with -1 for one that it lacks: see events_match. */
extern bool acceptor_accepts(Acceptor *acceptor, const int32 *events, int32 length);
