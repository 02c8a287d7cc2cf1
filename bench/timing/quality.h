// The accuracy of a subject's values and the noise of its sampler, which `bench` reports with
// speed.
#ifndef SC_BENCH_TIMING_QUALITY_H
#define SC_BENCH_TIMING_QUALITY_H

#include "suite/subjects/subject.h"

#include <stdint.h>

// A metric that does not apply is NaN.
typedef struct {
    double max_error[ENTRY_COUNT]; // the largest relative error against the `expect` model
    double weight_variance;        // of the sample weight at one view, averaged over views
} quality_metrics_t;

// Measures `metrics` for `subject` at its default parameters, on inputs generated from `seed`.
bool quality_measure_subject(const subject_t *subject, uint64_t seed, quality_metrics_t *metrics,
                             GError **error);

#endif
