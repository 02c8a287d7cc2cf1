// SIMD sampling of the distributions in direction_sampling.h.
#include "suite/numerics/direction_sampling.h"
#include "suite/numerics/lanes.h"

// The logarithm of the smallest scale of a tilt: exp(-9.5) = 7.5e-5 radians.
constexpr float LOG_MIN_TILT = -9.5f;

// Returns the half vector `axis`, tilted by a log-uniform angle.
VF_INLINE vf3 tilt_half_vector(vf3 axis, vf3 u, vf sin_phi, vf cos_phi) {
    vf3 offset = {cos_phi, sin_phi, 2 * u.z - 1};
    vf3 h = vf3_add(axis, vf3_scale(offset, 0.5f * vf_exp(LOG_MIN_TILT * u.y)));
    return vf3_scale(h, 1 / vf_sqrt(vf3_dot(h, h)));
}

void SC_ISA_SYMBOL(direction_sample_batch)(direction_distribution_t distribution, float min_cosine,
                                           size_t first_index, size_t end_index,
                                           const vec3_batch_t *u, const vec3_batch_t *wo,
                                           vec3_batch_t *w) {
    for (size_t i = first_index; i < end_index; i += VF_LANES) {
        vf3 random = lanes_load_vec3(u, i);
        vf sin_phi, cos_phi;
        vf_sincos(2 * VF_PI * random.x, &sin_phi, &cos_phi);
        vf z_fraction =
            distribution == DIRECTIONS_GRAZING ? random.y * random.y * random.y : random.y;
        vf z = min_cosine + (1 - min_cosine) * z_fraction;
        vf radius = vf_sqrt(vf_max((1 - z) * (1 + z), vf_set(0)));
        vf3 result = lanes_normalize((vf3){radius * cos_phi, radius * sin_phi, z});
        if (distribution == DIRECTIONS_MIRROR || distribution == DIRECTIONS_RETRO) {
            vf3 view = lanes_load_vec3(wo, i);
            vf3 axis =
                distribution == DIRECTIONS_RETRO ? view : lanes_broadcast_vec3((vec3_t){{0, 0, 1}});
            vf3 reflected = lanes_reflect(view, tilt_half_vector(axis, random, sin_phi, cos_phi));
            result = vf3_select(reflected.z >= min_cosine, reflected, result);
        }
        lanes_store_vec3(result, i, w);
    }
}
