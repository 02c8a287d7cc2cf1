// Plots the metric of any check, with one point per test case.
#include "reports/plots/plot_builder.h"

#include <math.h>
#include <string.h>

#define AXIS_CASE_NUMBER "case number"

static const result_point_t *get_point(const plot_builder_t *builder, guint i) {
    return &g_array_index(builder->check->series, result_point_t, i);
}

// Returns the coordinate of the point's test case on `axis_name`, or NaN if it has none.
static double get_coordinate(const plot_builder_t *builder, const char *axis_name,
                             const result_point_t *point) {
    const result_case_t *test_case =
        &g_array_index(builder->subject->cases, result_case_t, point->case_index);
    const float *wo = test_case->wo.components;
    int param_index = result_find_param(builder->subject, axis_name);
    if (param_index >= 0)
        return test_case->params[param_index];
    if (strcmp(axis_name, AXIS_CASE_NUMBER) == 0)
        return point->case_index;
    if (test_case->wo.is_set && strcmp(axis_name, AXIS_VIEW) == 0)
        return atan2f(hypotf(wo[0], wo[1]), fabsf(wo[2])) * 180 / M_PI;
    if (test_case->wo.is_set && strcmp(axis_name, AXIS_VIEW_AZIMUTH) == 0)
        return fmod(atan2f(wo[1], wo[0]) * 180 / M_PI + 360, 360);
    return NAN;
}

// Returns whether the axis can show at least half of the test cases, and one with the check's
// status.
static bool is_axis_suitable(const plot_builder_t *builder, const char *axis_name) {
    guint plotted_count = 0, worst_status_count = 0;
    for (guint i = 0; axis_name && i < builder->check->series->len; i++) {
        bool has_coordinate = !isnan(get_coordinate(builder, axis_name, get_point(builder, i)));
        plotted_count += has_coordinate;
        worst_status_count +=
            has_coordinate && get_point(builder, i)->status >= builder->check->status;
    }
    return worst_status_count > 0 && 2 * plotted_count >= builder->check->series->len;
}

static const char *choose_axis(const plot_builder_t *builder) {
    if (is_axis_suitable(builder, builder->axes.x))
        return builder->axes.x;
    if (is_axis_suitable(builder, AXIS_VIEW))
        return AXIS_VIEW;
    const char *axis_name = AXIS_CASE_NUMBER;
    const GArray *params = builder->subject->params;
    // Shrinking resets irrelevant parameters to their defaults, so prefer a parameter that differs.
    bool has_relevant_param = false;
    for (guint i = params->len; i-- > 0;) {
        const result_param_t *param = &g_array_index(params, result_param_t, i);
        bool is_relevant = builder->check->location.params &&
                           builder->check->location.params[i] != param->default_value;
        axis_name = param->minimum < param->maximum && is_relevant >= has_relevant_param
                        ? param->name
                        : axis_name;
        has_relevant_param |= is_relevant;
    }
    return axis_name;
}

void plot_build_cases(const plot_builder_t *builder) {
    static const unsigned STATUS_COLORS[STATUS_COUNT] = {
        [STATUS_PASS] = 1, [STATUS_ALLOWED] = 3, [STATUS_INCONCLUSIVE] = 5, [STATUS_FAIL] = 2};
    const result_check_t *check = builder->check;
    guint point_count = check->series->len;
    if (point_count == 0)
        return;
    bool is_count = strcmp(check->unit, "count") == 0, is_signed = false;
    for (guint i = 0; i < point_count; i++)
        is_signed |= get_point(builder, i)->value < -check->tolerance;
    bool is_logarithmic = !is_count && !is_signed && check->tolerance > 0;
    double min_value = is_logarithmic ? check->tolerance * 1e-4 : -INFINITY;
    const char *axis_name = choose_axis(builder);
    g_autofree char *title = g_strconcat(check->id, ", case by case", nullptr);
    g_autofree char *unit_label =
        g_strdup_printf(is_logarithmic ? "%s (at least %g)" : "%s", check->unit, min_value);
    plot_t *plot = plot_builder_add_plot(
        builder, "cases", title, nullptr, plot_builder_make_axis(builder->subject, axis_name),
        (plot_axis_t){is_count ? "findings" : unit_label, is_logarithmic});
    g_autofree double *x = g_new(double, point_count), *y = g_new(double, point_count);
    for (status_t status = STATUS_PASS; status <= STATUS_FAIL; status++) {
        size_t match_count = 0;
        for (guint i = 0; i < point_count; i++) {
            x[match_count] = get_coordinate(builder, axis_name, get_point(builder, i));
            y[match_count] = MAX(min_value, get_point(builder, i)->value);
            match_count += get_point(builder, i)->status == status && !isnan(x[match_count]);
        }
        plot_add_curve(plot, (plot_curve_t){status_get_name(status), PLOT_POINTS,
                                            STATUS_COLORS[status], match_count, x, y});
    }
    plot_add_reference_line(plot, "tolerance", check->tolerance);
}
