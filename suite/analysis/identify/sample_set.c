// Evaluates the subject on workers, and estimates the rounding noise of each value.
#include "suite/analysis/identify/sample_set.h"

#include "suite/numerics/random.h"
#include "suite/probes/input_generation.h"

#include <math.h>

// Empirical counts that trade run time against accuracy. Averaging 256 repeats of a stochastic
// subject divides its standard error by at least 16.
enum { PERTURBATION_COUNT = 12, STOCHASTIC_REPEAT_COUNT = 256 };
constexpr double PERTURBATION_SIZE = 0x1p-22; // 4 ulps of a float in [0.5, 1)
constexpr float MIN_COSINE = 0.0175f;         // 89 degrees
// Channels whose logarithms differ by less than this are equal. It matches the residual of an exact
// fit.
constexpr double MIN_CHANNEL_DIFFERENCE = 1e-4;
// About 8 float ulps: a parameter that changes the values by less than this has no effect.
constexpr double EQUIVALENCE_TOLERANCE = 1e-6;

static entry_set_t get_role_entries(ref_role role) {
    return role == REF_BRDF ? ENTRIES_VALUE
                            : ENTRY_BIT(role == REF_NDF ? ENTRY_NDF : ENTRY_FRESNEL);
}

// Computes the `log_value` of each input, averaging the values of a stochastic subject.
static void evaluate_log_values(probe_t *probe, ref_role role, input_batch_t *inputs,
                                double log_values[][CHANNEL_COUNT]) {
    SCRATCH(probe->scratch, color_batch_t, values);
    batch_function_t *evaluate_batch = role == REF_BRDF  ? probe_evaluate_value_cos
                                       : role == REF_NDF ? probe_evaluate_ndf
                                                         : probe_evaluate_fresnel;
    double sums[SAMPLE_SET_SIZE][CHANNEL_COUNT] = {};
    int repeat_count = probe->properties.is_stochastic ? STOCHASTIC_REPEAT_COUNT : 1;
    for (int r = 0; r < repeat_count; r++, inputs->stream += SAMPLE_SET_SIZE + 1) {
        evaluate_batch(probe, inputs, values);
        for (size_t i = 0; i < SAMPLE_SET_SIZE; i++)
            for (int c = 0; c < CHANNEL_COUNT; c++)
                sums[i][c] += values->row[c][i];
    }
    for (size_t i = 0; i < SAMPLE_SET_SIZE; i++)
        for (int c = 0; c < CHANNEL_COUNT; c++)
            log_values[i][c] = log(sums[i][c] / repeat_count + SAMPLE_LOG_OFFSET);
}

static void perturb_directions(const vec3_batch_t *directions, uint64_t *random_state,
                               vec3_batch_t *perturbed_directions) {
    for (int axis = 0; axis < VEC3_SIZE; axis++)
        for (size_t i = 0; i < SAMPLE_SET_SIZE; i++)
            perturbed_directions->row[axis][i] =
                CLAMP(directions->row[axis][i] +
                          (float)(PERTURBATION_SIZE * (2 * random_next(random_state) - 1)),
                      -1, 1);
}

static void add_observation(const observation_t *observation, sample_set_t *samples) {
    if (!isfinite(observation->log_value[0] + observation->log_value[1] +
                  observation->log_value[2] + observation->noise))
        return;
    // No reference model transmits through a thin surface, so only the reflection is fitted.
    if (samples->properties.is_thin && observation->wo.v[2] * observation->wi.v[2] < 0)
        return;
    samples->observations[samples->observation_count++] = *observation;
    for (int c = 0; c < CHANNEL_COUNT; c++) {
        samples->is_colored |=
            fabs(observation->log_value[c] - observation->log_value[0]) > MIN_CHANNEL_DIFFERENCE;
        samples->mean_log_value[c] +=
            (observation->log_value[c] - log(SAMPLE_LOG_OFFSET)) / SAMPLE_SET_SIZE;
    }
}

typedef struct {
    ref_role role;
    parameter_setting_t setting;
} sample_request_t;

