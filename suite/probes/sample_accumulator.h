// Sums of a sampler's output over the regions of each hemisphere's grid, with their variances.
//
// One Sobol sequence is divided into blocks, each of which is stratified by itself. The variance
// between blocks overestimates the variance of their mean, so a verdict based on it is
// conservative.
#ifndef SC_PROBES_SAMPLE_ACCUMULATOR_H
#define SC_PROBES_SAMPLE_ACCUMULATOR_H

#include "suite/probes/hemisphere_integral.h"

// The block count is an empirical choice: more blocks estimate the variance better, but smaller
// blocks are less well stratified, which inflates that estimate.
enum { ACCUMULATOR_BLOCK_COUNT = 16 };

// The side of the surface on which a sample lies, relative to the view.
enum { ACCUMULATOR_REFLECTION, ACCUMULATOR_TRANSMISSION, ACCUMULATOR_MAX_SIDES };

typedef struct {
    const hemisphere_config_t *config; // supplies the view, chart, grid, power scale and cap
    grid_regions_t mean, variance;     // per sample; `variance` is that of `mean`
    grid_regions_t blocks[ACCUMULATOR_BLOCK_COUNT];
} accumulator_side_t;

typedef struct {
    int side_count; // 2 if the subject transmits, otherwise 1
    accumulator_side_t sides[ACCUMULATOR_MAX_SIDES];
    uint64_t stream;
    bool all_weights_direct; // true if the subject has no eval
    size_t sample_count;
    size_t non_finite_count; // samples with a non-finite output

    // A weight is direct if eval does not account for it, as for a delta lobe. `direct_noise` is
    // the largest standard error of `direct_mean`.
    double direct_mean[CHANNEL_COUNT], direct_noise;
    double direct_blocks[ACCUMULATOR_BLOCK_COUNT][CHANNEL_COUNT];
    input_batch_t inputs;
    sample_batch_t samples;
} sample_accumulator_t;

// Draws the first samples from `probe`, or doubles their number, and updates the means and
// variances. Before the first call, set `side_count`, each side's `config`, `stream` and
// `all_weights_direct`, and zero the two counts.
void accumulator_add_samples(sample_accumulator_t *accumulator, probe_t *probe);

// Sets `sums` to the region sums of those of the BATCH_MAX `samples` that are regular and lie on
// side `side_index`. Reads the chart, grid, power scale and cap of `config`.
void accumulator_sum_regions(scratch_t *scratch, const hemisphere_config_t *config, int side_index,
                             const sample_batch_t *samples, grid_regions_t *sums);

// The contribution of a batch of samples to the sums of one side.
typedef struct {
    alignas(64) float density[BATCH_CAPACITY]; // 1 for a regular sample on the side, otherwise 0
    color_batch_t capped_weights;              // 0 where `density` is 0
} sample_contributions_t;

// Computes the contributions of the BATCH_MAX `samples` to side `side_index`, and adds their
// direct weights to `direct_sums`.
typedef void accumulator_weigh_samples_fn_t(const hemisphere_config_t *config, int side_index,
                                            bool all_weights_direct, const sample_batch_t *samples,
                                            sample_contributions_t *contributions,
                                            double direct_sums[CHANNEL_COUNT]);
SC_ISA_DECLARE(accumulator_weigh_samples_fn_t, accumulator_weigh_samples);
#define accumulator_weigh_samples SC_ISA_SELECT_CURRENT(accumulator_weigh_samples)

#endif
