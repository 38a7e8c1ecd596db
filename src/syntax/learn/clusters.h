/* Grouping messages that are of one kind. */
#pragma once

#include "syntax/learn/samples.h"
#include "syntax/learn/tokens.h"

/* After clustering, its tokens of kind TOKEN_WORD are its template's words, and the rest values. */
typedef struct Message
{
	Tokens tokens;
	Sample sample;
} Message;

typedef struct Cluster
{
	Message **members; /* the one with most lines first */
	int32 count;
	int64 lines;
} Cluster;

typedef struct Messages
{
	IntMap *shapes;
	Message *items; /* by id in `shapes` */
	int64 capacity;
} Messages;

extern Messages messages_create(void);

/* `text` is a part of the sample's line. */
extern void messages_add(Messages *messages, Piece text, const Sample *sample);

extern Cluster *cluster_messages(Messages *messages, int32 *count);
