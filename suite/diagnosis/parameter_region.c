#include "suite/diagnosis/parameter_region.h"

#include <math.h>

// A pattern is accepted if failures that are independent of the parameters would show it with less
// than this probability.
constexpr double MAX_COINCIDENCE_PROBABILITY = 0.01;

// Two conditions for each of these, and those on the call, fit in MAX_CONDITIONS.
enum { MAX_RESTRICTED_PARAMS = 4 };

typedef struct {
    float lower, upper;
} interval_t;

static GPtrArray *select_points(const GPtrArray *points, int index, interval_t interval) {
    GPtrArray *selected_points = g_ptr_array_new();
    for (guint i = 0; i < points->len; i++) {
        float value = ((const float *)points->pdata[i])[index];
        if (value >= interval.lower && value <= interval.upper)
            g_ptr_array_add(selected_points, points->pdata[i]);
    }
    return selected_points;
}

static interval_t compute_extent(const GPtrArray *points, int index) {
    interval_t extent = {INFINITY, -INFINITY};
    for (guint i = 0; i < points->len; i++) {
        float value = ((const float *)points->pdata[i])[index];
        extent = (interval_t){fminf(extent.lower, value), fmaxf(extent.upper, value)};
    }
    return extent;
}

// Returns the value at `fraction` of the range, or an infinity at or beyond its ends.
static float get_bound(const parameter_t *parameter, double fraction) {
    return fraction <= 0   ? -INFINITY
           : fraction >= 1 ? INFINITY
                           : parameter_from_fraction(parameter, fraction);
}

// Widens `extent` to tenths of the range, by at least one. A single value and the values of a list
// stay exact.
static interval_t pad_extent(const parameter_t *parameter, interval_t extent) {
    if (extent.lower == extent.upper || parameter->value_count > 0)
        return extent;
    return (interval_t){
        get_bound(parameter, floor(10 * parameter_to_fraction(parameter, extent.lower) - 1) / 10),
        get_bound(parameter, ceil(10 * parameter_to_fraction(parameter, extent.upper) + 1) / 10)};
}

// A listed value or a short interval at an end of a range is a likely cause, even if few points
// show it. parameter_region_extend removes such a bound if it is a coincidence.
static bool is_likely_extent(const parameter_t *parameter, interval_t extent) {
    constexpr double MAX_FRACTION = 0.25;
    return parameter->value_count > 0
               ? extent.lower == extent.upper
               : (extent.lower == parameter->min &&
                  parameter_to_fraction(parameter, extent.upper) <= MAX_FRACTION) ||
                     (extent.upper == parameter->max &&
                      parameter_to_fraction(parameter, extent.lower) >= 1 - MAX_FRACTION);
}

// Restricts the parameter whose interval contains all of `failed_points` and the fewest of
// `*passed_points`, and removes the others from those. Returns false if there is none.
static bool restrict_best_parameter(const contract_t *contract, const GPtrArray *failed_points,
                                    GPtrArray **passed_points, parameter_region_t *region) {
    int best_index = -1;
    interval_t best_interval = {};
    g_autoptr(GPtrArray) best_points = g_ptr_array_ref(*passed_points);
    for (int i = 0; i < contract->param_count; i++) {
        const parameter_t *parameter = &contract->params[i];
        if (!parameter_is_variable(parameter))
            continue;
        interval_t extent = compute_extent(failed_points, i),
                   interval = pad_extent(parameter, extent);
        g_autoptr(GPtrArray) remaining_points = select_points(*passed_points, i, interval);
        double covered_fraction = (double)(failed_points->len + remaining_points->len) /
                                  (failed_points->len + (*passed_points)->len);
        bool is_significant = failed_points->len > 1 && pow(covered_fraction, failed_points->len) <
                                                            MAX_COINCIDENCE_PROBABILITY;
        if (remaining_points->len < best_points->len &&
            (is_likely_extent(parameter, extent) || is_significant)) {
            best_index = i;
            best_interval = interval;
            g_ptr_array_unref(best_points);
            best_points = g_steal_pointer(&remaining_points);
        }
    }
    if (best_index < 0)
        return false;
    region->lower[best_index] = best_interval.lower;
    region->upper[best_index] = best_interval.upper;
    g_ptr_array_unref(*passed_points);
    *passed_points = g_steal_pointer(&best_points);
    return true;
}

// Sets `region` to one that contains all of `failed_points`. Returns how many of `passed_points` it
// contains.
static guint fit_common_region(const contract_t *contract, const GPtrArray *failed_points,
                               const GPtrArray *passed_points, parameter_region_t *region) {
    for (int i = 0; i < MAX_PARAMS; i++) {
        region->lower[i] = -INFINITY;
        region->upper[i] = INFINITY;
    }
    g_autoptr(GPtrArray) remaining_points = g_ptr_array_ref((GPtrArray *)passed_points);
    for (int k = 0; k < MAX_RESTRICTED_PARAMS; k++)
        if (!restrict_best_parameter(contract, failed_points, &remaining_points, region))
            break;
    return remaining_points->len;
}

