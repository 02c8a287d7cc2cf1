// Collects the data for fitting: the values of one entry point at one parameter setting.
#ifndef SC_ANALYSIS_IDENTIFY_SAMPLE_SET_H
#define SC_ANALYSIS_IDENTIFY_SAMPLE_SET_H

#include "suite/runner/subject_runner.h"

enum { SAMPLE_SET_SIZE = 256 };

// Fits compare log(value + SAMPLE_LOG_OFFSET). As in the checks, the error is then relative for
// large values and absolute for values below the offset.
constexpr double SAMPLE_LOG_OFFSET = 1e-3;

typedef struct {
    float params[MAX_PARAMS];
} parameter_setting_t;

typedef struct {
    vec3_t wo, wi;
    double log_value[CHANNEL_COUNT]; // log(value + SAMPLE_LOG_OFFSET); a BRDF's value is f |wi.z|
    double noise; // the change in `log_value` when the inputs change by a few ulps
} observation_t;

typedef struct {
    ref_role role;
    parameter_setting_t setting;
    resolved_properties_t properties; // with `params` set to NULL
    bool is_colored;
    double mean_log_value[CHANNEL_COUNT]; // minus log(SAMPLE_LOG_OFFSET), so 0 for a black channel
    size_t observation_count;             // excludes non-finite values
    observation_t observations[SAMPLE_SET_SIZE];
} sample_set_t;

typedef struct {
    const subject_t *subject;
    uint32_t seed;
    ref_role role;
    subject_runner_t *runner;
    GError *error; // once this is set, all further sample sets are empty
} sample_collector_t;

// Creates `runner`. Set `subject` and `seed` first. The runner keeps the address of `collector`.
void sample_collector_start(sample_collector_t *collector, unsigned worker_count);

// Frees the runner and the error of `collector`.
void sample_collector_clear(sample_collector_t *collector);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sample_collector_t, sample_collector_clear)

// Returns one sample set for each of `settings`, in an array that the caller frees with g_free.
// The directions depend only on the seed and the resolved properties.
sample_set_t *sample_collector_collect(sample_collector_t *collector,
                                       const parameter_setting_t *settings, size_t setting_count);

// Returns whether `a` and `b` have the same values, within the noise of `a`.
bool sample_set_is_equivalent(const sample_set_t *a, const sample_set_t *b);

#endif
