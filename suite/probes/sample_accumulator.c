// Draws samples in blocks and sums them over the regions of a grid.
#include "suite/probes/sample_accumulator.h"

#include "suite/numerics/sobol.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

enum {
    INITIAL_BLOCK_SIZE = BATCH_MAX,
    // Moments are summed in float for at most this many samples, and then added to doubles. The
    // relative rounding error of such a sum is at most 4096 * 2^-24 = 2.4e-4, and typically the
    // square root of 4096 times smaller.
    MAX_FLOAT_SUM_LENGTH = 4 * BATCH_MAX,
};

typedef struct {
    grid_moments_t sides[ACCUMULATOR_MAX_SIDES];
} side_moments_t;

static void bin_samples(scratch_t *scratch, const hemisphere_config_t *config, int side_index,
                        bool all_weights_direct, const sample_batch_t *samples,
                        grid_moments_t *moments, double direct_sums[CHANNEL_COUNT]) {
    SCRATCH(scratch, sample_contributions_t, contributions);
    SCRATCH(scratch, chart_points_t, points);
    accumulator_weigh_samples(config, side_index, all_weights_direct, samples, contributions,
                              direct_sums);
    chart_compute_coordinates(&config->chart, BATCH_MAX, &samples->wi, points);
    grid_bin_points(&config->grid, BATCH_MAX, points, contributions->density,
                    &contributions->capped_weights, moments);
}

void accumulator_sum_regions(scratch_t *scratch, const hemisphere_config_t *config, int side_index,
                             const sample_batch_t *samples, grid_regions_t *sums) {
    SCRATCH(scratch, grid_moments_t, moments);
    memset(moments, 0, sizeof *moments);
    memset(sums, 0, sizeof *sums);
    double unused_sums[CHANNEL_COUNT] = {};
    bin_samples(scratch, config, side_index, false, samples, moments, unused_sums);
    grid_accumulate_moments(&config->grid, moments, sums);
}

static void add_batch(sample_accumulator_t *accumulator, probe_t *probe, int block_index,
                      grid_moments_t *moments) {
    accumulator->inputs.stream = accumulator->stream + accumulator->sample_count;
    accumulator->sample_count += BATCH_MAX;
    sobol_fill_batch(accumulator->inputs.stream, BATCH_MAX, &accumulator->inputs.arg);
    probe_draw_samples(probe, &accumulator->inputs, &accumulator->samples);
    accumulator->non_finite_count += accumulator->samples.non_finite_count;
    for (int k = 0; k < accumulator->side_count; k++)
        bin_samples(probe->scratch, accumulator->sides[k].config, k,
                    accumulator->all_weights_direct, &accumulator->samples, &moments[k],
                    accumulator->direct_blocks[block_index]);
}

static void fill_block(sample_accumulator_t *accumulator, probe_t *probe, int block_index,
                       size_t block_size) {
    SCRATCH(probe->scratch, side_moments_t, side_moments);
    grid_moments_t *moments = side_moments->sides;
    memset(accumulator->direct_blocks[block_index], 0, sizeof *accumulator->direct_blocks);
    for (int k = 0; k < accumulator->side_count; k++)
        memset(&accumulator->sides[k].blocks[block_index], 0, sizeof(grid_regions_t));
    for (size_t drawn_count = 0; drawn_count < block_size;) {
        memset(moments, 0, (size_t)accumulator->side_count * sizeof *moments);
        for (size_t end = MIN(block_size, drawn_count + MAX_FLOAT_SUM_LENGTH); drawn_count < end;
             drawn_count += BATCH_MAX)
            add_batch(accumulator, probe, block_index, moments);
        for (int k = 0; k < accumulator->side_count; k++)
            grid_accumulate_moments(&accumulator->sides[k].config->grid, &moments[k],
                                    &accumulator->sides[k].blocks[block_index]);
    }
}

// Merges adjacent pairs of blocks into the lower half of the block arrays, freeing the upper half.
static void merge_blocks(sample_accumulator_t *accumulator) {
    for (size_t k = 0; k < ACCUMULATOR_BLOCK_COUNT / 2; k++) {
        for (accumulator_side_t *side = accumulator->sides;
             side < accumulator->sides + accumulator->side_count; side++)
            for (int r = 0, region_count = grid_get_region_count(&side->config->grid);
                 r < region_count; r++)
                for (int c = 0; c < GRID_CHANNELS; c++)
                    side->blocks[k].values[r][c] =
                        side->blocks[2 * k].values[r][c] + side->blocks[2 * k + 1].values[r][c];
        for (int c = 0; c < CHANNEL_COUNT; c++)
            accumulator->direct_blocks[k][c] =
                accumulator->direct_blocks[2 * k][c] + accumulator->direct_blocks[2 * k + 1][c];
    }
}

void accumulator_add_samples(sample_accumulator_t *accumulator, probe_t *probe) {
    bool is_first_round = accumulator->sample_count == 0;
    size_t block_size = is_first_round ? INITIAL_BLOCK_SIZE
                                       : 2 * accumulator->sample_count / ACCUMULATOR_BLOCK_COUNT;
    if (is_first_round) {
        input_batch_init(BATCH_MAX, &accumulator->inputs);
        vec3_batch_fill(accumulator->sides[0].config->wo, BATCH_MAX, &accumulator->inputs.wo);
    } else {
        merge_blocks(accumulator);
    }
    for (int block_index = is_first_round ? 0 : ACCUMULATOR_BLOCK_COUNT / 2;
         block_index < ACCUMULATOR_BLOCK_COUNT; block_index++)
        fill_block(accumulator, probe, block_index, block_size);

    for (accumulator_side_t *side = accumulator->sides;
         side < accumulator->sides + accumulator->side_count; side++)
        grid_average_regions(&side->config->grid, side->blocks, ACCUMULATOR_BLOCK_COUNT,
                             1.0 / (double)block_size, &side->mean, &side->variance);
    accumulator->direct_noise = 0;
    for (int c = 0; c < CHANNEL_COUNT; c++) {
        const double *sums = &accumulator->direct_blocks[0][c];
        accumulator->direct_mean[c] =
            gsl_stats_mean(sums, CHANNEL_COUNT, ACCUMULATOR_BLOCK_COUNT) / (double)block_size;
        double noise = gsl_stats_sd(sums, CHANNEL_COUNT, ACCUMULATOR_BLOCK_COUNT) /
                       (sqrt(ACCUMULATOR_BLOCK_COUNT) * (double)block_size);
        accumulator->direct_noise = fmax(accumulator->direct_noise, noise);
    }
}
