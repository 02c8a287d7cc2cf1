// Decides whether two batches of values differ by more than the rounding of their inputs explains.
#ifndef SC_PROBES_COMPARE_H
#define SC_PROBES_COMPARE_H

#include "suite/probes/probe.h"

// Errors are relative to at least this value. The choice is empirical: a BRDF below it contributes
// less than pi * 1e-3 to the albedo.
constexpr float COMPARE_FLOOR = 1e-3f;

typedef struct {
    const input_batch_t *inputs;
    batch_function_t *function;    // evaluated at each input, and at perturbations of it
    const color_batch_t *expected; // an item with a NaN is skipped
    bool includes_cosines;         // the values are f wo.z wi.z, so the floor is scaled likewise
    // If `function` also produced `expected`, the inputs that it had, whose conditioning may
    // differ. Otherwise NULL.
    const input_batch_t *expected_inputs;
    double tolerance;
    int check_index;   // selects the `allow` lines that apply
    bool is_symmetric; // `allow` lines also match with wo and wi swapped
    // The input slots that hold no direction. They are passed to `function` unperturbed.
    unsigned fixed_slot_mask;
} batch_comparison_t;

typedef struct {
    double error; // relative
    size_t index;
    int channel;
    float expected, measured;
    bool is_forbidden; // above the tolerance, and no `allow` line accepts it
    double noise;      // the standard error of `error`; set only by compare_means
} difference_t;

// Returns whether `a` is worse than `other`. A forbidden difference is worse than any allowed one;
// otherwise the larger error is worse.
static inline bool difference_is_worse(const difference_t *a, const difference_t *other) {
    return a->is_forbidden != other->is_forbidden ? a->is_forbidden : a->error > other->error;
}

// Evaluates `comparison->function`, and returns the worst difference from the expected values,
// after subtracting the effect of input rounding.
difference_t compare_batches(probe_t *probe, const batch_comparison_t *comparison);

// Returns the median difference, without subtracting the effect of rounding. Green is measured most
// accurately, so red and blue count only if green's difference is not forbidden.
difference_t compare_median(probe_t *probe, const batch_comparison_t *comparison);

// Running sums over batches of nearby inputs, for a function that returns stochastic estimates.
typedef struct {
    double count, expected[CHANNEL_COUNT], measured[CHANNEL_COUNT],
        squared_difference[CHANNEL_COUNT];
} running_means_t;

// Adds a batch to `sums`, which start at zero. Returns the difference of the means so far, for the
// channel in which it most exceeds its noise.
difference_t compare_means(probe_t *probe, const batch_comparison_t *comparison,
                           running_means_t *sums);

// Sets each item of `error` to the largest relative difference between the channels of `a` and `b`,
// or to 0 if any is not finite. `floor` is each item's smallest denominator.
typedef void compare_compute_raw_errors_fn_t(size_t count, const color_batch_t *a,
                                             const color_batch_t *b, const float *floor,
                                             float *error);
SC_ISA_DECLARE(compare_compute_raw_errors_fn_t, compare_compute_raw_errors);
#define compare_compute_raw_errors SC_ISA_SELECT_CURRENT(compare_compute_raw_errors)

#endif
