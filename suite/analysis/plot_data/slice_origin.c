// Builds grid axes over parameters and view angles, and the job points that they span.
#include "suite/analysis/plot_data/slice_origin.h"

#include "suite/numerics/direction.h"

#include <math.h>
#include <string.h>

enum { PARAM_COORDINATE_COUNT = 6, AZIMUTH_COORDINATE_COUNT = 12 };

#define DEFAULT_VIEW_THETA (M_PI / 4)

// Coordinates with a smaller relative difference would be indistinguishable in a plot.
constexpr double COORDINATE_TOLERANCE = 1e-4;

slice_origin_t slice_origin_from_result(const subject_t *subject,
                                        const result_subject_t *subject_result,
                                        const result_check_t *check_result) {
    slice_origin_t origin = {subject, subject_result, check_result,
                             .center.theta = DEFAULT_VIEW_THETA};
    subject_get_default_params(subject, origin.center.params);
    if (check_result->status > STATUS_PASS && check_result->location.params) {
        const result_location_t *location = origin.failure_location =
            check_result->worst_location.params ? &check_result->worst_location
                                                : &check_result->location;
        memcpy(origin.center.params, location->params, subject_result->params->len * sizeof(float));
        if (location->wo.is_set) {
            vec3_t wo = {{location->wo.components[0], location->wo.components[1],
                          location->wo.components[2]}};
            origin.center.theta = direction_get_theta(direction_fold_to_upper(wo));
            origin.center.phi = direction_get_phi(wo);
            origin.center.is_below_surface = wo.v[2] < 0;
        }
    }
    origin.transmits = properties_resolve(&subject->contract, origin.center.params, NAN).transmits;
    origin.is_coarse = contract_has_claim(&subject->contract, CLAIM_STOCHASTIC);
    return origin;
}

slice_axis_t slice_axis_make_uniform(const char *name, float first, float step, size_t count) {
    slice_axis_t axis = {name, {count}};
    for (size_t i = 0; i < count; i++)
        axis.coordinates.values[i] = first + step * (float)i;
    return axis;
}

void slice_axis_insert_coordinate(slice_axis_t *axis, double value) {
    float *coordinates = axis->coordinates.values;
    size_t insert_index = 0;
    for (size_t i = 0; i < axis->coordinates.count; i++) {
        if (fabs(coordinates[i] - value) <= COORDINATE_TOLERANCE * fabs(value) + 1e-30)
            return;
        insert_index += coordinates[i] < value;
    }
    memmove(coordinates + insert_index + 1, coordinates + insert_index,
            (axis->coordinates.count++ - insert_index) * sizeof *coordinates);
    coordinates[insert_index] = (float)value;
}

// Returns the variable parameter that is furthest from its default in the shrunk failure, or the
// first variable one if there is no failure. Returns NULL if none is variable.
static const char *find_most_relevant_param(const slice_origin_t *origin,
                                            const char *excluded_name) {
    const contract_t *contract = &origin->subject->contract;
    const char *best_name = nullptr;
    double max_distance = -1;
    for (int i = 0; i < contract->param_count; i++) {
        const parameter_t *param = &contract->params[i];
        if (!parameter_is_variable(param) || strcmp(param->name, excluded_name) == 0)
            continue;
        float failure_value = origin->failure_location ? origin->check_result->location.params[i]
                                                       : param->default_value;
        double distance = fabs(parameter_to_fraction(param, failure_value) -
                               parameter_to_fraction(param, param->default_value));
        best_name = distance > max_distance ? param->name : best_name;
        max_distance = fmax(distance, max_distance);
    }
    return best_name;
}

