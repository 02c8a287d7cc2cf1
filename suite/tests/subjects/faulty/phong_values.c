// A sampler whose pdf is 1% too large, on a lobe so sharp that rounding could explain the error of
// any single sample.
#define sc_sample right_sample
#include "../correct/phong.c" // NOLINT(bugprone-suspicious-include)
#undef sc_sample

// shadecheck: param n = 10000

SC_ENTRY sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    sc_scatter sample = right_sample(wo, u);
    sample.pdf *= 1.01f;
    return sample;
}
