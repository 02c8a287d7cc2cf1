// Globally adaptive bisection over GSL's Gauss-Kronrod rules: the algorithm QAG of QUADPACK
// (Piessens et al. 1983), from which the stopping criteria and their constants come.
//
// gsl_integration_qag computes the same results, but reports a missed tolerance to GSL's error
// handler. That handler is global and aborts by default, and a library cannot disable it without
// affecting the other threads of the program. The fixed rules used here never report an error.
#include "reference/integrals/quadrature.h"

#include <float.h>
#include <gsl/gsl_integration.h>
#include <math.h>

// The number of intervals between two knots. An empirical limit on the time for a rough integrand.
enum { MAX_INTERVALS = 100 };

// The absolute tolerance, as a fraction of the relative one. It stops the refinement of an integral
// below 1e-4, which is negligible in a result of order 1.
constexpr double ABSOLUTE_TOLERANCE_SCALE = 1e-4;

// Tolerances below this use the 31-point rule, and the others the 15-point rule. An empirical
// choice: the higher order saves bisections only when many digits are required.
constexpr double HIGH_ORDER_TOLERANCE = 1e-8;

// Rounding error dominates after this many bisections that did not reduce, or increased, the error.
// Increases count only from WARM_UP_BISECTIONS on.
enum { MAX_STALLED_BISECTIONS = 6, MAX_DIVERGING_BISECTIONS = 20, WARM_UP_BISECTIONS = 10 };

typedef struct {
    double start, end, value, error;
    double absolute_integral; // of |f|
    double deviation;         // the integral of |f - mean|, at which the rule caps `error`
    int sequence_number;      // of two intervals with equal errors, the later is bisected first
} interval;

typedef struct {
    gsl_function function;
    gsl_integration_rule *rule;
    double tolerance;
    interval intervals[MAX_INTERVALS];
    int interval_count, stalled_count, diverging_count;
    ref_estimate total;
} integration;

static interval integrate_interval(const integration *state, double start, double end) {
    interval result = {.start = start, .end = end};
    state->rule(&state->function, start, end, &result.value, &result.error,
                &result.absolute_integral, &result.deviation);
    return result;
}

static double get_error_limit(const integration *state) {
    return state->tolerance * fmax(ABSOLUTE_TOLERANCE_SCALE, fabs(state->total.value));
}

// Returns whether `error` is a real estimate, and not the cap that the rule applies to it.
static bool is_resolved(const interval *estimate) {
    return estimate->error != estimate->deviation;
}

// Returns whether the estimate for the whole range meets the tolerance, or is limited by rounding.
static bool is_first_estimate_final(const integration *state) {
    const interval *whole = &state->intervals[0];
    if (whole->error > get_error_limit(state))
        return whole->error <= 50 * DBL_EPSILON * whole->absolute_integral;
    return whole->error == 0 || (whole->error <= get_error_limit(state) && is_resolved(whole));
}

static interval *find_worst_interval(integration *state) {
    interval *worst = state->intervals;
    for (interval *other = worst + 1; other < state->intervals + state->interval_count; other++)
        if (other->error > worst->error ||
            (other->error == worst->error && other->sequence_number > worst->sequence_number))
            worst = other;
    return worst;
}

// Replaces the interval of the largest error by its halves. Returns false if double precision
// allows no further progress.
static bool bisect_worst_interval(integration *state) {
    interval *slot = find_worst_interval(state), parent = *slot;
    double middle = 0.5 * (parent.start + parent.end);
    interval left = integrate_interval(state, parent.start, middle);
    interval right = integrate_interval(state, middle, parent.end);
    double value = left.value + right.value, error = left.error + right.error;
    state->total.value += value - parent.value;
    state->total.error += error - parent.error;
    if (is_resolved(&left) && is_resolved(&right)) {
        state->stalled_count +=
            fabs(parent.value - value) <= 1e-5 * fabs(value) && error >= 0.99 * parent.error;
        state->diverging_count +=
            state->interval_count >= WARM_UP_BISECTIONS && error > parent.error;
    }

    int count = state->interval_count++;
    bool is_right_worse = right.error > left.error;
    state->intervals[count] = is_right_worse ? left : right;
    state->intervals[count].sequence_number = 2 * count;
    *slot = is_right_worse ? right : left;
    slot->sequence_number = 2 * count + 1;

    bool is_too_narrow = fmax(fabs(parent.start), fabs(parent.end)) <=
                         (1 + 100 * DBL_EPSILON) * (fabs(middle) + 1000 * DBL_MIN);
    return !is_too_narrow && state->stalled_count < MAX_STALLED_BISECTIONS &&
           state->diverging_count < MAX_DIVERGING_BISECTIONS;
}

static ref_estimate integrate_adaptively(integration *state, double start, double end) {
    state->intervals[0] = integrate_interval(state, start, end);
    state->interval_count = 1;
    state->stalled_count = state->diverging_count = 0;
    state->total = (ref_estimate){state->intervals[0].value, state->intervals[0].error};
    bool should_refine = !is_first_estimate_final(state);
    while (should_refine)
        should_refine = bisect_worst_interval(state) && state->interval_count < MAX_INTERVALS &&
                        state->total.error > get_error_limit(state);
    // The running total has the rounding error of every update, so the value is summed again.
    ref_estimate result = {0, state->total.error};
    for (int i = 0; i < state->interval_count; i++)
        result.value += state->intervals[i].value;
    return result;
}

ref_estimate ref_integrate(ref_integrand *f, void *context, const double *knots, size_t knot_count,
                           double tolerance) {
    integration state; // integrate_adaptively initializes the other fields
    state.function = (gsl_function){f, context};
    state.rule = tolerance < HIGH_ORDER_TOLERANCE ? gsl_integration_qk31 : gsl_integration_qk15;
    state.tolerance = tolerance;
    ref_estimate sum = {};
    for (size_t i = 1; i < knot_count; i++) {
        if (knots[i] > knots[i - 1]) {
            ref_estimate estimate = integrate_adaptively(&state, knots[i - 1], knots[i]);
            sum.value += estimate.value;
            sum.error += estimate.error;
        }
    }
    return sum;
}