static slice_axis_t build_axis(const slice_origin_t *origin, const char *name) {
    int index = result_find_param(origin->subject_result, name);
    slice_axis_t axis = {name};
    double center = origin->center.theta * 180 / M_PI;
    if (index >= 0) {
        for (int i = 0; i < PARAM_COORDINATE_COUNT;
             i += origin->is_coarse ? PARAM_COORDINATE_COUNT - 1 : 1)
            slice_axis_insert_coordinate(
                &axis, parameter_from_fraction(&origin->subject->contract.params[index],
                                               i / (PARAM_COORDINATE_COUNT - 1.0)));
        center = origin->center.params[index];
    } else if (strcmp(name, AXIS_VIEW) == 0) {
        for (int i = 0; i < GRID_JOB_VIEW_COUNT; i += 1 + origin->is_coarse)
            slice_axis_insert_coordinate(&axis, GRID_JOB_VIEW_DEGREES[i]);
    } else {
        axis = slice_axis_make_uniform(name, 0, 360.0f / AZIMUTH_COORDINATE_COUNT,
                                       AZIMUTH_COORDINATE_COUNT);
        center = fmod(origin->center.phi * 180 / M_PI + 360, 360);
    }
    if (origin->failure_location)
        slice_axis_insert_coordinate(&axis, center);
    return axis;
}

static bool is_axis_name(const slice_origin_t *origin, const char *name) {
    return name && (result_find_param(origin->subject_result, name) >= 0 ||
                    strcmp(name, AXIS_VIEW) == 0 || strcmp(name, AXIS_VIEW_AZIMUTH) == 0);
}

void slice_origin_select_axes(const slice_origin_t *origin, grid_axes_t requested_axes,
                              slice_axis_t *x, slice_axis_t *y) {
    *x = build_axis(origin, is_axis_name(origin, requested_axes.x) ? requested_axes.x : AXIS_VIEW);
    const char *y_name =
        is_axis_name(origin, requested_axes.y) && strcmp(requested_axes.y, x->name) != 0
            ? requested_axes.y
        : strcmp(x->name, AXIS_VIEW) != 0 ? AXIS_VIEW
                                          : find_most_relevant_param(origin, x->name);
    *y = y_name ? build_axis(origin, y_name)
                : slice_axis_make_uniform(AXIS_VIEW_AZIMUTH,
                                          (float)(origin->center.phi * 180 / M_PI), 0, 1);
}

static void set_point_coordinate(const slice_origin_t *origin, const slice_axis_t *axis,
                                 size_t coordinate_index, grid_job_point_t *point) {
    float value = axis->coordinates.values[coordinate_index];
    int index = result_find_param(origin->subject_result, axis->name);
    if (index >= 0)
        point->params[index] = value;
    else
        *(strcmp(axis->name, AXIS_VIEW) == 0 ? &point->theta : &point->phi) = value * M_PI / 180;
}

grid_job_point_t *slice_origin_list_points(const slice_origin_t *origin, const slice_axis_t *x,
                                           const slice_axis_t *y) {
    size_t column_count = x ? x->coordinates.count : 1,
           point_count = column_count * y->coordinates.count;
    grid_job_point_t *points = g_new(grid_job_point_t, point_count);
    for (size_t i = 0; i < point_count; i++) {
        points[i] = origin->center;
        if (x)
            set_point_coordinate(origin, x, i % column_count, &points[i]);
        set_point_coordinate(origin, y, i / column_count, &points[i]);
        // A subject that transmits at the origin may be one-sided at other parameter values.
        resolved_properties_t properties =
            properties_resolve(&origin->subject->contract, points[i].params, NAN);
        points[i].is_below_surface &= properties_scatters_below(&properties);
    }
    return points;
}

result_grid_t *slice_origin_create_grid(const slice_origin_t *origin, const char *quantity_name,
                                        const slice_axis_t *x, const slice_axis_t *y) {
    size_t param_count = origin->subject_result->params->len;
    result_grid_t *grid = result_grid_create(
        origin->check_result->id, quantity_name,
        (result_axis_t){x->name, x->coordinates.count, x->coordinates.values},
        (result_axis_t){y->name, y->coordinates.count, y->coordinates.values}, param_count);
    memcpy(grid->params, origin->center.params, param_count * sizeof(float));
    memcpy(grid->wo, grid_job_get_view_direction(&origin->center).v, sizeof grid->wo);
    return grid;
}
