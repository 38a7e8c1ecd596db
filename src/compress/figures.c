/* The paper's accuracy figures. */
#include "base/base.h"

#include <math.h>

#include "base/memory.h"
#include "base/progress.h"
#include "compress/figures.h"
#include "model/acceptor.h"

static double
ratio(double part, double whole)
{
	return whole > 0 ? part / whole : NAN;
}

Figures
figures_of(Acceptance valid, Acceptance invalid)
{
	return (Figures){
		.recall = ratio(valid.accepted, valid.total),
		.specificity = ratio(invalid.total - invalid.accepted, invalid.total),
		.precision = ratio(valid.accepted, valid.accepted + invalid.accepted),
		.f_measure = ratio(2 * valid.accepted, valid.total + valid.accepted + invalid.accepted),
	};
}

Figures
balanced_figures(double recall, double specificity)
{
	Figures figures = figures_of((Acceptance){1, recall}, (Acceptance){1, 1 - specificity});

	figures.specificity = specificity;
	return figures;
}

double
accuracy_of(const Figures *figures)
{
	if (isnan(figures->specificity))
		return isnan(figures->recall) ? 1 : figures->recall;
	return (figures->recall + figures->specificity) / 2;
}

static Acceptance
try_traces(const Model *model, Acceptor *acceptor, const Traces *traces)
{
	const int32 *in_model = events_match(&traces->events, &model->events);
	int32 *events = NULL;
	int64 capacity = 0;
	int64 accepted = 0;

	for (int32 i = 0; i < traces->variant_count; i++)
	{
		const Variant *variant = &traces->variants[i];

		tick_progress("evaluating traces", i, traces->variant_count);
		grow_array(events, capacity, variant->length);
		for (int32 at = 0; at < variant->length; at++)
			events[at] = in_model[variant->events[at]];
		if (acceptor_accepts(acceptor, events, variant->length))
			accepted += variant->count;
	}
	return (Acceptance){(double) traces->trace_count, (double) accepted};
}

Figures
evaluate_model(const Model *model, const Traces *valid, const Traces *invalid)
{
	Acceptor *acceptor = acceptor_create(model);
	Acceptance of_valid = try_traces(model, acceptor, valid);

	return figures_of(of_valid, try_traces(model, acceptor, invalid));
}
