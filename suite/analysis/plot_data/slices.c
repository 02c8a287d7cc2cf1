// Evaluates reciprocity errors, lobes and Fresnel curves along one axis.
#include "suite/analysis/plot_data/slices.h"

#include "suite/checks/common/reciprocity.h"

#include <math.h>

enum { AZIMUTH_COUNT = 8 };

static test_case_t make_reciprocity_case(probe_t *probe, const grid_job_point_t *point) {
    return (test_case_t){
        .kind = TEST_CASE_VIEW,
        .probe = probe,
        .wo = grid_job_get_view_direction(point),
        .seed = GRID_JOB_SEED,
        .min_cosine = (float)cos(GRID_JOB_VIEW_DEGREES[GRID_JOB_VIEW_COUNT - 1] * M_PI / 180),
        .check_index = check_get_index(&check_reciprocity),
        .tolerance = check_get_tolerance(check_get_index(&check_reciprocity),
                                         &probe->instance->subject->contract)};
}

// Non-finite values give an error of 0. Returns NaN then, so that the plot does not show agreement.
static float mask_non_finite_error(const probe_t *probe, double error) {
    return error == 0 && probe->non_finite.count > 0 ? NAN : (float)error;
}

void slice_compute_reciprocity(worker_context_t *worker, const grid_job_point_t *point,
                               const void *, float *values) {
    probe_t *probe = worker->probe;
    test_case_t test_case = make_reciprocity_case(probe, point);
    outcome_t outcome = {};
    check_reciprocity.run_case[TEST_CASE_VIEW](&test_case, &outcome);
    values[0] = mask_non_finite_error(probe, outcome.value);
}

void slice_compute_pair_errors(worker_context_t *worker, const grid_job_point_t *point,
                               const void *job_options, float *values) {
    probe_t *probe = worker->probe;
    SCRATCH(probe->scratch, input_batch_t, inputs);
    input_batch_init(AZIMUTH_COUNT, inputs);
    const slice_coordinates_t *light_angles = job_options;
    test_case_t test_case = make_reciprocity_case(probe, point);
    SCRATCH(probe->scratch, pair_buffers_t, buffers);
    vec3_batch_fill(test_case.wo, AZIMUTH_COUNT, &inputs->wo);
    for (size_t i = 0; i < light_angles->count; i++) {
        for (size_t k = 0; k < AZIMUTH_COUNT; k++)
            vec3_batch_set(grid_job_get_light_direction(point, light_angles->values[i],
                                                        light_angles->azimuth_offset_degrees +
                                                            360.0 * (double)k / AZIMUTH_COUNT),
                           k, &inputs->arg);
        probe->non_finite.count = 0;
        batch_comparison_t comparison =
            reciprocity_build_comparison(&test_case, nullptr, inputs, buffers);
        comparison.tolerance = test_case.tolerance;
        comparison.check_index = check_get_index(&check_reciprocity);
        values[i] = mask_non_finite_error(probe, compare_batches(probe, &comparison).error);
    }
}

void slice_compute_lobe(worker_context_t *worker, const grid_job_point_t *point,
                        const void *job_options, float *values) {
    probe_t *probe = worker->probe;
    SCRATCH(probe->scratch, input_batch_t, inputs);
    SCRATCH(probe->scratch, color_batch_t, rgb);
    const slice_coordinates_t *light_angles = job_options;
    vec3_t wo = grid_job_get_view_direction(point);
    input_batch_init(light_angles->count, inputs);
    vec3_batch_fill(wo, inputs->count, &inputs->wo);
    for (size_t i = 0; i < inputs->count; i++)
        vec3_batch_set(grid_job_get_light_direction(point, light_angles->values[i], 180), i,
                       &inputs->arg);
    probe_evaluate_value_cos(probe, inputs, rgb);
    for (size_t i = 0; i < inputs->count; i++) {
        vec3_t wi = vec3_batch_get(&inputs->arg, i);
        values[i] = (rgb->row[0][i] + rgb->row[1][i] + rgb->row[2][i]) / CHANNEL_COUNT;
        values[inputs->count + i] =
            (float)expectations_evaluate_mean(&probe->expectations, REF_BRDF, wo, wi) *
            fabsf(wi.v[2]);
    }
}

void slice_compute_fresnel(worker_context_t *worker, const grid_job_point_t *point,
                           const void *job_options, float *values) {
    probe_t *probe = worker->probe;
    SCRATCH(probe->scratch, input_batch_t, inputs);
    SCRATCH(probe->scratch, output_batch_t, outputs);
    const slice_coordinates_t *angles = job_options;
    input_batch_init(angles->count, inputs);
    for (size_t i = 0; i < inputs->count; i++)
        vec3_batch_set(grid_job_get_light_direction(point, angles->values[i], 0), i, &inputs->wo);
    if (probe->entries & ENTRY_BIT(ENTRY_FRESNEL))
        probe_call_entry(probe, ENTRY_FRESNEL, inputs, outputs);
    else
        color_batch_fill((color_t){{NAN, NAN, NAN}}, inputs->count, &outputs->value);
    for (size_t i = 0; i < inputs->count; i++) {
        vec3_t w = vec3_batch_get(&inputs->wo, i);
        double expected[CHANNEL_COUNT];
        expectations_evaluate_rgb(&probe->expectations, REF_FRESNEL, w, w, expected);
        for (size_t c = 0; c < CHANNEL_COUNT; c++) {
            values[c * inputs->count + i] = outputs->value.row[c][i];
            values[(CHANNEL_COUNT + c) * inputs->count + i] = (float)expected[c];
        }
    }
}
