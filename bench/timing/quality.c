// Measures a subject's error against its expected model, and the variance of its sample weights.
#include "bench/timing/quality.h"

#include "bench/timing/workload.h"
#include "suite/numerics/direction.h"
#include "suite/runner/subject_runner.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { VIEW_COUNT = 16 };

static double measure_max_error(probe_t *probe, entry_t entry, ref_role role, uint64_t seed) {
    if (!(probe->entries & ENTRY_BIT(entry)) || !expectations_has_role(&probe->expectations, role))
        return NAN;
    SCRATCH(probe->scratch, input_batch_t, inputs);
    SCRATCH(probe->scratch, output_batch_t, outputs);
    workload_generate_inputs(probe->instance->subject, entry, &seed, inputs);
    probe_call_entry(probe, entry, inputs, outputs);
    double max_error = NAN;
    for (size_t i = 0; i < inputs->count; i++) {
        vec3_t wi = vec3_batch_get(&inputs->arg, i);
        double expected_value[CHANNEL_COUNT], cosine = entry == ENTRY_EVAL_COS ? fabsf(wi.v[2]) : 1;
        expectations_evaluate_rgb(&probe->expectations, role, vec3_batch_get(&inputs->wo, i), wi,
                                  expected_value);
        for (int c = 0; c < CHANNEL_COUNT && isfinite(expected_value[c]); c++) {
            float value = role == REF_NDF ? outputs->scalar[i] : outputs->value.row[c][i];
            max_error = fmax(max_error,
                             workload_get_relative_difference(expected_value[c] * cosine, value));
        }
    }
    return max_error;
}

// The views are stratified in solid angle. An absent sample has weight zero.
static double measure_weight_variance(probe_t *probe, uint64_t seed) {
    if (!entry_set_has_sample_weights(probe->entries))
        return NAN;
    SCRATCH(probe->scratch, input_batch_t, inputs);
    SCRATCH(probe->scratch, sample_batch_t, samples);
    double variance_sum = 0, weights[BATCH_MAX];
    for (int view_index = 0; view_index < VIEW_COUNT; view_index++) {
        workload_generate_inputs(probe->instance->subject, ENTRY_SAMPLE, &seed, inputs);
        vec3_batch_fill(direction_from_spherical(acos((view_index + 0.5) / VIEW_COUNT), view_index),
                        BATCH_MAX, &inputs->wo);
        probe_draw_samples(probe, inputs, samples);
        for (size_t i = 0; i < BATCH_MAX; i++) {
            color_t weight = color_batch_get(&samples->outputs.value, i);
            bool is_valid = samples->regular_mask[i] + samples->delta_mask[i] > 0;
            weights[i] = is_valid ? (weight.v[0] + weight.v[1] + weight.v[2]) / CHANNEL_COUNT : 0;
        }
        variance_sum += gsl_stats_variance(weights, 1, BATCH_MAX);
    }
    return variance_sum / VIEW_COUNT;
}

static void run_quality_job(worker_context_t *worker, void *context, const void *job,
                            void *result) {
    probe_t *probe = worker->probe;
    (void)context;
    uint64_t seed = *(const uint64_t *)job;
    quality_metrics_t *metrics = result;
    for (entry_t e = 0; e < ENTRY_COUNT; e++)
        metrics->max_error[e] =
            ENTRY_BIT(e) & ENTRIES_VALUE ? measure_max_error(probe, e, REF_BRDF, seed)
            : e == ENTRY_NDF             ? measure_max_error(probe, e, REF_NDF, seed)
            : e == ENTRY_FRESNEL         ? measure_max_error(probe, e, REF_FRESNEL, seed)
                                         : NAN;
    metrics->weight_variance = measure_weight_variance(probe, seed);
}

bool quality_measure_subject(const subject_t *subject, uint64_t seed, quality_metrics_t *metrics,
                             GError **error) {
    g_autoptr(subject_runner_t) runner =
        subject_runner_create(&(subject_runner_config_t){.subject = subject,
                                                         .worker_count = 1,
                                                         .run_job = run_quality_job,
                                                         .job_size = sizeof seed,
                                                         .result_size = sizeof *metrics});
    return subject_runner_run_jobs(runner, &seed, 1, metrics, error);
}
