// SIMD loops that evaluate and sample linearly transformed cosines.
#include "models/terms/cosine.h"
#include "models/terms/ltc.h"
#include "suite/numerics/lanes.h"
#include "suite/numerics/ltc.h"

#include <math.h>

VF_INLINE ltc_inverse broadcast_matrix(ltc_matrix_t m) {
    return (ltc_inverse){vf_set((float)m.elements[LTC_00]), vf_set((float)m.elements[LTC_02]),
                         vf_set((float)m.elements[LTC_20]), vf_set((float)m.elements[LTC_22])};
}

ltc_moments_t SC_ISA_SYMBOL(ltc_compute_moments)(const lobe_quadrature_t *lobe,
                                                 vec3_t in_plane_axis) {
    vf x = {}, z = {}, off_plane = {}, in_plane = {};
    for (size_t b = 0; b < lobe->batch_count; b++) {
        const lobe_batch_t *batch = &lobe->batches[b];
        for (size_t i = 0; i < batch->count; i += VF_LANES) {
            vf3 w = lanes_load_vec3(&batch->wi, i);
            vf energy = vf_max(lanes_load_channel_mean(&batch->energy, i), vf_set(0));
            x += energy * w.x;
            z += energy * w.z;
            off_plane += energy * vf_abs(w.y);
            in_plane += energy * vf_abs(vf3_dot(lanes_broadcast_vec3(in_plane_axis), w));
        }
    }
    return (ltc_moments_t){lanes_sum(x), lanes_sum(z), lanes_sum(off_plane), lanes_sum(in_plane)};
}

// With v = M^-1 w, the density is v.z det(M^-1) / (pi |v|^4). Its gradient is computed as the
// density times the gradient of its logarithm.
double SC_ISA_SYMBOL(ltc_compute_deficit)(const lobe_quadrature_t *lobe, double energy,
                                          ltc_matrix_t inverse, float smoothing,
                                          ltc_matrix_t *gradient) {
    const ltc_inverse m = broadcast_matrix(inverse);
    const float factor = (float)(fabs(ltc_compute_determinant(inverse)) / M_PI),
                inverse_energy = (float)(1 / energy);
    vf deficit = {}, determinant_term = {}, xx = {}, xz = {}, zz = {}, shear_term = {};
    for (size_t b = 0; b < lobe->batch_count; b++) {
        const lobe_batch_t *batch = &lobe->batches[b];
        for (size_t i = 0; i < batch->count; i += VF_LANES) {
            vf3 v = ltc_transform(m, lanes_load_vec3(&batch->wi, i));
            vf inverse_length2 = 1 / vf3_dot(v, v);
            vf mass_per_z = vf_keep(v.z > 0, vf_load(batch->solid_angle + i) *
                                                 (factor * inverse_length2) * inverse_length2);
            vf lobe_mass =
                vf_max(lanes_load_channel_mean(&batch->energy, i) * inverse_energy, vf_set(0));
            vf difference = lobe_mass - mass_per_z * v.z,
               smoothing_width = smoothing * lobe_mass + 1e-20f;
            // The derivative of the smoothed max(0, difference).
            vf hinge_derivative = vf_clamp(0.5f + 0.5f * difference / smoothing_width, 0, 1);
            deficit += hinge_derivative * (difference + smoothing_width * (1 - hinge_derivative));
            vf weight = hinge_derivative * mass_per_z,
               length_weight = weight * v.z * inverse_length2;
            determinant_term += weight * v.z;
            shear_term += weight * v.x;
            xx += length_weight * v.x * v.x;
            xz += length_weight * v.x * v.z;
            zz += length_weight * v.z * v.z;
        }
    }
    *gradient =
        (ltc_matrix_t){{lanes_sum(4 * xx - determinant_term), lanes_sum(4 * xz),
                        lanes_sum(4 * xz - shear_term), lanes_sum(4 * zz - 2 * determinant_term)}};
    return lanes_sum(deficit);
}

void SC_ISA_SYMBOL(ltc_sample_directions)(ltc_matrix_t inverse, size_t count, const vec3_batch_t *u,
                                          vec3_batch_t *wi, float *density) {
    const ltc_inverse forward = broadcast_matrix(ltc_invert_matrix(inverse));
    const float determinant = (float)fabs(ltc_compute_determinant(inverse));
    for (size_t i = 0; i < count; i += VF_LANES) {
        vf3 cosine_sample = sample_cosine_hemisphere(lanes_load_vec3(u, i)),
            w = ltc_transform(forward, cosine_sample);
        vf length2 = vf3_dot(w, w);
        vi is_above_horizon = (w.z > 0) & vf_is_finite(length2) & (length2 > 0);
        vf value = cosine_transformed_density(vf3_scale(cosine_sample, 1 / vf_sqrt(length2)),
                                              vf_set(determinant));
        lanes_store_vec3(lanes_normalize(vf3_select(is_above_horizon, w,
                                                    lanes_broadcast_vec3((vec3_t){{0, 0, 1}}))),
                         i, wi);
        vf_store(vf_select(is_above_horizon, value, vf_set(INFINITY)), density + i);
    }
}

double SC_ISA_SYMBOL(ltc_compute_excess)(size_t count, const color_batch_t *value,
                                         const float *density, float magnitude) {
    vf sum = {};
    for (size_t i = 0; i < count; i += VF_LANES) {
        vf ratio = lanes_load_channel_mean(value, i) / (magnitude * vf_load(density + i));
        sum += 1 - vf_keep(ratio > 0, vf_min(ratio, vf_set(1)));
    }
    return lanes_sum(sum) / (double)count;
}
