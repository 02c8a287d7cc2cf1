// The SIMD implementation of the Schlick split.
#include "suite/numerics/lanes.h"
#include "suite/probes/schlick_split.h"

void SC_ISA_SYMBOL(probe_evaluate_schlick_split)(probe_t *probe, const input_batch_t *inputs,
                                                 color_batch_t *result) {
    probe_evaluate_value_cos(probe, inputs, result);
    for (size_t i = 0; i < inputs->count; i += VF_LANES) {
        vf3 sum = vf3_add(lanes_load_vec3(&inputs->wo, i), lanes_load_vec3(&inputs->arg, i));
        vf c = vf_max(1 - 0.5f * vf_sqrt(vf3_dot(sum, sum)), vf_set(0)); // wo.h = |wo + wi| / 2
        vf total = lanes_load_channel_mean(result, i);
        vf r90_term = total * c * (c * c) * (c * c);
        lanes_store_color((vf3){total, total - r90_term, r90_term}, i, result);
    }
}
