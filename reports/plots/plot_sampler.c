// Plots of a sampler against its pdf.
//
// A region is the sum of the bins up to one row and one column. The sample-density check reports
// the largest difference between the samples and the pdf over such regions.
#include "reports/plots/plot_builder.h"

#include <math.h>
#include <string.h>

// The color range of a difference spans at least this many tolerances, so that the noise of a
// correct sampler stays pale.
constexpr double MIN_COLOR_RANGE_TOLERANCES = 4;

// The logarithmic color range of a bin's probability starts at the first value, and ends at the
// largest bin, but not below the second.
constexpr double MIN_PROBABILITY = 1e-5;
constexpr double MIN_PROBABILITY_LIMIT = 1e-3;

// The histograms of one side of the surface.
typedef struct {
    const plot_builder_t *builder;
    const result_grid_t *samples, *pdf;
    const char *suffix_prefix, *title_prefix;
} sampler_side_t;

static double *compute_region_sums(const result_grid_t *grid) {
    double *sums = plot_builder_copy_values(grid);
    size_t column_count = grid->x.count;
    for (size_t i = 0; i < result_grid_get_cell_count(grid); i++)
        sums[i] += i % column_count > 0 ? sums[i - 1] : 0;
    for (size_t i = column_count; i < result_grid_get_cell_count(grid); i++)
        sums[i] += sums[i - column_count];
    return sums;
}

static plot_values_t get_column(const result_grid_t *grid, const double *cells, size_t column) {
    plot_values_t values = {};
    for (size_t row = 0; row < grid->y.count; row++)
        values.values[row] = cells[row * grid->x.count + column];
    return values;
}

// Returns the index of the finite value of the largest magnitude, or 0 if there is none.
static size_t find_largest_magnitude(const double *values, size_t count) {
    size_t largest_index = 0;
    double largest_magnitude = 0;
    for (size_t i = 0; i < count; i++) {
        if (isfinite(values[i]) && fabs(values[i]) > largest_magnitude) {
            largest_index = i;
            largest_magnitude = fabs(values[i]);
        }
    }
    return largest_index;
}

static plot_t *add_curve_plot(const sampler_side_t *side, const char *suffix, const char *title,
                              const char *y_label) {
    g_autofree char *full_suffix = g_strconcat(side->suffix_prefix, suffix, nullptr);
    g_autofree char *full_title = g_strconcat(side->title_prefix, title, nullptr);
    plot_axis_t x_axis = plot_builder_make_axis(side->builder->subject, side->samples->y.name);
    x_axis.is_logarithmic = strcmp(side->samples->y.name, AXIS_HALF_TILT) == 0;
    return plot_builder_add_plot(side->builder, full_suffix, full_title, side->samples, x_axis,
                                 (plot_axis_t){y_label});
}

static plot_t *add_heatmap(const sampler_side_t *side, const char *suffix, const char *title,
                           plot_heatmap_t heatmap) {
    g_autofree char *full_suffix = g_strconcat(side->suffix_prefix, suffix, nullptr);
    g_autofree char *full_title = g_strconcat(side->title_prefix, title, nullptr);
    return plot_builder_add_heatmap(side->builder, full_suffix, full_title, side->samples, heatmap);
}

static plot_t *add_difference_heatmap(const sampler_side_t *side, const char *suffix,
                                      const char *title, const char *color_label,
                                      const double *differences) {
    size_t index = find_largest_magnitude(differences, result_grid_get_cell_count(side->samples));
    double limit = fmax(MIN_COLOR_RANGE_TOLERANCES * side->builder->check->tolerance,
                        isfinite(differences[index]) ? fabs(differences[index]) : 0);
    return add_heatmap(
        side, suffix, title,
        (plot_heatmap_t){{color_label, false, -limit, limit}, true, .values = differences});
}

