// The delta lobes of a sampler at one view: how often each is selected, and the power that they
// carry.
#ifndef SC_PROBES_DELTA_LOBES_H
#define SC_PROBES_DELTA_LOBES_H

#include "suite/probes/probe.h"

// More than a layered material has. Samples of further lobes count only toward the power.
enum { MAX_DELTA_LOBES = 8 };

typedef enum { DELTA_REFLECTED, DELTA_TRANSMITTED, DELTA_SIDE_COUNT } delta_side_t;

// The moments of a quantity's mean in each batch of samples.
typedef struct {
    double sum, square_sum;
} batch_moments_t;

// The delta samples on one side of the surface that return the same pdf.
typedef struct {
    delta_side_t side;
    float probability;      // the returned pdf
    color_t weight;         // of the first sample
    bool has_equal_weights; // all samples have that weight
    call_record_t call;     // of the first sample
    batch_moments_t frequency;
} delta_lobe_t;

// Zero-initialize it before the first batch.
typedef struct {
    size_t batch_count, lobe_count;
    bool has_further_lobes, has_regular_samples;
    delta_lobe_t lobes[MAX_DELTA_LOBES];
    double power_scale[DELTA_SIDE_COUNT]; // converts a weight to a fraction of power
    double max_weight;
    batch_moments_t mean_weight[DELTA_SIDE_COUNT][CHANNEL_COUNT];
} delta_lobes_t;

// A mean over the samples, and a bound that its error exceeds with a probability of about 1e-6.
typedef struct {
    double value, error;
} delta_estimate_t;

// The number of batches from which the errors are estimated. With fewer, they are infinite.
enum { DELTA_MIN_BATCH_COUNT = 16 };

// Adds the BATCH_MAX `samples` that `probe` drew for `inputs`, which have one view.
void delta_lobes_add_batch(const probe_t *probe, const input_batch_t *inputs,
                           const sample_batch_t *samples, delta_lobes_t *lobes);

// Draws samples at `wo` until `lobes` holds `batch_count` batches. The batches of one `seed` are
// consecutive parts of one Sobol sequence.
void delta_lobes_draw(probe_t *probe, vec3_t wo, uint64_t seed, size_t batch_count,
                      delta_lobes_t *lobes);

// Estimates the fraction of the samples that belong to `lobe`, which is one of `lobes`.
delta_estimate_t delta_lobes_estimate_frequency(const delta_lobes_t *lobes,
                                                const delta_lobe_t *lobe);

// Estimates the fraction of the power that the delta lobes on `side` carry in `channel`. If the
// frequency of each lobe confirms its probability, the result is the exact sum of the weights times
// the probabilities.
delta_estimate_t delta_lobes_estimate_power(const delta_lobes_t *lobes, delta_side_t side,
                                            int channel);

#endif
