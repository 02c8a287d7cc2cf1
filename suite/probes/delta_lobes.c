// Groups delta samples into lobes, and estimates their frequencies and power.
#include "suite/probes/delta_lobes.h"

#include "suite/numerics/sobol.h"

#include <math.h>

enum { STREAM_DELTA_LOBES = 500 };

// With 16 batches, Student's t distribution exceeds 8 with a probability of about 1e-6.
constexpr double SIGMA_COUNT = 8;
// A stratified sequence puts the expected number of points in an interval, give or take one at each
// end.
constexpr double STRATIFIED_COUNT_ERROR = 2;

static void add_batch_mean(double sum, batch_moments_t *moments) {
    double mean = sum / BATCH_MAX;
    moments->sum += mean;
    moments->square_sum += mean * mean;
}

// Returns the index of the lobe with this `side` and `probability`, or `lobe_count` if there is
// none.
static size_t find_lobe(const delta_lobes_t *lobes, delta_side_t side, float probability) {
    size_t k = 0;
    while (k < lobes->lobe_count &&
           (lobes->lobes[k].side != side || lobes->lobes[k].probability != probability))
        k++;
    return k;
}

void delta_lobes_add_batch(const probe_t *probe, const input_batch_t *inputs,
                           const sample_batch_t *samples, delta_lobes_t *lobes) {
    float cos_o = inputs->wo.row[2][0];
    double counts[MAX_DELTA_LOBES] = {}, weight_sums[DELTA_SIDE_COUNT][CHANNEL_COUNT] = {};
    for (size_t i = 0; i < BATCH_MAX; i++) {
        lobes->has_regular_samples |= samples->regular_mask[i] > 0;
        if (samples->delta_mask[i] == 0)
            continue;
        delta_side_t side = samples->wi.row[2][i] * cos_o < 0 ? DELTA_TRANSMITTED : DELTA_REFLECTED;
        color_t weight = color_batch_get(&samples->outputs.value, i);
        for (int c = 0; c < CHANNEL_COUNT; c++) {
            weight_sums[side][c] += weight.v[c];
            lobes->max_weight = MAX(lobes->max_weight, fabsf(weight.v[c]));
        }
        size_t k = find_lobe(lobes, side, samples->outputs.pdf[i]);
        if (k == MAX_DELTA_LOBES) {
            lobes->has_further_lobes = true;
            continue;
        }
        if (k == lobes->lobe_count)
            lobes->lobes[lobes->lobe_count++] =
                (delta_lobe_t){side, samples->outputs.pdf[i], weight, true,
                               input_batch_get_call(inputs, ENTRY_SAMPLE, i, samples->used_random)};
        counts[k]++;
        for (int c = 0; c < CHANNEL_COUNT; c++)
            lobes->lobes[k].has_equal_weights &= weight.v[c] == lobes->lobes[k].weight.v[c];
    }
    lobes->batch_count++;
    lobes->power_scale[DELTA_REFLECTED] = 1;
    lobes->power_scale[DELTA_TRANSMITTED] = properties_get_power_scale(&probe->properties, cos_o);
    for (size_t k = 0; k < lobes->lobe_count; k++)
        add_batch_mean(counts[k], &lobes->lobes[k].frequency);
    for (int side = 0; side < DELTA_SIDE_COUNT; side++)
        for (int c = 0; c < CHANNEL_COUNT; c++)
            add_batch_mean(weight_sums[side][c], &lobes->mean_weight[side][c]);
}

void delta_lobes_draw(probe_t *probe, vec3_t wo, uint64_t seed, size_t batch_count,
                      delta_lobes_t *lobes) {
    SCRATCH(probe->scratch, input_batch_t, inputs);
    SCRATCH(probe->scratch, sample_batch_t, samples);
    input_batch_init(BATCH_MAX, inputs);
    vec3_batch_fill(wo, BATCH_MAX, &inputs->wo);
    while (lobes->batch_count < batch_count) {
        inputs->stream =
            sobol_create_stream(seed, STREAM_DELTA_LOBES) + lobes->batch_count * BATCH_MAX;
        sobol_fill_batch(inputs->stream, BATCH_MAX, &inputs->arg);
        probe_draw_samples(probe, inputs, samples);
        delta_lobes_add_batch(probe, inputs, samples, lobes);
    }
}

// Returns the change in a frequency that stratified samples cannot resolve.
static double get_resolution(const delta_lobes_t *lobes) {
    return STRATIFIED_COUNT_ERROR / (double)(lobes->batch_count * BATCH_MAX);
}

// Estimates the mean of a quantity whose magnitude is at most `max_value` in each sample.
static delta_estimate_t estimate_mean(const delta_lobes_t *lobes, batch_moments_t moments,
                                      double max_value) {
    double count = (double)lobes->batch_count, mean = moments.sum / count;
    if (lobes->batch_count < DELTA_MIN_BATCH_COUNT)
        return (delta_estimate_t){mean, INFINITY};
    double mean_variance = fmax(moments.square_sum / count - mean * mean, 0) / (count - 1);
    return (delta_estimate_t){mean, SIGMA_COUNT * sqrt(mean_variance) +
                                        max_value * get_resolution(lobes)};
}

delta_estimate_t delta_lobes_estimate_frequency(const delta_lobes_t *lobes,
                                                const delta_lobe_t *lobe) {
    return estimate_mean(lobes, lobe->frequency, 1);
}

delta_estimate_t delta_lobes_estimate_power(const delta_lobes_t *lobes, delta_side_t side,
                                            int channel) {
    bool is_exact = !lobes->has_further_lobes;
    double weight_sum = 0;
    for (const delta_lobe_t *lobe = lobes->lobes; lobe < lobes->lobes + lobes->lobe_count; lobe++) {
        if (lobe->side != side)
            continue;
        delta_estimate_t frequency = delta_lobes_estimate_frequency(lobes, lobe);
        is_exact &= lobe->has_equal_weights &&
                    fabs(frequency.value - lobe->probability) <=
                        (isfinite(frequency.error) ? frequency.error : get_resolution(lobes));
        weight_sum += lobe->weight.v[channel] * lobe->probability;
    }
    delta_estimate_t power =
        is_exact ? (delta_estimate_t){weight_sum, 0}
                 : estimate_mean(lobes, lobes->mean_weight[side][channel], lobes->max_weight);
    return (delta_estimate_t){power.value * lobes->power_scale[side],
                              power.error * lobes->power_scale[side]};
}
