/* From samples of a log's lines to a syntax. */
#pragma once

#include "syntax/learn/samples.h"
#include "syntax/syntax.h"

#define MAX_TEMPLATES 10000

/* The rules of `base`, which may be NULL, and after them those learned from the samples. */
extern SyntaxNode *learn_syntax(const Samples *samples, SyntaxNode *base);
