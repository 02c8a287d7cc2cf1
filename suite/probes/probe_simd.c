// SIMD loops that validate, scale and classify the outputs of a subject.
#include "suite/numerics/lanes.h"
#include "suite/probes/probe.h"

#include <math.h>

// A sample less than this far below the horizon, about 8 ulps of 1, is attributed to rounding.
constexpr float HORIZON_TOLERANCE = 1e-6f;

// A sample on the wrong side of the surface is harmless if its weight is below this.
constexpr float NEGLIGIBLE_WEIGHT = 1e-6f;

// Between these lengths, the squared length of a direction is a normal float, so it can be
// normalized.
constexpr float MIN_LENGTH = 1e-12f;
constexpr float MAX_LENGTH = 1e12f;

VF_INLINE vi get_active_lanes(size_t first_index, size_t count) {
    return vi_lane_index() < (int32_t)(count - first_index);
}

bool SC_ISA_SYMBOL(probe_has_invalid_value)(size_t count, const float *values, float min_value) {
    vi is_invalid = {};
    for (size_t i = 0; i < count; i += VF_LANES) {
        vf v = vf_load(values + i);
        is_invalid |= (~vf_is_finite(v) | (v < min_value)) & get_active_lanes(i, count);
    }
    return vi_any(is_invalid);
}

void SC_ISA_SYMBOL(probe_scale_values)(size_t count, const color_batch_t *value,
                                       const float *factor, bool should_divide,
                                       color_batch_t *result) {
    for (size_t i = 0; i < count; i += VF_LANES) {
        vf3 v = lanes_load_color(value, i);
        vf factors = vf_load(factor + i);
        // Divide directly: the reciprocal of a subnormal pdf overflows.
        lanes_store_color(should_divide ? (vf3){v.x / factors, v.y / factors, v.z / factors}
                                        : vf3_scale(v, vf_abs(factors)),
                          i, result);
    }
}

bool SC_ISA_SYMBOL(probe_classify_samples)(const input_batch_t *inputs, bool transmits,
                                           sample_batch_t *samples, float threshold,
                                           float *sample_errors) {
    const vf3 pole = lanes_broadcast_vec3((vec3_t){{0, 0, 1}});
    const vf ones = vf_set(1);
    const size_t count = inputs->count;
    vi exceeds_threshold = {}, non_finite_counts = {};
    for (size_t i = 0; i < count; i += VF_LANES) {
        vf3 wi = lanes_load_vec3(&samples->outputs.direction, i),
            weight = lanes_load_color(&samples->outputs.value, i);
        vf pdf = vf_load(samples->outputs.pdf + i);
        vi is_delta = (vi)vf_load((const float *)samples->outputs.delta + i) != 0;
        vi is_finite = lanes_is_finite(wi) & lanes_is_finite(weight) & vf_is_finite(pdf);
        vi is_valid = is_finite & (pdf > 0) & get_active_lanes(i, count);
        non_finite_counts -= ~is_finite & (pdf != 0) & get_active_lanes(i, count);

        // Positive on the side of the surface where samples are allowed.
        vf signed_cosine =
            transmits ? ones : vf_select(vf_load(inputs->wo.row[2] + i) < 0, -wi.z, wi.z);
        vf length = vf_sqrt(vf3_dot(wi, wi));
        vf length_error = vf_abs(length - 1) / vf_max(length, ones);
        vf max_weight = vf_max(vf_abs(weight.x), vf_max(vf_abs(weight.y), vf_abs(weight.z)));
        vf sample_error = vf_select(signed_cosine < -HORIZON_TOLERANCE,
                                    vf_keep(max_weight > NEGLIGIBLE_WEIGHT, ones), length_error);
        sample_error = vf_keep(is_valid, vf_select(vf_is_finite(length), sample_error, ones));
        vf_store(sample_error, sample_errors + i);
        exceeds_threshold |= sample_error > threshold;

        vi is_usable =
            is_valid & (signed_cosine >= 0) & (length > MIN_LENGTH) & (length < MAX_LENGTH);
        lanes_store_vec3(lanes_normalize(vf3_select(is_usable, wi, pole)), i, &samples->wi);
        vf_store(vf_keep(is_usable & ~is_delta, ones), samples->regular_mask + i);
        vf_store(vf_keep(is_usable & is_delta, ones), samples->delta_mask + i);
    }
    samples->non_finite_count = 0;
    for (int lane = 0; lane < VF_LANES; lane++)
        samples->non_finite_count += (size_t)non_finite_counts[lane];
    return vi_any(exceeds_threshold);
}
