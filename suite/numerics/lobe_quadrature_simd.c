// SIMD loops over the points of a lobe quadrature.
#include "suite/numerics/lanes.h"
#include "suite/numerics/lobe_quadrature.h"

void SC_ISA_SYMBOL(lobe_apply_weights)(lobe_batch_t *batch) {
    for (size_t i = 0; i < batch->count; i += VF_LANES) {
        vf3 energy =
            vf3_scale(lanes_load_color(&batch->energy, i), vf_load(batch->solid_angle + i));
        lanes_store_color(vf3_keep(lanes_is_finite(energy), energy), i, &batch->energy);
    }
}

color_t SC_ISA_SYMBOL(lobe_sum_energy_within)(const lobe_quadrature_t *lobe,
                                              const vec3_t normals[4], float margin) {
    const vf3 a = lanes_broadcast_vec3(normals[0]), b = lanes_broadcast_vec3(normals[1]),
              c = lanes_broadcast_vec3(normals[2]), d = lanes_broadcast_vec3(normals[3]);
    vf3 sum = {};
    for (const lobe_batch_t *batch = lobe->batches; batch < lobe->batches + lobe->batch_count;
         batch++) {
        for (size_t i = 0; i < batch->count; i += VF_LANES) {
            vf3 w = lanes_load_vec3(&batch->wi, i);
            vf min_plane_distance =
                vf_min(vf_min(vf3_dot(a, w), vf3_dot(b, w)), vf_min(vf3_dot(c, w), vf3_dot(d, w)));
            sum = vf3_add(
                sum, vf3_keep(min_plane_distance > margin, lanes_load_color(&batch->energy, i)));
        }
    }
    return (color_t){{(float)lanes_sum(sum.x), (float)lanes_sum(sum.y), (float)lanes_sum(sum.z)}};
}
