/* Keeps a model's accuracy figures up to date while its states are merged. */
#pragma once

#include "compress/figures.h"
#include "compress/partition.h"
#include "compress/trials.h"

typedef struct Judge Judge;

/* The partition must keep its flow. From now on the judge applies its steps. */
extern Judge *judge_create(const Trials *trials, Partition *partition);
extern void judge_apply(Judge *judge, const Step *step);
extern Figures judge_figures(const Judge *judge);

/* The figures if these states were merged. */
extern Figures judge_merge(Judge *judge, const int32 *states, int32 count);
