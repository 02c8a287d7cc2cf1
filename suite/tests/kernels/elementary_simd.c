// Compares the vector elementary functions with libm in double precision.
#include "models/vector/elementary.h"
#include "models/vector/powers.h"
#include "suite/numerics/random.h"
#include "suite/tests/kernels/accuracy.h"

#include <math.h>
#include <stdio.h>

static double normalize_error(const char *name, double input, double error, double bound) {
    if (!(fabs(error) <= bound))
        printf("%s(%.9g) has the error %g; expected at most %g\n", name, input, error, bound);
    return isnan(error) ? INFINITY : fabs(error) / bound;
}

static double normalize_relative_error(const char *name, double input, double actual,
                                       double expected, double bound) {
    return normalize_error(name, input, (actual - expected) / fmax(fabs(expected), 1e-300), bound);
}

// `t` lies in [-1, 1], and `magnitude` is positive.
static double measure_powers_error(vf t, vf magnitude) {
    vf power = 124 * t, negative_power = -vf_min(magnitude, vf_set(124)), turns = vf_abs(t);
    vf offset =
        vf_select(t > 0, vf_min(magnitude, vf_set(1e37f)), -vf_min(magnitude, turns * 0.9999999f));
    vf exp_result = vf_exp2(power), exp2m1_result = vf_exp2m1(negative_power),
       log_result = vf_log2_1p(vf_set(1), offset, vf_set(1));
    vf rsqrt_result = vf_twice_rsqrt(magnitude), sqrt_result = vf_twice_sqrt(magnitude),
       scaled_exp2_result = vf_scaled_exp2(3, power);
    vf3 point = vf_on_circle(turns, vf_set(1), t);
    double max_error = 0;
    for (int k = 0; k < VF_LANES; k++) {
        double angle = 2 * M_PI * turns[k];
        const double normalized_errors[] = {
            normalize_relative_error("exp2", power[k], exp_result[k], exp2((double)power[k]),
                                     VF_EXP2_RELATIVE_ERROR),
            normalize_relative_error("scaled_exp2", power[k], scaled_exp2_result[k],
                                     3 * exp2((double)power[k]), VF_SCALED_EXP2_RELATIVE_ERROR),
            normalize_relative_error("exp2m1", negative_power[k], exp2m1_result[k],
                                     expm1(negative_power[k] * M_LN2), VF_EXP2M1_RELATIVE_ERROR),
            normalize_relative_error("log2_1p", offset[k], log_result[k],
                                     log1p((double)offset[k]) / M_LN2, VF_LOG2_1P_RELATIVE_ERROR),
            normalize_relative_error("twice_rsqrt", magnitude[k], rsqrt_result[k],
                                     2 / sqrt((double)magnitude[k]), VF_TWICE_ROOT_RELATIVE_ERROR),
            normalize_relative_error("twice_sqrt", magnitude[k], sqrt_result[k],
                                     2 * sqrt((double)magnitude[k]), VF_TWICE_ROOT_RELATIVE_ERROR),
            normalize_error("on_circle", turns[k],
                            hypot(point.x[k] - cos(angle), point.y[k] - sin(angle)),
                            VF_ON_CIRCLE_ABSOLUTE_ERROR)};
        for (size_t i = 0; i < sizeof normalized_errors / sizeof *normalized_errors; i++)
            max_error = fmax(max_error, normalized_errors[i]);
    }
    return max_error;
}

double SC_ISA_SYMBOL(elementary_error)(void) {
    uint64_t rng_state = 1;
    double max_error = 0;
    for (int iteration = 0; iteration < 200000 / VF_LANES; iteration++) {
        vf t = {}, magnitude = {}, sine, cosine;
        for (int lane = 0; lane < VF_LANES; lane++) {
            t[lane] = (float)(2 * random_next(&rng_state) - 1);
            magnitude[lane] =
                (float)exp((iteration % 2 ? 87 : 1) * (2 * random_next(&rng_state) - 1));
        }
        vf power = 87 * t, angle = 100 * t,
           signed_magnitude = iteration % 4 < 2 ? magnitude : -magnitude;
        vf exp_result = vf_exp(power), log_result = vf_log(magnitude),
           atan2_result = vf_atan2(t, signed_magnitude);
        vf_sincos(angle, &sine, &cosine);
        max_error = fmax(max_error, measure_powers_error(t, magnitude));
        for (int k = 0; k < VF_LANES; k++) {
            double x = angle[k], expected = atan2((double)t[k], (double)signed_magnitude[k]);
            double expected_log = log((double)magnitude[k]);
            const double normalized_errors[] = {
                normalize_error("exp", power[k], exp_result[k] / exp((double)power[k]) - 1,
                                VF_EXP_RELATIVE_ERROR),
                normalize_error("log", magnitude[k],
                                (log_result[k] - expected_log) / fmax(fabs(expected_log), 1e-30),
                                VF_LOG_RELATIVE_ERROR),
                normalize_error("sin", x, sine[k] - sin(x), VF_SINCOS_ABSOLUTE_ERROR),
                normalize_error("cos", x, cosine[k] - cos(x), VF_SINCOS_ABSOLUTE_ERROR),
                normalize_error("atan2", t[k],
                                (atan2_result[k] - expected) / fmax(fabs(expected), 1e-30),
                                VF_ATAN2_RELATIVE_ERROR)};
            for (size_t i = 0; i < sizeof normalized_errors / sizeof *normalized_errors; i++)
                max_error = fmax(max_error, normalized_errors[i]);
        }
    }
    return max_error;
}
