/* Naming the fields of learned patterns. */
#pragma once

#include "base/interner.h"
#include "syntax/pairs.h"

/* A word as the name of a group: in lower case unless it is a key, and "value" if nothing fits. */
extern char *field_name(Piece word, bool is_key);

/* The name, or the first of name_2, name_3... that is not taken. It is taken afterwards. */
extern char *claim_field_name(Interner *taken, const char *name);

/* The letters before the digits of an id such as blk_-16 or req-38a1. Empty for anything else. */
extern Piece id_prefix(Piece value);

/*
 * Ids with one prefix are the same thing wherever they stand, so they share a name: the word
 * before them that seems to spell the prefix out, or else the prefix.
 */
typedef struct Families Families;

extern Families *families_create(void);
extern void families_note(Families *families, Piece prefix, Piece word_before, int64 lines);
extern char *family_name(const Families *families, Piece prefix);
