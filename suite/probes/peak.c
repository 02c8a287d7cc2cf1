// Samples the profile of the specular peak, and compares it with the expected model or with GGX.
#include "suite/probes/peak.h"

#include "suite/numerics/direction.h"

#include <math.h>

// All thresholds here are empirical. They affect only hints, and never a verdict.

// In radians. Steps in a wider lobe are assumed to be intended, as in toon shading.
constexpr double NARROW_LOBE_WIDTH = 0.05;
// The search for a lobe's width stops at this angle, or where the profile exceeds this fraction of
// the peak.
constexpr double MIN_LOBE_WIDTH = 1e-6;
constexpr double CORE_HEIGHT_FRACTION = 0.8;
// Steps are searched for out to this multiple of the width.
constexpr double PROFILE_WIDTH_COUNT = 16;
// A step is a jump above this fraction of the peak, and this many times an adjacent change.
constexpr double MIN_STEP_FRACTION = 1e-4;
constexpr double MIN_STEP_CONTRAST = 30;
// A peak is flattened if it exceeds this fraction of its height where GGX is at one half.
constexpr double FLATTENED_HEIGHT_FRACTION = 0.6;
// The largest relative error of a correct tail.
constexpr double TAIL_TOLERANCE = 0.01;

enum { TAIL_FIT_ITERATIONS = 30 };

static const vec3_t POLE = {{0, 0, 1}};

// Returns the input direction for a half vector at `tilt` radians: toward X if positive, and toward
// Y if negative. direction_from_spherical is unsuitable, because it quantizes x and y near the
// pole.
static vec3_t get_light_direction(entry_t entry, double tilt) {
    double angle = fabs(entry == ENTRY_NDF ? tilt : 2 * tilt);
    return direction_normalize(tilt < 0 ? 0 : sin(angle), tilt < 0 ? sin(angle) : 0, cos(angle));
}

// Estimates D at `count` tilts of the half vector. At normal incidence, both the pdf and the f cos
// of a white metal are about D / 4.
static void evaluate_profile(probe_t *probe, entry_t entry, size_t count, const double *tilts,
                             double *heights) {
    SCRATCH(probe->scratch, input_batch_t, inputs);
    SCRATCH(probe->scratch, color_batch_t, values);
    input_batch_init(count, inputs);
    vec3_batch_fill(POLE, count, &inputs->wo);
    for (size_t i = 0; i < count; i++)
        vec3_batch_set(get_light_direction(entry, tilts[i]), i, &inputs->arg);
    batch_function_t *evaluate = entry == ENTRY_NDF   ? probe_evaluate_ndf
                                 : entry == ENTRY_PDF ? probe_evaluate_pdf
                                                      : probe_evaluate_value_cos;
    evaluate(probe, inputs, values);
    for (size_t i = 0; i < count; i++)
        heights[i] = values->row[1][i] * (entry == ENTRY_NDF ? 1 : 4);
}

// Returns the largest step relative to `peak`, along X, or along Y if `sign` is negative.
static double find_max_quantization_step(probe_t *probe, entry_t entry, double peak, double sign) {
    double width = sign * NARROW_LOBE_WIDTH, height = 0;
    for (; fabs(width) > MIN_LOBE_WIDTH && !(height > CORE_HEIGHT_FRACTION * peak); width /= 2)
        evaluate_profile(probe, entry, 1, &width, &height);
    if (fabs(width) > NARROW_LOBE_WIDTH / 3)
        return 0;
    double tilts[BATCH_MAX], heights[BATCH_MAX], max_step = 0;
    for (size_t i = 0; i < BATCH_MAX; i++)
        tilts[i] = PROFILE_WIDTH_COUNT * width * (double)i / BATCH_MAX;
    evaluate_profile(probe, entry, BATCH_MAX, tilts, heights);
    int step_count = 0;
    for (size_t i = 2; i + 1 < BATCH_MAX; i++) {
        double jump = fabs(heights[i] - heights[i - 1]);
        double neighbor_change =
            fmin(fabs(heights[i - 1] - heights[i - 2]), fabs(heights[i + 1] - heights[i]));
        if (jump > MIN_STEP_FRACTION * peak && neighbor_change < jump / MIN_STEP_CONTRAST) {
            step_count++;
            max_step = fmax(max_step, jump / peak);
        }
    }
    return step_count >= 2 ? max_step : 0;
}

static double evaluate_ggx(double alpha2, double tilt) {
    return alpha2 / (M_PI * pow(pow(sin(tilt), 2) + alpha2 * pow(cos(tilt), 2), 2));
}

// Returns the expected model's value of evaluate_profile, or NaN if no model is expected.
static double get_expected_height(const probe_t *probe, entry_t entry, double tilt) {
    vec3_t wi = get_light_direction(entry, tilt);
    double rgb[CHANNEL_COUNT];
    expectations_evaluate_rgb(&probe->expectations, entry == ENTRY_NDF ? REF_NDF : REF_BRDF, POLE,
                              wi, rgb);
    return entry == ENTRY_PDF ? NAN : entry == ENTRY_NDF ? rgb[1] : 4 * wi.v[2] * rgb[1];
}

static double fit_alpha2_to_tail(double tilt, double height) {
    double alpha2 = 0;
    for (int round = 0; round < TAIL_FIT_ITERATIONS; round++)
        alpha2 = M_PI * height * pow(pow(sin(tilt), 2) + alpha2 * pow(cos(tilt), 2), 2);
    return alpha2;
}

// A uniformly scaled lobe also has the tail of a sharper GGX, but its top is not flat. To tell the
// two apart, test the height at the half maximum of the GGX with the same ratio of peak to tail.
static bool is_flattened(probe_t *probe, entry_t entry, double peak, double tail_tilt,
                         double tail) {
    double alpha2 = pow(sin(tail_tilt), 2) / (sqrt(peak / tail) - pow(cos(tail_tilt), 2));
    double tilt = sqrt((M_SQRT2 - 1) * alpha2), height = 0;
    if (tilt < tail_tilt)
        evaluate_profile(probe, entry, 1, &tilt, &height);
    return height > FLATTENED_HEIGHT_FRACTION * peak;
}

peak_shape_t peak_measure_shape(probe_t *probe, entry_t entry) {
    const double tilts[] = {0, 0.3, 0.45, -0.3};
    double heights[G_N_ELEMENTS(tilts)];
    evaluate_profile(probe, entry, G_N_ELEMENTS(tilts), tilts, heights);
    if (probe->properties.is_stochastic || !(heights[0] > 0) || isinf(heights[0]))
        return (peak_shape_t){};
    // Without an expected model, compare with the GGX distribution that has the same tail.
    bool has_expected_model = !isnan(get_expected_height(probe, entry, 0));
    double alpha2 = fit_alpha2_to_tail(tilts[1], heights[1]), height_ratio = 0;
    bool tails_match =
        has_expected_model || is_flattened(probe, entry, heights[0], tilts[1], heights[1]);
    for (size_t i = 0; i < G_N_ELEMENTS(tilts); i++) {
        double ratio =
            heights[i] / (has_expected_model ? get_expected_height(probe, entry, tilts[i])
                                             : evaluate_ggx(alpha2, tilts[i]));
        height_ratio = i == 0 ? ratio : height_ratio;
        tails_match &= i == 0 || fabs(ratio - 1) < TAIL_TOLERANCE;
    }
    double step = fmax(find_max_quantization_step(probe, entry, heights[0], 1),
                       find_max_quantization_step(probe, entry, heights[0], -1));
    return (peak_shape_t){step, tails_match ? height_ratio : 0};
}
