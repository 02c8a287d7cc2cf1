#include "suite/run/parameter_points.h"

#include <math.h>

// With up to this many variable parameters, every corner is tested.
enum { MAX_FULL_FACTORIAL_COUNT = 4 };

parameter_space_t points_describe_space(const subject_t *subject) {
    parameter_space_t space = {.contract = &subject->contract};
    subject_get_default_params(subject, space.default_point.params);
    for (int i = 0; i < subject->contract.param_count; i++)
        if (parameter_is_variable(&subject->contract.params[i]))
            space.varying_indices[space.varying_count++] = i;
    return space;
}

static void add_unique_point(GArray *points, const parameter_point_t *candidate,
                             size_t first_index) {
    for (size_t point_index = first_index; point_index < points->len; point_index++) {
        bool is_duplicate = true;
        for (int i = 0; i < MAX_PARAMS; i++)
            is_duplicate &= g_array_index(points, parameter_point_t, point_index).params[i] ==
                            candidate->params[i];
        if (is_duplicate)
            return;
    }
    g_array_append_vals(points, candidate, 1);
}

GArray *points_generate_axes(const parameter_space_t *space) {
    GArray *points = g_array_new(FALSE, FALSE, sizeof(parameter_point_t));
    for (int k = 0; k < space->varying_count; k++) {
        const parameter_t *parameter = &space->contract->params[space->varying_indices[k]];
        float default_candidates[] = {parameter->min,
                                      parameter->max,
                                      0,
                                      1,
                                      parameter_from_fraction(parameter, 0.25),
                                      parameter_from_fraction(parameter, 0.75)};
        const float *values = parameter->value_count ? parameter->values : default_candidates;
        int count = parameter->value_count      ? parameter->value_count
                    : space->varying_count <= 2 ? 6
                                                : 4;
        size_t first_axis_index = points->len;
        for (int i = 0; i < count; i++) {
            parameter_point_t point = space->default_point;
            point.params[space->varying_indices[k]] = values[i];
            if (values[i] != parameter->default_value && values[i] >= parameter->min &&
                values[i] <= parameter->max)
                add_unique_point(points, &point, first_axis_index);
        }
    }
    return points;
}

GArray *points_generate_pairs(const parameter_space_t *space) {
    GArray *points = g_array_new(FALSE, FALSE, sizeof(parameter_point_t));
    for (int a = 0; a < space->varying_count; a++) {
        for (int b = a + 1; b < space->varying_count; b++) {
            for (int corner = 0; corner < 4; corner++) {
                parameter_point_t point = space->default_point;
                int i = space->varying_indices[a], j = space->varying_indices[b];
                point.params[i] = parameter_from_fraction(&space->contract->params[i], corner & 1);
                point.params[j] = parameter_from_fraction(&space->contract->params[j], corner >> 1);
                if (point.params[i] != space->default_point.params[i] &&
                    point.params[j] != space->default_point.params[j])
                    g_array_append_val(points, point);
            }
        }
    }
    return points;
}

// Sets parameter `index` of `point` to a value that satisfies the conditions on it, if it has one.
static void satisfy_conditions(const parameter_t *parameter, int index,
                               const condition_list_t *conditions, parameter_point_t *point) {
    condition_list_t own_conditions = {};
    float candidates[3 * MAX_CONDITIONS];
    int count = 0;
    for (int k = 0; k < conditions->count; k++) {
        float bound = conditions->items[k].number;
        if (conditions->items[k].variable_index != index)
            continue;
        own_conditions.items[own_conditions.count++] = conditions->items[k];
        // Midway to the previous bound, or else to each end of the range.
        float previous_bound = count > 0 ? candidates[count - 1] : parameter->min;
        candidates[count++] = (bound + previous_bound) / 2;
        candidates[count++] = (bound + parameter->max) / 2;
        candidates[count++] = bound;
    }
    const float *values = parameter->value_count ? parameter->values : candidates;
    count = parameter->value_count ? parameter->value_count : count;
    for (int k = 0;
         k < count && !condition_list_evaluate(&own_conditions, point->params, NAN, NAN, true); k++)
        point->params[index] = CLAMP(values[k], parameter->min, parameter->max);
}

// Appends to `points` one that satisfies `conditions`, unless one of them does already.
static void add_condition_point(const parameter_space_t *space, const condition_list_t *conditions,
                                GArray *points) {
    for (guint i = 0; i < points->len; i++)
        if (condition_list_evaluate(conditions, g_array_index(points, parameter_point_t, i).params,
                                    NAN, NAN, true))
            return;
    parameter_point_t point = space->default_point;
    for (int i = 0; i < space->contract->param_count; i++)
        satisfy_conditions(&space->contract->params[i], i, conditions, &point);
    if (condition_list_evaluate(conditions, point.params, NAN, NAN, true))
        g_array_append_val(points, point);
}

GArray *points_generate_for_conditions(const parameter_space_t *space, GArray *axis_points) {
    const contract_t *contract = space->contract;
    GArray *points = g_array_append_val(g_array_copy(axis_points), space->default_point);
    for (guint i = 0; i < contract->claims->len; i++)
        add_condition_point(
            space, &g_array_index(contract->claims, claim_declaration_t, i).conditions, points);
    for (guint i = 0; i < contract->transmissions->len; i++)
        add_condition_point(
            space, &g_array_index(contract->transmissions, transmits_declaration_t, i).conditions,
            points);
    for (guint i = 0; i < contract->expectations->len; i++)
        add_condition_point(
            space, &g_array_index(contract->expectations, expect_declaration_t, i).conditions,
            points);
    return g_array_remove_range(points, 0, axis_points->len + 1);
}

// The corners are the rows of a two-level orthogonal array of strength 3: each parameter has a mask
// of odd weight, and no three such masks are linearly dependent.
GArray *points_generate_corners(const parameter_space_t *space) {
    unsigned count = (unsigned)space->varying_count, masks[MAX_PARAMS], mask_count = 0;
    // There are 2^(n - 1) masks of odd weight with n bits.
    unsigned bit_count = count <= MAX_FULL_FACTORIAL_COUNT ? count : g_bit_storage(count - 1) + 1;
    for (unsigned weight = 1; weight <= bit_count; weight += 2)
        for (unsigned mask = 1; mask < 1u << bit_count && mask_count < count; mask++)
            if ((unsigned)__builtin_popcount(mask) == weight)
                masks[mask_count++] = mask;
    GArray *points = g_array_new(FALSE, FALSE, sizeof(parameter_point_t));
    for (unsigned row = 0; row < 1u << bit_count && count > 0; row++) {
        parameter_point_t point = space->default_point;
        for (unsigned k = 0; k < mask_count; k++)
            point.params[space->varying_indices[k]] =
                parameter_from_fraction(&space->contract->params[space->varying_indices[k]],
                                        __builtin_popcount(row & masks[k]) % 2);
        g_array_append_val(points, point);
    }
    return points;
}