// Returns the largest set of `failed_points` that lie between the same two passed values of one
// parameter, beyond the last, or at one value. `covered_count` passed points are not excluded
// otherwise. The set is empty if every such cluster may be a coincidence.
static GPtrArray *find_largest_cluster(const contract_t *contract, const GPtrArray *failed_points,
                                       const GPtrArray *passed_points, guint covered_count) {
    double failure_rate = (double)failed_points->len / (failed_points->len + covered_count);
    GPtrArray *largest_cluster = g_ptr_array_new();
    for (int i = 0; i < contract->param_count; i++) {
        for (guint k = 0; k < failed_points->len; k++) {
            float value = ((const float *)failed_points->pdata[k])[i];
            interval_t gap = {-INFINITY, INFINITY};
            for (guint n = 0; n < passed_points->len && gap.lower <= gap.upper; n++) {
                float passed_value = ((const float *)passed_points->pdata[n])[i];
                if (passed_value <= value)
                    gap.lower = fmaxf(gap.lower, nextafterf(passed_value, INFINITY));
                if (passed_value >= value)
                    gap.upper = fminf(gap.upper, nextafterf(passed_value, -INFINITY));
            }
            // A value that also passes is a cluster if it fails far more often than the others.
            interval_t single_value = {value, value};
            g_autoptr(GPtrArray) exceptions = select_points(passed_points, i, single_value);
            g_autoptr(GPtrArray) cluster =
                select_points(failed_points, i, exceptions->len ? single_value : gap);
            if (exceptions->len > 0 && (cluster->len < 2 * exceptions->len || failure_rate > 0.5))
                continue;
            // Any failed point could start a cluster, and each further one fails with
            // `failure_rate`.
            bool is_significant = failed_points->len * pow(failure_rate, cluster->len - 1.0) <
                                  MAX_COINCIDENCE_PROBABILITY;
            if (cluster->len > MAX(largest_cluster->len, 1) &&
                (is_significant ||
                 is_likely_extent(&contract->params[i], compute_extent(cluster, i)))) {
                g_ptr_array_unref(largest_cluster);
                largest_cluster = g_steal_pointer(&cluster);
            }
        }
    }
    return largest_cluster;
}

parameter_region_t parameter_region_fit(const contract_t *contract, const GPtrArray *failed_points,
                                        const GPtrArray *passed_points) {
    parameter_region_t region;
    guint covered_count = fit_common_region(contract, failed_points, passed_points, &region);
    if (covered_count == 0)
        return region;
    g_autoptr(GPtrArray) cluster =
        find_largest_cluster(contract, failed_points, passed_points, covered_count);
    if (cluster->len > 0)
        fit_common_region(contract, cluster, passed_points, &region);
    return region;
}

// Returns the first value beyond `bound`, toward the sign of `direction`, at which `task` passes,
// or `bound` if the nearest one does.
static float extend_bound(check_run_t *run, check_index_t check_index, task_t task, int index,
                          float bound, int direction) {
    static const double OFFSETS[] = {1e-4, 1e-3, 0.01, 0.03, 0.1, 0.2, 0.4, 0.7, 1};
    const parameter_t *parameter = &run->subject->contract.params[index];
    if (direction < 0 ? bound <= parameter->min : bound >= parameter->max)
        return bound;
    for (size_t k = 0; k < G_N_ELEMENTS(OFFSETS); k++) {
        task.params[index] = parameter_from_fraction(
            parameter, parameter_to_fraction(parameter, bound) + direction * OFFSETS[k]);
        task_result_t result;
        executor_collect_results(run->executor, &task, 1, &result);
        if (result.outcomes[check_index].value == 0)
            return k == 0 ? bound : task.params[index];
    }
    return (float)direction * INFINITY;
}

void parameter_region_extend(check_run_t *run, check_index_t check_index,
                             const task_t *single_call_task, parameter_region_t *region) {
    for (int i = 0; i < run->subject->contract.param_count; i++) {
        const parameter_t *parameter = &run->subject->contract.params[i];
        if (parameter->value_count > 0)
            continue;
        region->lower[i] =
            extend_bound(run, check_index, *single_call_task, i, region->lower[i], -1);
        region->upper[i] =
            extend_bound(run, check_index, *single_call_task, i, region->upper[i], 1);
        if (isinf(region->lower[i]) && region->upper[i] >= parameter->max)
            region->upper[i] = INFINITY;
        if (isinf(region->upper[i]) && region->lower[i] <= parameter->min)
            region->lower[i] = -INFINITY;
    }
}

bool parameter_region_contains(const contract_t *contract, const parameter_region_t *region,
                               const float *params) {
    for (int i = 0; i < contract->param_count; i++)
        if (params[i] < region->lower[i] || params[i] > region->upper[i])
            return false;
    return true;
}
