/* Draws accuracy against compression as SVG. */
#include "base/base.h"

#include <math.h>

#include "base/format.h"
#include "render/chart.h"
#include "render/escape.h"

#define WIDTH 720
#define HEIGHT 450
#define PLOT_LEFT 92
#define PLOT_RIGHT 690
#define PLOT_TOP 76
#define PLOT_BOTTOM 386

#define X_TICKS 10
#define Y_TICKS 5
#define LINE_HEIGHT 19
#define GAP 8

#define LEGEND_LEFT 408
#define LEGEND_SPACING 100
#define LEGEND_SAMPLE 22

/* A knee's label goes to the left of its line if it has this much room. */
#define KNEE_LABEL_WIDTH 190

/* Points closer than this would not be told apart. */
#define LEAST_POINT_SPACING 0.5

#define INK "#1f2933"
#define FAINT_INK "#616e7c"

typedef struct Series
{
	const char *name;
	Size offset; /* in Figures */
	const char *stroke;
} Series;

/* They differ in pattern as well as in colour, for print and for colour-blind readers. */
static const Series all_series[] = {
	{"Recall", offsetof(Figures, recall), "stroke=\"#009e73\" stroke-dasharray=\"2 3\""},
	{"F-measure", offsetof(Figures, f_measure), "stroke=\"#d55e00\" stroke-dasharray=\"7 3\""},
	{"Specificity", offsetof(Figures, specificity), "stroke=\"#0072b2\""},
};

static double
x_of(double compression)
{
	return PLOT_LEFT + compression * (PLOT_RIGHT - PLOT_LEFT);
}

static double
y_of(double figure)
{
	return PLOT_BOTTOM - figure * (PLOT_BOTTOM - PLOT_TOP);
}

static void
draw_text(StringInfo out, double x, double y, const char *style, const char *text)
{
	appendStringInfo(out, "<text x=\"%.1f\" y=\"%.1f\" %s>", x, y, style);
	append_xml_text(out, text);
	appendStringInfoString(out, "</text>\n");
}

static void
draw_line(StringInfo out, double x, double y, double width, double height, const char *style)
{
	appendStringInfo(out, "<path d=\"M%.1f %.1fl%.1f %.1f\" %s/>\n", x, y, width, height, style);
}

static void
draw_axes(StringInfo out, const Curve *curve)
{
	const char *grid = "stroke=\"#e4e7eb\"";
	const char *centred = "text-anchor=\"middle\"";
	const char *flush_right = "text-anchor=\"end\"";
	int32 fewest = curve->points[curve->count - 1].states;
	double percent_row = PLOT_BOTTOM + LINE_HEIGHT + GAP / 2.0;

	for (int tick = 0; tick <= Y_TICKS; tick++)
	{
		double figure = (double) tick / Y_TICKS;

		draw_line(out, PLOT_LEFT, y_of(figure), PLOT_RIGHT - PLOT_LEFT, 0, grid);
		draw_text(out, PLOT_LEFT - GAP, y_of(figure) + GAP / 2.0, flush_right,
				  psprintf("%.1f", figure));
	}
	for (int tick = 0; tick <= X_TICKS; tick++)
	{
		double compression = (double) tick / X_TICKS;
		int64 states = llrint(curve->points[0].states * (1 - compression));

		draw_line(out, x_of(compression), PLOT_TOP, 0, PLOT_BOTTOM - PLOT_TOP, grid);
		if (tick == 0)
			continue;
		draw_text(out, x_of(compression), percent_row, centred,
				  psprintf("%.0f%%", 100 * compression));
		if (states >= fewest)
			draw_text(out, x_of(compression), percent_row + LINE_HEIGHT, centred,
					  format_count(states));
	}
	draw_text(out, PLOT_LEFT + GAP, percent_row, flush_right, "Compression");
	draw_text(out, PLOT_LEFT + GAP, percent_row + LINE_HEIGHT, flush_right, "States");
	draw_line(out, PLOT_LEFT, PLOT_BOTTOM, PLOT_RIGHT - PLOT_LEFT, 0, "stroke=\"" FAINT_INK "\"");
}

static void
draw_series(StringInfo out, const Curve *curve, const Series *series, double legend_x)
{
	char *style = psprintf("fill=\"none\" stroke-width=\"2\" %s", series->stroke);
	double legend_y = PLOT_TOP - LINE_HEIGHT - GAP;
	double last_x = -INFINITY;

	appendStringInfo(out, "<polyline %s stroke-linejoin=\"round\" points=\"", style);
	for (int32 i = 0; i < curve->count; i++)
	{
		const CurvePoint *point = &curve->points[i];
		double figure = *(const double *) ((const char *) &point->figures + series->offset);
		double x = x_of(point->compression);

		if (isnan(figure) ||
			(x < last_x + LEAST_POINT_SPACING && !point->knee && i < curve->count - 1))
			continue;
		appendStringInfo(out, "%.1f,%.1f ", x, y_of(figure));
		last_x = x;
	}
	appendStringInfoString(out, "\"/>\n");
	draw_line(out, legend_x, legend_y, LEGEND_SAMPLE, 0, style);
	draw_text(out, legend_x + LEGEND_SAMPLE + GAP / 2.0, legend_y + GAP / 2.0, "", series->name);
}

/* Each label has a row of its own, and each line ends at its label, so that none cross. */
static void
draw_knees(StringInfo out, const Curve *curve)
{
	double row = PLOT_BOTTOM - GAP;

	for (int32 i = curve->count - 1; i >= 0; i--)
	{
		const CurvePoint *point = &curve->points[i];
		const Figures *figures = &point->figures;
		double x = x_of(point->compression);
		double y = y_of(isnan(figures->specificity) ? figures->recall : figures->specificity);
		bool has_room = x - PLOT_LEFT >= KNEE_LABEL_WIDTH;

		if (!point->knee)
			continue;
		draw_line(out, x, y, 0, row + GAP / 2.0 - y,
				  "stroke=\"" FAINT_INK "\" stroke-dasharray=\"3 3\"");
		appendStringInfo(out,
						 "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"4.5\" fill=\"#fff\" stroke=\"" INK
						 "\" stroke-width=\"2\"/>\n",
						 x, y);
		draw_text(out, has_room ? x - GAP : x + GAP, row, has_room ? "text-anchor=\"end\"" : "",
				  psprintf("Knee at %.0f%%: %s states", 100 * point->compression,
						   format_count(point->states)));
		row -= LINE_HEIGHT;
	}
}

char *
curve_to_svg(Curve curve, const char *subtitle)
{
	const char *title = "Accuracy against compression";
	StringInfoData out;

	initStringInfo(&out);
	appendStringInfo(&out,
					 "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
					 "viewBox=\"0 0 %d %d\" role=\"img\" fill=\"" INK "\" "
					 "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"13\">\n"
					 "<title>%s</title>\n"
					 "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
					 WIDTH, HEIGHT, WIDTH, HEIGHT, title);
	draw_text(&out, 2 * GAP, LINE_HEIGHT + GAP, "font-size=\"17\" font-weight=\"bold\"", title);
	draw_text(&out, 2 * GAP, PLOT_TOP - LINE_HEIGHT - GAP / 2.0, "fill=\"" FAINT_INK "\"",
			  subtitle);
	draw_axes(&out, &curve);
	for (int i = 0; i < (int) lengthof(all_series); i++)
		draw_series(&out, &curve, &all_series[i], LEGEND_LEFT + i * LEGEND_SPACING);
	draw_knees(&out, &curve);
	appendStringInfoString(&out, "</svg>");
	return out.data;
}