static void collect_samples(worker_context_t *worker, void *context, const void *job,
                            void *result) {
    probe_t *probe = worker->probe;
    SCRATCH(worker->scratch, input_batch_t, inputs);
    SCRATCH(worker->scratch, input_batch_t, perturbed_inputs);
    const sample_request_t *request = job;
    uint64_t seed = ((const sample_collector_t *)context)->seed;
    worker_context_set_params(worker, request->setting.params);
    // Disable the samplers, which would make the directions depend on the parameters.
    probe->entries &= get_role_entries(request->role);
    probe->skip_validation = true;
    sample_set_t *samples = result;
    *samples = (sample_set_t){request->role, request->setting, probe->properties};
    samples->properties.params = nullptr;

    // The generated directions cluster around the mirror direction at all angular scales. With the
    // view at the normal, they are suitable microfacet normals for an NDF.
    input_batch_init(SAMPLE_SET_SIZE, inputs);
    inputs_generate_views(probe, request->role == REF_NDF ? &(vec3_t){{0, 0, 1}} : nullptr,
                          MIN_COSINE, seed, SAMPLE_SET_SIZE, inputs);
    inputs_generate_for_entry(probe, probe_select_entry(probe, probe->entries), MIN_COSINE, seed,
                              inputs);
    double log_values[SAMPLE_SET_SIZE][CHANNEL_COUNT],
        perturbed_log_values[SAMPLE_SET_SIZE][CHANNEL_COUNT], noise[SAMPLE_SET_SIZE] = {};
    evaluate_log_values(probe, request->role, inputs, log_values);
    *perturbed_inputs = *inputs;
    for (int k = 0; k < PERTURBATION_COUNT && !probe->properties.is_stochastic; k++) {
        perturb_directions(&inputs->wo, &seed, &perturbed_inputs->wo);
        perturb_directions(&inputs->arg, &seed, &perturbed_inputs->arg);
        evaluate_log_values(probe, request->role, perturbed_inputs, perturbed_log_values);
        for (size_t i = 0; i < SAMPLE_SET_SIZE; i++)
            for (int c = 0; c < CHANNEL_COUNT; c++)
                noise[i] = fmax(noise[i], fabs(perturbed_log_values[i][c] - log_values[i][c]));
    }
    for (size_t i = 0; i < SAMPLE_SET_SIZE; i++)
        add_observation(&(observation_t){vec3_batch_get(&inputs->wo, i),
                                         vec3_batch_get(&inputs->arg, i),
                                         {log_values[i][0], log_values[i][1], log_values[i][2]},
                                         noise[i]},
                        samples);
}

void sample_collector_start(sample_collector_t *collector, unsigned worker_count) {
    collector->runner = subject_runner_create(
        &(subject_runner_config_t){collector->subject, worker_count, collect_samples, collector,
                                   sizeof(sample_request_t), sizeof(sample_set_t)});
}

void sample_collector_clear(sample_collector_t *collector) {
    subject_runner_free(collector->runner);
    g_clear_error(&collector->error);
}

sample_set_t *sample_collector_collect(sample_collector_t *collector,
                                       const parameter_setting_t *settings, size_t setting_count) {
    g_autofree sample_request_t *requests = g_new(sample_request_t, setting_count);
    for (size_t i = 0; i < setting_count; i++)
        requests[i] = (sample_request_t){collector->role, settings[i]};
    sample_set_t *sample_sets = g_new0(sample_set_t, setting_count);
    if (!collector->error)
        subject_runner_run_jobs(collector->runner, requests, setting_count, sample_sets,
                                &collector->error);
    return sample_sets;
}

bool sample_set_is_equivalent(const sample_set_t *a, const sample_set_t *b) {
    bool is_equivalent = a->observation_count == b->observation_count;
    for (size_t i = 0; i < a->observation_count && is_equivalent; i++)
        for (int c = 0; c < CHANNEL_COUNT; c++)
            is_equivalent &=
                fabs(a->observations[i].log_value[c] - b->observations[i].log_value[c]) <=
                EQUIVALENCE_TOLERANCE + a->observations[i].noise;
    return is_equivalent;
}
