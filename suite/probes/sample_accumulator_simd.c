// The SIMD loop that turns samples into contributions to region sums.
#include "suite/numerics/lanes.h"
#include "suite/probes/sample_accumulator.h"

void SC_ISA_SYMBOL(accumulator_weigh_samples)(const hemisphere_config_t *config, int side_index,
                                              bool all_weights_direct,
                                              const sample_batch_t *samples,
                                              sample_contributions_t *contributions,
                                              double direct_sums[CHANNEL_COUNT]) {
    vf sum[CHANNEL_COUNT] = {};
    for (size_t i = 0; i < BATCH_MAX; i += VF_LANES) {
        // A sample exactly on the horizon counts as reflected.
        vf signed_cosine = vf_load(samples->wi.row[2] + i) * config->chart.side;
        vi is_on_side =
            side_index == ACCUMULATOR_REFLECTION ? signed_cosine >= 0 : signed_cosine > 0;
        vi is_regular = is_on_side & (vf_load(samples->regular_mask + i) > 0);
        vi is_delta = is_on_side & (vf_load(samples->delta_mask + i) > 0);
        vf cap = config->cap.max_value > 0
                     ? config->cap.max_value / vf_load(samples->outputs.pdf + i)
                     : vf_set(config->cap.max_weight);
        vf_store(vf_keep(is_regular, vf_set(1)), contributions->density + i);
        for (int c = 0; c < CHANNEL_COUNT; c++) {
            vf weight = vf_load(samples->outputs.value.row[c] + i) * config->power_scale;
            vf_store(vf_keep(is_regular, vf_max(vf_min(weight, cap), -cap)),
                     contributions->capped_weights.row[c] + i);
            sum[c] += vf_keep(all_weights_direct ? is_regular | is_delta : is_delta, weight);
        }
    }
    for (int c = 0; c < CHANNEL_COUNT; c++)
        for (int lane = 0; lane < VF_LANES; lane++)
            direct_sums[c] += sum[c][lane];
}