static void add_region_plots(const sampler_side_t *side) {
    const result_grid_t *grid = side->samples;
    size_t row_count = grid->y.count, last_column = grid->x.count - 1;
    g_autofree double *sampled = compute_region_sums(grid);
    g_autofree double *integrated = compute_region_sums(side->pdf);
    g_autofree double *differences = g_new0(double, result_grid_get_cell_count(grid));
    for (size_t i = 0; i < result_grid_get_cell_count(grid); i++)
        differences[i] = sampled[i] - integrated[i];
    size_t worst_index = find_largest_magnitude(differences, result_grid_get_cell_count(grid));
    size_t worst_row = worst_index / grid->x.count, worst_column = worst_index % grid->x.count;

    plot_values_t x = plot_builder_get_coordinates(&grid->y),
                  y = get_column(grid, integrated, last_column);
    plot_t *plot =
        add_curve_plot(side, "bands", "the sampler against its pdf", "cumulative probability");
    plot_add_curve(plot, (plot_curve_t){"pdf", PLOT_LINE, 0, row_count, x.values, y.values});
    y = get_column(grid, sampled, last_column);
    plot_add_curve(plot, (plot_curve_t){"samples", PLOT_POINTS, 0, row_count, x.values, y.values});

    plot = add_curve_plot(side, "sum", "samples − pdf, cumulative", "probability misplaced");
    y = get_column(grid, differences, last_column);
    plot_add_curve(
        plot, (plot_curve_t){"all azimuths", PLOT_LINE_POINTS, 0, row_count, x.values, y.values});
    if (worst_column != last_column) {
        g_autofree char *label =
            g_strdup_printf("azimuths up to %.3g°", grid->x.coordinates[worst_column]);
        y = get_column(grid, differences, worst_column);
        plot_add_curve(plot,
                       (plot_curve_t){label, PLOT_LINE_POINTS, 0, row_count, x.values, y.values});
    }
    plot_add_marker(plot, "worst region", x.values[worst_row], differences[worst_index]);
    plot_add_reference_line(plot, "tolerance", side->builder->check->tolerance);
    plot_add_reference_line(plot, nullptr, -side->builder->check->tolerance);

    plot = add_difference_heatmap(side, "regions", "samples − pdf, summed up to each bin",
                                  "probability misplaced", differences);
    plot_add_marker(plot, "worst region", grid->x.coordinates[worst_column], x.values[worst_row]);
}

static void add_bin_plots(const sampler_side_t *side) {
    g_autofree double *sample_fractions = plot_builder_copy_values(side->samples);
    g_autofree double *pdf_masses = plot_builder_copy_values(side->pdf);
    g_autofree double *differences = plot_builder_copy_values(side->samples);
    plot_axis_t color_axis = {"probability in the bin", true, MIN_PROBABILITY,
                              MIN_PROBABILITY_LIMIT};
    for (size_t i = 0; i < result_grid_get_cell_count(side->samples); i++) {
        differences[i] -= pdf_masses[i];
        color_axis.maximum = fmax(color_axis.maximum, sample_fractions[i]);
    }
    add_difference_heatmap(side, "difference", "samples − pdf", color_axis.label, differences);
    add_heatmap(side, "samples", "histogram of the samples",
                (plot_heatmap_t){color_axis, .values = sample_fractions});
    add_heatmap(side, "pdf", "integral of the pdf",
                (plot_heatmap_t){color_axis, .values = pdf_masses});
}

void plot_build_sampler(const plot_builder_t *builder) {
    const sampler_side_t sides[] = {
        {builder, plot_builder_find_grid(builder, GRID_SAMPLES),
         plot_builder_find_grid(builder, GRID_PDF), "", ""},
        {builder, plot_builder_find_grid(builder, GRID_TRANSMITTED_SAMPLES),
         plot_builder_find_grid(builder, GRID_TRANSMITTED_PDF), "transmitted-", "transmission, "},
    };
    for (const sampler_side_t *side = sides; side < sides + G_N_ELEMENTS(sides); side++) {
        if (!side->samples || !side->pdf || side->samples->x.count != side->pdf->x.count ||
            side->samples->y.count != side->pdf->y.count)
            continue;
        add_region_plots(side);
        add_bin_plots(side);
    }
}
