// The SIMD loop that derives the integrand's components from f cos and the pdf.
#include "suite/numerics/lanes.h"
#include "suite/probes/hemisphere_integral.h"

// Eight orders of magnitude below FLT_MAX, so that a cell's weighted sum cannot overflow.
constexpr float MAX_MAGNITUDE = 1e30f;

// A pdf is negligible where it is below this fraction of the cosine density, and the weight f cos /
// pdf, times both cosines, is above MAX_USABLE_WEIGHT. All such directions together get less than
// one of 1024 samples, which is none in a typical pixel, though they carry over 100 times their
// share of the energy. Neither condition suffices alone: the tail of a well-sampled lobe has a tiny
// pdf, and cosine sampling of a sharp lobe has huge weights. The cosines exempt the sampling of all
// microfacet normals (Walter et al. 2007), whose weight is at most 2 / |wo.z wi.z|.
constexpr float MIN_USABLE_DENSITY_FRACTION = 1.0f / 1024;
constexpr float MAX_USABLE_WEIGHT = 100;

VF_INLINE vf clamp_to_finite(vf v) {
    return vf_keep(vf_is_finite(v), vf_clamp(v, -MAX_MAGNITUDE, MAX_MAGNITUDE));
}

void SC_ISA_SYMBOL(hemisphere_fill_components)(const hemisphere_config_t *config, size_t count,
                                               const float *cosines, const color_batch_t *value_cos,
                                               const float *pdf, cubature_values_t *values) {
    const weight_cap_t cap_config = config->cap;
    const vf scale = vf_set(config->power_scale), view_cosine = vf_abs(vf_set(config->wo.v[2]));
    for (size_t i = 0; i < count; i += VF_LANES) {
        vf3 color =
            value_cos ? vf3_scale(lanes_load_color(value_cos, i), scale) : (vf3){{0}, {0}, {0}};
        vf density = pdf ? vf_load(pdf + i) : vf_set(1);
        vi is_finite = lanes_is_finite(color) & vf_is_finite(density);
        vf_store(vf_keep(~is_finite, vf_set(0.5f / VF_PI)),
                 values->components[COMPONENT_NON_FINITE] + i);
        vi is_unsampled = density <= 0;
        density = clamp_to_finite(density);
        vf_store(density, values->components[COMPONENT_PDF] + i);
        if (!value_cos)
            continue;

        const vf channel[CHANNEL_COUNT] = {clamp_to_finite(color.x), clamp_to_finite(color.y),
                                           clamp_to_finite(color.z)};
        vf cap = cap_config.max_value > 0 ? vf_set(cap_config.max_value)
                                          : cap_config.max_weight * density;
        vf max_channel = {};
        for (int c = 0; c < CHANNEL_COUNT; c++) {
            max_channel = vf_max(max_channel, channel[c]);
            vf_store(channel[c], values->components[COMPONENT_ALBEDO + c] + i);
            // Where the pdf is zero the value is not capped, so that energy that the sampler cannot
            // reach appears as a mismatch.
            vf_store(vf_select(is_unsampled, channel[c], vf_min(channel[c], cap)),
                     values->components[COMPONENT_CAPPED + c] + i);
        }
        vf cosine = vf_abs(vf_load(cosines + i));
        vi is_negligible = (density < cosine * (MIN_USABLE_DENSITY_FRACTION / VF_PI)) &
                           (max_channel * cosine * view_cosine > density * MAX_USABLE_WEIGHT);
        vf_store(vf_keep(is_unsampled | is_negligible, max_channel),
                 values->components[COMPONENT_UNSAMPLED] + i);
    }
}
