/* A cluster as a name that people read, and as a pattern. */
#pragma once

#include "syntax/learn/field_names.h"
#include "syntax/learn/gaps.h"
#include "syntax/learn/layout.h"

typedef struct Template
{
	Gap *gaps;
	int32 gap_count;
	int64 lines;
} Template;

extern Template template_of(const Cluster *cluster);

/* Negative if `a` should be tried first, because `b` might match its lines too. */
extern int compare_templates(const Template *a, const Template *b);

extern void note_ids(const Template *template, Families *families);
extern char *template_name(const Template *template);

/* Its fields get names that are not in `taken`, which it adds them to. */
extern char *template_pattern(const Template *template, MessageEnd end, const Families *families,
							  Interner *taken);
