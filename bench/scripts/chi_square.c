// Usage: chi_square SUBJECT
// Prints the CPU time per test case of sample-density, and of a conventional chi-square test of the
// same subject: one million independent samples in 80 x 160 bins of (theta, phi).
#include "suite/diagnosis/diagnosis.h"
#include "suite/runner/subject_open.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_rng.h>
#include <math.h>
#include <stdio.h>
#include <sys/resource.h>

enum {
    SAMPLE_COUNT = 1000000,
    THETA_BIN_COUNT = 80, // over the sphere; the empty lower half is not integrated
    PHI_BIN_COUNT = 160,
    BIN_COUNT = THETA_BIN_COUNT / 2 * PHI_BIN_COUNT,
    INTERVAL_COUNT = 6, // of Simpson's rule, per bin and axis
    VIEW_COUNT = 5,
    MIN_EXPECTED_COUNT = 5, // per bin: the customary condition for the chi-square approximation
};

static input_batch_t inputs;
static output_batch_t outputs;

static double get_cpu_seconds(int rusage_target) {
    struct rusage usage;
    getrusage(rusage_target, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

static void accumulate_histogram(instance_t *instance, gsl_rng *rng, double *observed_counts) {
    entry_t sampler = instance->entries & ENTRY_BIT(ENTRY_SAMPLE) ? ENTRY_SAMPLE : ENTRY_DIRECTION;
    for (size_t sample_offset = 0; sample_offset < SAMPLE_COUNT; sample_offset += inputs.count) {
        inputs.count = MIN(BATCH_MAX, SAMPLE_COUNT - sample_offset);
        for (size_t i = 0; i < VEC3_SIZE * inputs.count; i++)
            inputs.arg.row[i % VEC3_SIZE][i / VEC3_SIZE] =
                (float)(gsl_rng_get(rng) >> 8) * 0x1p-24f;
        instance_call(instance, sampler, &inputs, &outputs);
        for (size_t i = 0; i < inputs.count; i++) {
            const vec3_t w = vec3_batch_get(&outputs.direction, i);
            if (!(w.v[2] > 0))
                continue;
            int row = (int)(acosf(fminf(w.v[2], 1)) * (THETA_BIN_COUNT / M_PI));
            int column = (int)((atan2f(w.v[1], w.v[0]) + M_PI) * (PHI_BIN_COUNT / (2 * M_PI)));
            observed_counts[MIN(row, THETA_BIN_COUNT / 2 - 1) * PHI_BIN_COUNT +
                            CLAMP(column, 0, PHI_BIN_COUNT - 1)]++;
        }
    }
}

static double integrate_expected_count(instance_t *instance, int row, int column) {
    enum { NODES_PER_AXIS = INTERVAL_COUNT + 1 };
    const float step = (float)(M_PI / THETA_BIN_COUNT / INTERVAL_COUNT);
    float weights[NODES_PER_AXIS * NODES_PER_AXIS];
    inputs.count = (size_t)NODES_PER_AXIS * NODES_PER_AXIS;
    for (int k = 0; k < NODES_PER_AXIS * NODES_PER_AXIS; k++) {
        int i = k / NODES_PER_AXIS, j = k % NODES_PER_AXIS;
        float theta = (float)(row * INTERVAL_COUNT + i) * step;
        float phi = (float)(column * INTERVAL_COUNT + j) * step - (float)M_PI;
        vec3_batch_set((vec3_t){{sinf(theta) * cosf(phi), sinf(theta) * sinf(phi), cosf(theta)}},
                       (size_t)k, &inputs.arg);
        weights[k] = sinf(theta) * (float)((i % INTERVAL_COUNT ? 2 + i % 2 * 2 : 1) *
                                           (j % INTERVAL_COUNT ? 2 + j % 2 * 2 : 1));
    }
    instance_call(instance, ENTRY_PDF, &inputs, &outputs);
    double sum = 0;
    for (int k = 0; k < NODES_PER_AXIS * NODES_PER_AXIS; k++)
        sum += weights[k] * outputs.pdf[k];
    return sum * step * step / 9 * SAMPLE_COUNT;
}

// Returns the p-value. Consecutive bins are pooled until they expect MIN_EXPECTED_COUNT samples.
static double run_chi_square_test(instance_t *instance, gsl_rng *rng, float theta) {
    g_autofree double *observed_counts = g_new0(double, BIN_COUNT);
    vec3_batch_fill((vec3_t){{sinf(theta), 0, cosf(theta)}}, BATCH_MAX, &inputs.wo);
    accumulate_histogram(instance, rng, observed_counts);
    double statistic = 0, degrees_of_freedom = 0, pooled_count = 0, pooled_expected = 0;
    for (int bin = 0; bin < BIN_COUNT; bin++) {
        double expected_count =
            integrate_expected_count(instance, bin / PHI_BIN_COUNT, bin % PHI_BIN_COUNT);
        pooled_count += observed_counts[bin];
        pooled_expected += expected_count;
        if (pooled_expected >= MIN_EXPECTED_COUNT) {
            statistic += pow(pooled_count - pooled_expected, 2) / pooled_expected;
            degrees_of_freedom++;
            pooled_count = pooled_expected = 0;
        }
    }
    return gsl_cdf_chisq_Q(statistic, degrees_of_freedom - 1);
}

static double time_chi_square(const subject_t *subject) {
    call_trace_t trace = {};
    instance_t instance;
    float params[MAX_PARAMS];
    instance_load(&instance, subject, &trace, nullptr);
    subject_get_default_params(subject, params);
    instance_set_params(&instance, params);
    gsl_rng *rng = gsl_rng_alloc(gsl_rng_taus2);
    double start_seconds = get_cpu_seconds(RUSAGE_SELF), min_p_value = 1;
    for (int k = 0; k < VIEW_COUNT; k++)
        min_p_value = fmin(min_p_value, run_chi_square_test(&instance, rng, 0.3f * (float)k));
    double seconds_per_case = (get_cpu_seconds(RUSAGE_SELF) - start_seconds) / VIEW_COUNT;
    gsl_rng_free(rng);
    printf("chi-square      %7.2f ms of CPU per case (%d cases, least p-value %.2g)\n",
           1e3 * seconds_per_case, VIEW_COUNT, min_p_value);
    return seconds_per_case;
}

// Counts the CPU time of the whole run, including its workers, its sweep and its searches.
static double time_sample_density(const subject_t *subject) {
    g_autoptr(result_t) result = result_create(1, "normal");
    result_subject_t *subject_result = result_add_subject(result, subject->name, subject->spec);
    double start_seconds = get_cpu_seconds(RUSAGE_SELF) + get_cpu_seconds(RUSAGE_CHILDREN);
    diagnosis_check_subject(subject,
                            &(run_settings_t){1, EFFORT_NORMAL, 1,
                                              check_set_from_check(&check_sample_density), nullptr},
                            nullptr, subject_result, nullptr);
    const result_check_t *check_result = &g_array_index(subject_result->checks, result_check_t, 0);
    double seconds_per_case =
        (get_cpu_seconds(RUSAGE_SELF) + get_cpu_seconds(RUSAGE_CHILDREN) - start_seconds) /
        (double)check_result->case_count;
    printf("sample-density  %7.2f ms of CPU per case (%zu cases, %s)\n", 1e3 * seconds_per_case,
           check_result->case_count, status_get_name(check_result->status));
    return seconds_per_case;
}

int main(int argc, char **argv) {
    g_autoptr(GError) error = nullptr;
    g_autoptr(subject_t) subject =
        argc == 2
            ? subject_open(
                  argv[1],
                  &(subject_options_t){.timeout_seconds = 10, .check_ids = check_get_ids()}, &error)
            : nullptr;
    if (!subject || check_get_skip_reason(check_get_index(&check_sample_density),
                                          &subject->contract, subject->entries)) {
        fprintf(stderr, "%s\n",
                error ? error->message : "usage: chi_square SUBJECT, with a sampler and pdf");
        return 2;
    }
    double sample_density_seconds = time_sample_density(subject);
    printf("ratio           %7.1f\n", time_chi_square(subject) / sample_density_seconds);
    return 0;
}
